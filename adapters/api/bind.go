package api

import (
	"net/url"
	"path/filepath"

	"github.com/labstack/echo/v4"

	"github.com/turnlog/turnlog/domain"
)

type byID struct {
	ID string `path:"id"`
}

type byNumber struct {
	ID int `path:"id"`
}

type bodyFor[T any] struct {
	ID   int `path:"id"`
	Body T
}

type optionalBody[T any] struct {
	ID   string `path:"id"`
	Body *T
}

func (o optionalBody[T]) body() (body T) {
	if o.Body != nil {
		body = *o.Body
	}
	return body
}

func needAbsolute(name, path string) error {
	if !filepath.IsAbs(path) {
		return domain.Invalid("invalid-request", "%s must be an absolute path, which %q is not", name, path)
	}
	return nil
}

// unescapeIDs decodes what Echo leaves escaped when a client, as a browser does, has escaped more than it had to.
func unescapeIDs(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().URL.RawPath != "" {
			c.SetParamValues(each(c.ParamValues(), func(escaped string) string {
				id, _ := url.PathUnescape(escaped) // The server has already refused a bad escape.
				return id
			})...)
		}
		return next(c)
	}
}
