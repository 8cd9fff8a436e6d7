package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

const (
	positionHeader    = "Turnlog-Position"
	idempotencyHeader = "Idempotency-Key"
	maxKeyLength      = 200
	// projectionWait is how long a query waits for its read model, before it answers with what there is.
	projectionWait = 2 * time.Second
)

// progress is the position that a request wants to read at, and the one that it did read at.
type progress struct {
	wanted, reached domain.Position
	asOf            string // The moment that it asks about, as it was written.
	behind          string // A read model that has not reached that moment.
	isWrite         bool
}

type progressKey struct{}

// track gives a request its origin, and its answer the position that it reflects.
func (a *API) track(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		isWrite := request.Method != http.MethodGet
		origin, seen := commands.Origin{Actor: domain.Actor{Kind: domain.Person, ID: callerOf(request.Context()).Name}}, &progress{isWrite: isWrite, asOf: request.URL.Query().Get(asOfParameter)}
		if key := request.Header.Get(idempotencyHeader); key != "" && isWrite {
			if len(key) > maxKeyLength || !utf8.ValidString(key) {
				return domain.Invalid("invalid-request", "%s must be text of at most %d bytes", idempotencyHeader, maxKeyLength)
			}
			origin.Key = origin.Actor.ID + " " + request.Method + " " + strings.TrimPrefix(request.URL.Path, prefix) + " " + key
		}
		if wanted := request.Header.Get(positionHeader); wanted != "" && !isWrite {
			position, err := parsePosition(positionHeader, wanted)
			if err != nil {
				return err
			}
			seen.wanted = position
		}
		if target := request.URL.Path + request.URL.Query().Get("scope") + request.URL.Query().Get("run"); !isName(target) {
			return domain.Invalid("invalid-request", "an id must be text of a reasonable length")
		}
		request.Header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON) // Whatever curl calls it.

		c.Response().Before(func() {
			if isWrite {
				seen.reached, _ = a.Log.Head(request.Context())
			}
			if seen.reached > 0 {
				c.Response().Header().Set(positionHeader, strconv.FormatInt(int64(seen.reached), 10))
			}
		})
		c.SetRequest(request.WithContext(context.WithValue(commands.From(request.Context(), origin), progressKey{}, seen)))
		return next(c)
	}
}

// isName reports whether PostgreSQL would take text as a key.
func isName(text string) bool {
	return len(text) < 1024 && utf8.ValidString(text) && !strings.ContainsRune(text, 0)
}

func parsePosition(name, text string) (domain.Position, error) {
	position, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, domain.Invalid("invalid-request", "%s must be a position in the log", name)
	}
	return domain.Position(position), nil
}

// await lets a client read its own writes: it waits for a read model to reach the request's
// position, or else the last append of any server, and in any case atLeast. A query of the past waits
// only for its moment.
func (a *API) await(ctx context.Context, model string, atLeast domain.Position) {
	seen := ctx.Value(progressKey{}).(*progress)
	ctx, cancel := context.WithTimeout(ctx, projectionWait)
	defer cancel()
	if moment := projections.MomentOf(ctx); moment.IsPast() {
		if a.Bus.Await(ctx, model, moment.Position) < moment.Position {
			seen.behind = model
		}
		return
	}
	if seen.wanted == 0 {
		seen.wanted = max(a.Log.LastCommand(ctx), a.Floor)
	}
	if reached := a.Bus.Await(ctx, model, max(seen.wanted, atLeast)); seen.reached == 0 || reached < seen.reached {
		seen.reached = reached
	}
}
