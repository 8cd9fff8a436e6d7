package api

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

const sessionLife = 30 * 24 * time.Hour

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
