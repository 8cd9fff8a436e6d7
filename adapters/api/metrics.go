package api

import (
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"
)

var countedMethods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// measure labels a request by its route's pattern, so that no caller can make new series.
func (a *API) measure(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start, method, isStream := time.Now(), c.Request().Method, c.Path() == prefix+"/events"
		if !slices.Contains(countedMethods, method) {
			method = "other"
		}
		if isStream {
			a.Metrics.Streams.Inc()
			defer a.Metrics.Streams.Dec()
		}
		if err := next(c); err != nil {
			c.Error(err) // Only now is the status known.
		}
		took := time.Since(start)
		if isStream {
			took = 0
		}
		a.Metrics.Answered(method, c.Path(), c.Response().Status, took)
		return nil
	}
}
