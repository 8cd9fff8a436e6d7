package api

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
)

// Picking is embedded by the requests of the log and of its stream. Huma binds only exported structs.
type Picking struct {
	Scope string   `query:"scope" doc:"Only the events of this run, such as r12, or of another scope, such as the composition c3."`
	Types []string `query:"type" doc:"Only these types, with commas between them. A * stands for any text, as in steer.*."`
}

func (r router) log() {
	route(r, get("/log", "readLog", "Page through the log"), r.readLog)
	r.audit()
	r.retention()
}

func (a *API) readLog(ctx context.Context, in *struct {
	Paging
	Picking
	Actor string    `query:"actor" doc:"Only the events of an actor: its kind (person, agent or system), its id, or kind:id."`
	Since time.Time `query:"since" doc:"Only the events at or after this time."`
	Until time.Time `query:"until" doc:"Only the events at or before this time."`

	NewestFirst bool `query:"newestFirst" doc:"Page backward from the head."`
},
) (*page[client.Event], error) {
	query := postgres.Query{
		After: domain.Position(in.After), Limit: in.Limit, Bodies: true, NewestFirst: in.NewestFirst,
		Scope: in.Scope, Types: in.Types, Actor: in.Actor, Since: in.Since, Until: in.Until,
	}
	entries, err := a.Log.Read(ctx, query)
	if err != nil || len(entries) == 0 {
		return newPage[client.Event](in.Paging, nil, 0), err
	}
	// A page is bounded in bytes too, so a short one need not be the last.
	query.After, query.Limit, query.Bodies = entries[len(entries)-1].Position, 1, false
	more, err := a.Log.Read(ctx, query)
	if len(more) == 0 {
		query.After = 0
	}
	return newPage(in.Paging, each(entries, viewEvent), query.After), err
}

func viewEvent(e domain.Entry) client.Event {
	event := client.Event{
		Position: int64(e.Position), Stream: e.Stream, Version: e.Version, Type: e.Type, Schema: e.Schema, Time: e.Time,
		Actor: client.Actor(e.Actor), Scope: e.Scope, Turn: e.Turn, Cause: int64(e.Cause), Key: e.Key,
		Data: e.Data, BodyHash: e.BodyHash, Hash: e.Hash,
	}
	switch {
	case e.IsPurged():
		event.Body, event.Purged = domain.PurgedText, true
	case e.HasText():
		event.Body = string(e.Body)
	default:
		event.BinaryBody = e.Body
	}
	return event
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
