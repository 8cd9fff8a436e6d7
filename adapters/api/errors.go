package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/redact"
	"github.com/turnlog/turnlog/domain/workspace"
)

// wireError is a client.Error as Huma wants one.
type wireError client.Error

func (e *wireError) Error() string  { return e.Message }
func (e *wireError) GetStatus() int { return e.Status }

var statuses = map[domain.RefusalKind]int{
	domain.KindInvalid:     http.StatusBadRequest,
	domain.KindNotFound:    http.StatusNotFound,
	domain.KindConflict:    http.StatusConflict,
	domain.KindGone:        http.StatusGone,
	domain.KindUnusable:    http.StatusUnprocessableEntity,
	domain.KindUnavailable: http.StatusServiceUnavailable,
	domain.KindForbidden:   http.StatusForbidden,
}

// refusal is the one place where an error becomes a status and a code, and where a failure is logged.
func (a *API) refusal(ctx context.Context, err error) *wireError {
	if known, ok := errors.AsType[*wireError](err); ok {
		return known
	}
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return withParticulars(&wireError{Status: statuses[refusal.Kind], Code: refusal.Code, Message: masked(refusal.Message)}, err)
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		return byStatus(routing.Code, http.StatusText(routing.Code))
	}
	if ctx.Err() == nil {
		a.Logger.Error("request failed", "error", masked(err.Error()))
	}
	if errors.Is(err, commands.ErrLogFailed) {
		return byStatus(http.StatusServiceUnavailable, err.Error())
	}
	return byStatus(http.StatusInternalServerError, masked(err.Error()))
}

// masked hides what looks like a key, since a message may quote git, a hook or a host.
func masked(message string) string { return redact.New().String(message) }

// withParticulars adds the fields that some refusals have beside their message.
func withParticulars(refusal *wireError, err error) *wireError {
	if stale, ok := errors.AsType[*composition.Stale](err); ok {
		refusal.CurrentRevision = stale.Current
	}
	if blocked, ok := errors.AsType[composition.Blocked](err); ok {
		refusal.Problems = map[string][]client.ConfigProblem{}
		for key, problems := range blocked {
			refusal.Problems[key] = viewValidity(problems).Problems
		}
	}
	if problems, ok := errors.AsType[workspace.Problems](err); ok {
		refusal.Sources = each(problems, func(p workspace.Problem) client.SourceError {
			return client.SourceError{Index: p.Index, Code: p.Code, Message: p.Message}
		})
	}
	return refusal
}

func byStatus(status int, message string) *wireError {
	code := strings.ToLower(strings.ReplaceAll(http.StatusText(status), " ", "-"))
	switch status {
	case http.StatusUnprocessableEntity, http.StatusBadRequest:
		status, code = http.StatusBadRequest, "invalid-request"
	case http.StatusRequestEntityTooLarge:
		code, message = "request-too-large", fmt.Sprintf("a request's body holds at most %d MiB and %d values", maxBody>>20, maxValues)
	}
	return &wireError{Status: status, Code: code, Message: message}
}

func (a *API) answerError(err error, c echo.Context) {
	if errors.Is(err, echo.ErrNotFound) {
		err = byStatus(http.StatusNotFound, fmt.Sprintf("there is no route %s %.200s; GET /api/v1/openapi.json lists them", c.Request().Method, c.Request().URL.Path))
	}
	if refusal := a.refusal(c.Request().Context(), err); !c.Response().Committed {
		_ = c.JSON(refusal.Status, refusal) // The client has gone if this fails.
	}
}

// maxCauses is how many faults of one request are named.
const maxCauses = 20

// Huma takes the shape of its own errors, and whether a list can be null, from package variables.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		for _, cause := range causes[:min(len(causes), maxCauses)] {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok { // Its own text would echo the value.
				message += "; " + detail.Location + ": " + detail.Message
			} else if routing, ok := errors.AsType[*echo.HTTPError](cause); ok {
				status = routing.Code
			}
		}
		return byStatus(status, message)
	}
}
