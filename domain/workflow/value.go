package workflow

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/turnlog/turnlog/domain"
)

// Text is a value as a placeholder or a template shows it: text as it is, null as nothing, and anything else as JSON.
func Text(value any) string {
	if optional[string](value) {
		return as[string](value)
	}
	text, _ := domain.EncodeJSON(value)
	return string(text)
}

func toText(value any) (string, error) {
	if err := storable(value); err != nil {
		return "", err
	}
	return Text(value), nil
}

func toNumber(value any) (float64, error) {
	if n, ok := number(value); ok || value == nil || value == "" {
		return n, nil
	}
	text := strings.TrimSpace(as[string](value))
	if n, err := strconv.ParseFloat(text, 64); err == nil && numberPattern.FindString(strings.TrimLeft(text, "+-")) == strings.TrimLeft(text, "+-") {
		return n, nil
	}
	return 0, fmt.Errorf("%s is not a number", describe(value))
}

func toBool(value any) (bool, error) {
	if optional[bool](value) || is[string](value) {
		return value == true || strings.EqualFold(as[string](value), "true"), nil
	}
	return false, fmt.Errorf("%s is neither true nor false", describe(value))
}

func isEmpty(value any) bool {
	switch container := value.(type) {
	case Object:
		return len(container) == 0
	case []any:
		return len(container) == 0
	}
	return value == nil || value == ""
}

// describe names a value's type and never the value, which may be private.
func describe(value any) string {
	switch value.(type) {
	case Object:
		return "an object"
	case []any:
		return "a list"
	case string:
		return "the text"
	case bool:
		return "a boolean"
	}
	return "a number"
}

var errTooLarge = fmt.Errorf("the value is larger than %d KiB or nested deeper than %d levels", MaxSize>>10, MaxDepth)

// storable checks that a value can be kept as JSON. It gives up at the limits, since values that share parts can be vast.
func storable(value any) error {
	room := MaxSize
	var visit func(value any, depth int) error
	visit = func(value any, depth int) (err error) {
		if room -= 2 + len(as[string](value)); room < 0 || depth > MaxDepth {
			return errTooLarge
		}
		if n, _ := number(value); math.IsInf(n, 0) || math.IsNaN(n) {
			return errors.New("the result is not a finite number")
		}
		for key, member := range as[Object](value) {
			room -= len(key)
			if err = visit(member, depth+1); err != nil {
				return err
			}
		}
		for _, member := range as[[]any](value) {
			if err = visit(member, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	return visit(value, 0)
}
