package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/adapters/bus"
	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
)

// serveHealth serves what load balancers and monitors ask for.
func (a *API) serveHealth(e *echo.Echo) {
	e.GET("/healthz", a.health)
	e.GET("/readyz", a.readiness)
	e.GET("/metrics", echo.WrapHandler(a.Metrics), a.authenticate)
}

const readinessLimit = 2 * time.Second

// readiness says whether requests should come here. A paused projection is no reason against it: every
// server has the same one, and it takes a request to mend it.
func (a *API) readiness(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), readinessLimit)
	defer cancel()
	if a.Draining.Err() != nil {
		return domain.Unavailable("not-ready", "the server is stopping")
	}
	models, err := a.Bus.Status(ctx)
	if err != nil {
		return domain.Unavailable("not-ready", "the database is not available")
	}
	if slices.ContainsFunc(models, func(model bus.Status) bool { return model.Position < a.Floor && model.Error == "" }) {
		return domain.Unavailable("not-ready", "the read models are catching up")
	}
	return c.JSON(http.StatusOK, map[string]bool{"ready": true})
}

// health needs no token, so it names a fault without its details.
func (a *API) health(c echo.Context) error {
	ctx := c.Request().Context()
	health := client.Health{OK: true, Version: a.Version, Projections: []client.Checkpoint{}, Relay: a.relayHealth(ctx)}
	head, err := a.Log.Head(ctx)
	models, unread := a.Bus.Status(ctx)
	if health.Head = int64(head); err != nil || unread != nil {
		health.OK, health.Message = false, "the database is not available"
	}
	for _, model := range models {
		health.Projections = append(health.Projections, client.Checkpoint{Name: model.Name, Position: int64(model.Position), Paused: model.Error != ""})
		if model.Error != "" {
			health.OK, health.Message = false, "the projection "+model.Name+" is paused; `turnlog projections status` says why"
		}
	}
	if !health.OK {
		return c.JSON(http.StatusServiceUnavailable, health)
	}
	return c.JSON(http.StatusOK, health)
}
