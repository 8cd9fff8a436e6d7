package api

import (
	"io"

	"github.com/labstack/echo/v4"
)

// maxValues bounds a request's memory: once decoded, a value takes a hundred times the two bytes that it can be sent in.
const maxValues = 500_000

// limitValues ends the reading of a JSON body that has more than maxValues.
func limitValues(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Request().Body = &valueCounter{ReadCloser: c.Request().Body}
		return next(c)
	}
}

// valueCounter counts the members of lists and objects, by the mark before each.
type valueCounter struct {
	io.ReadCloser
	values            int
	inString, escaped bool
}

func (v *valueCounter) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	for _, b := range p[:n] {
		switch {
		case v.inString:
			v.inString, v.escaped = b != '"' || v.escaped, b == '\\' && !v.escaped
		case b == '"':
			v.inString = true
		case b == ',' || b == '[' || b == '{':
			v.values++
		}
	}
	if v.values > maxValues {
		return 0, echo.ErrStatusRequestEntityTooLarge
	}
	return n, err
}
