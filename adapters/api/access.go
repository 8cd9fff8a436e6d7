package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/domain/access"
)

// caller is a person, and the hash of the token that they came by.
type caller struct {
	access.Person
	hash string
}

type callerKey struct{}

func callerOf(ctx context.Context) caller { return ctx.Value(callerKey{}).(caller) }

var errUnauthorized = &wireError{
	Status: http.StatusUnauthorized, Code: "unauthorized",
	Message: "the token is missing, wrong or revoked; give the one in the server's server.json, or one from `turnlog token create`, " +
		"as TURNLOG_TOKEN or `Authorization: Bearer TOKEN`",
}

// authenticate finds the caller by the request's token or, without one, by its cookie.
func (a *API) authenticate(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		hash := sessions(a.Token).admit(request, time.Now())
		if scheme, token, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
			hash = access.Hash(token)
		}
		person, known, err := a.Access.Holder(request.Context(), hash)
		if err != nil {
			return err
		}
		if !known {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
			return errUnauthorized
		}
		ctx, cancel := context.WithCancel(context.WithValue(request.Context(), callerKey{}, caller{person, hash}))
		defer cancel()
		if request.Method == http.MethodGet {
			go a.endIfRevoked(ctx, hash, cancel)
		}
		c.SetRequest(request.WithContext(ctx))
		return next(c)
	}
}

// recheckEvery is how long a stream can outlive its token.
const recheckEvery = 2 * time.Second

func (a *API) endIfRevoked(ctx context.Context, hash string, end func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(recheckEvery):
			if _, known, err := a.Access.Holder(ctx, hash); !known && err == nil {
				end()
			}
		}
	}
}
