package api

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// IsLoopback reports whether a host's name can only mean this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// isOwnHost does not check the port, so that a tunnel works. With an Origin it takes any IP address too, by
// which a monitor asks one server of several: only a name can be made to resolve to us.
func (a *API) isOwnHost(request *http.Request) bool {
	host := hostOf(request)
	if a.Origin == nil || IsLoopback(host) {
		return IsLoopback(host)
	}
	_, notAddress := netip.ParseAddr(host)
	return notAddress == nil || strings.EqualFold(host, a.Origin.Hostname())
}

func hostOf(request *http.Request) string { return (&url.URL{Host: request.Host}).Hostname() }

// isEncrypted reports whether the browser's end of a request is https. A proxy may have replaced its Host. Anyone can
// send that header, but it only makes the rules stricter.
func isEncrypted(request *http.Request) bool {
	return request.TLS != nil || !IsLoopback(hostOf(request)) || request.Header.Get(echo.HeaderXForwardedProto) == "https"
}

func (a *API) isOwnOrigin(request *http.Request) bool {
	origin, scheme := request.Header.Get(echo.HeaderOrigin), "http://"
	if request.TLS != nil {
		scheme = "https://"
	}
	return origin == "" || origin == scheme+request.Host && IsLoopback(hostOf(request)) || a.Origin != nil && origin == a.Origin.String()
}

// onlyOwnSite keeps out web pages, both those that call us by our own name and those that have made
// their name resolve to us.
func (a *API) onlyOwnSite(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !a.isOwnHost(c.Request()) {
			return &wireError{Status: http.StatusForbidden, Code: "foreign-host", Message: "this server answers only as localhost, a loopback address, or the name in its --url"}
		}
		if !a.isOwnOrigin(c.Request()) {
			return &wireError{Status: http.StatusForbidden, Code: "foreign-origin", Message: "this server takes no requests from other sites"}
		}
		c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
		return next(c)
	}
}
