package workflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain/savedtext"
)

// Limits on what the package reads.
const (
	MaxSize       = 512 << 10 // Bytes in a document, in a run's context, and in a text that an expression builds.
	MaxDepth      = 64        // Levels of nesting in a document or an expression.
	MaxNodes      = 500
	MaxEdges      = 2000
	MaxExpression = 8 << 10 // Bytes in an expression.
)

// Object is a JSON object. A number in it may be a [json.Number], a float64 or an int.
type Object = map[string]any

// Decode reads one JSON value within the limits, and keeps its numbers as they are written.
// The text is UTF-8, or UTF-16 after a byte order mark.
func Decode(text []byte) (any, error) {
	source, err := savedtext.Read(bytes.NewReader(text), MaxSize)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the JSON cannot be read: %w", err)
	case strings.TrimSpace(source) == "":
		return nil, errors.New("the JSON is empty")
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("not JSON, at %w", savedtext.JSONFault(source, err))
	}
	if rest := strings.TrimLeft(source[decoder.InputOffset():], " \t\n"); rest != "" {
		return nil, fmt.Errorf("not JSON, at %w", savedtext.SyntaxFault(source, len(source)-len(rest), "more text follows the value"))
	}
	if depth(value) > MaxDepth {
		return nil, fmt.Errorf("the JSON is nested deeper than %d levels", MaxDepth)
	}
	if key, found := repeatedKey(gjson.Parse(source)); found { // Readers disagree on which of the two counts.
		return nil, savedtext.FaultAt(source, key.Index, "the key %.80q is given twice; keep one", key.Str)
	}
	return value, nil
}

func repeatedKey(container gjson.Result) (repeated gjson.Result, found bool) {
	if container.Type != gjson.JSON {
		return repeated, false
	}
	seen := map[string]bool{}
	container.ForEach(func(key, member gjson.Result) bool {
		if key.Type == gjson.String {
			repeated, found, seen[key.Str] = key, seen[key.Str], true
		}
		if !found {
			repeated, found = repeatedKey(member)
		}
		return !found
	})
	return repeated, found
}

func decodeObject(text []byte) (Object, error) {
	value, err := Decode(text)
	if err == nil && !is[Object](value) {
		err = errors.New("the JSON is not an object")
	}
	return as[Object](value), err
}

func depth(value any) int {
	deepest := 0
	switch container := value.(type) {
	case Object:
		for _, member := range container {
			deepest = max(deepest, depth(member))
		}
	case []any:
		for _, member := range container {
			deepest = max(deepest, depth(member))
		}
	default:
		return 0
	}
	return deepest + 1
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// as is the value if it is a T, and else T's zero.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// optional reports whether the value is null or a T.
func optional[T any](value any) bool { return value == nil || is[T](value) }

func listOf[T any](value any) (members []T, ok bool) {
	list, ok := value.([]any)
	for _, member := range list {
		members, ok = append(members, as[T](member)), ok && is[T](member)
	}
	return members, ok
}

func number(value any) (float64, bool) {
	switch n := value.(type) {
	case float64:
		return n, true
	case int:
		return float64(n), true
	case json.Number:
		f, err := n.Float64()
		return f, err == nil
	}
	return 0, false
}

func isNumber(value any) bool {
	_, ok := number(value)
	return ok
}

func int32Of(value any) (int, bool) {
	n, ok := number(value)
	return int(n), ok && n == float64(int32(n))
}

func blank(value any) bool { return strings.TrimSpace(as[string](value)) == "" }
