package api

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/access"
)

const (
	signInPath  = "/sign-in"
	linkLife    = 10 * time.Minute
	sessionLife = 30 * 24 * time.Hour
)

// ownPage leaves out what a browser would take for another site: //host, /\host and their like.
var ownPage = regexp.MustCompile(`^/([\w?][[:graph:]]*)?$`)

// browser serves the web app and its sign-in.
func (r router) browser(e *echo.Echo) {
	route(r, create("/sign-in-links", "createSignInLink", "Get a link that signs one browser in"), func(ctx context.Context, in *struct{ Body client.CreateSignInLink }) (*reply[client.SignInLink], error) {
		if len(in.Body.Page) > 1000 || !ownPage.MatchString(in.Body.Page) {
			return nil, domain.Invalid("invalid-request", "%q is not a page; give a path such as /runs/r1", in.Body.Page)
		}
		code := rand.Text()
		err := r.Log.KeepSignInLink(ctx, access.Hash(code), postgres.SignInLink{Token: callerOf(ctx).hash, Page: in.Body.Page}, linkLife)
		return answer(client.SignInLink{URL: signInPath + "?code=" + code}, err)
	})
	pages := echo.WrapHandler(r.Pages)
	e.GET("/*", pages)
	e.GET(signInPath, func(c echo.Context) error {
		redeemed, ok, err := r.Log.RedeemSignInLink(c.Request().Context(), access.Hash(c.QueryParam("code")))
		if err != nil {
			return err
		}
		if !ok {
			c.Response().Before(func() { c.Response().Status = http.StatusUnauthorized })
			return pages(c) // The app says how to get another.
		}
		cookie := sessions(r.Token).begin(redeemed.Token, time.Now())
		cookie.Secure = isEncrypted(c.Request())
		c.SetCookie(cookie)
		return c.Redirect(http.StatusSeeOther, redeemed.Page)
	})
}

// sessions are cookies that name a token by its hash. They are signed with the owner's token, so they
// outlive a restart and end when that changes.
type sessions string

func (s sessions) sign(text string) string {
	mac := hmac.New(sha256.New, []byte(s))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// cookieName differs between homes, since a browser shares cookies among the ports of a host.
func (s sessions) cookieName() string { return "turnlog-" + s.sign("name")[:8] }

func (s sessions) begin(hash string, now time.Time) *http.Cookie {
	claim := strconv.FormatInt(now.Add(sessionLife).Unix(), 10) + "-" + hash
	return &http.Cookie{
		Name: s.cookieName(), Value: claim + "." + s.sign(claim), Path: prefix,
		MaxAge: int(sessionLife.Seconds()), HttpOnly: true, SameSite: http.SameSiteStrictMode,
	}
}

// admit returns the hash that a request's cookie names, or "".
func (s sessions) admit(request *http.Request, now time.Time) string {
	cookie, err := request.Cookie(s.cookieName())
	if err != nil || request.Header.Get(echo.HeaderSecFetchSite) == "same-site" { // To SameSite, another port is no other site.
		return ""
	}
	claim, signature, _ := strings.Cut(cookie.Value, ".")
	expiry, hash, _ := strings.Cut(claim, "-")
	if seconds, err := strconv.ParseInt(expiry, 10, 64); err != nil || now.Unix() >= seconds || !hmac.Equal([]byte(signature), []byte(s.sign(claim))) {
		return ""
	}
	return hash
}
