package api

import (
	"context"
	"crypto/rand"
	"net/http"
	"regexp"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/access"
)

const (
	signInPath = "/sign-in"
	linkLife   = 10 * time.Minute
)

// ownPage leaves out what a browser would take for another site: //host, /\host and their like.
var ownPage = regexp.MustCompile(`^/([\w?][[:graph:]]*)?$`)

func (r router) routeSignInLinks() {
	route(r, create("/sign-in-links", "createSignInLink", "Get a link that signs one browser in"), func(ctx context.Context, in *struct{ Body client.CreateSignInLink }) (*reply[client.SignInLink], error) {
		if len(in.Body.Page) > 1000 || !ownPage.MatchString(in.Body.Page) {
			return nil, domain.Invalid("invalid-request", "%q is not a page; give a path such as /runs/r1", in.Body.Page)
		}
		code := rand.Text()
		err := r.Log.KeepSignInLink(ctx, access.Hash(code), postgres.SignInLink{Token: callerOf(ctx).hash, Page: in.Body.Page}, linkLife)
		return answer(client.SignInLink{URL: signInPath + "?code=" + code}, err)
	})
}

// servePages serves the web app, and the page that a sign-in link leads to.
func (a *API) servePages(e *echo.Echo) {
	pages := echo.WrapHandler(a.Pages)
	e.GET("/*", pages)
	e.GET(signInPath, func(c echo.Context) error {
		redeemed, ok, err := a.Log.RedeemSignInLink(c.Request().Context(), access.Hash(c.QueryParam("code")))
		if err != nil {
			return err
		}
		if !ok {
			c.Response().Before(func() { c.Response().Status = http.StatusUnauthorized })
			return pages(c) // The app says how to get another.
		}
		cookie := sessions(a.Token).begin(redeemed.Token, time.Now())
		cookie.Secure = isEncrypted(c.Request())
		c.SetCookie(cookie)
		return c.Redirect(http.StatusSeeOther, redeemed.Page)
	})
}
