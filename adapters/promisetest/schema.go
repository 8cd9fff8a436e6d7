package promisetest

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// JSON returns a value as other programs see it.
func JSON(t *testing.T, value any) gjson.Result {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return gjson.ParseBytes(encoded)
}

// Schemas adds the facts of JSON Schemas to a surface. Named ones are described once for each direction.
type Schemas struct {
	Surface
	Named map[string]gjson.Result
}

// Takes describes what a caller sends. It may come to accept more.
func (s Schemas) Takes(subject string, schema gjson.Result) {
	s.shape(subject, " (in)", schema, s.Takes)
	for _, name := range schema.Get("required").Array() {
		s.Add(subject, needs+name.Str)
	}
	if schema.Get("enum").Exists() {
		s.Add(subject, needs+"a listed value")
	}
	for keyword, fact := range map[string]string{
		"default": "defaults to %v", "pattern": needs + "the pattern %v",
		"minimum": atLeast, "minLength": atLeast, "minItems": atLeast, "maximum": atMost, "maxLength": atMost, "maxItems": atMost,
	} {
		if value := schema.Get(keyword); value.Exists() {
			s.Add(subject, fmt.Sprintf(fact, value.Raw))
		}
	}
	if isNullable(schema) {
		s.Add(subject, "null")
	}
}

// Gives describes what a caller gets. It may gain fields and listed values, and a field that is always there stays so.
func (s Schemas) Gives(subject string, schema gjson.Result) {
	s.shape(subject, " (out)", schema, s.Gives)
	for _, name := range schema.Get("required").Array() {
		s.Add(subject+"."+name.Str, "always")
	}
	if !isNullable(schema) && (schema.Get("type").Exists() || schema.Get("$ref").Exists()) {
		s.Add(subject, "never null")
	}
}

// shape adds what holds in both directions, and calls describe for each schema inside.
func (s Schemas) shape(subject, direction string, schema gjson.Result, describe func(string, gjson.Result)) {
	s.Add(subject)
	if ref := schema.Get("$ref"); ref.Exists() {
		name := path.Base(ref.Str)
		s.Add(subject, name)
		if _, described := s.Surface[name+direction]; !described {
			describe(name+direction, s.Named[name])
		}
	}
	for _, kind := range append(schema.Get("type").Array(), schema.Get("format").Array()...) {
		if kind.Str != "null" {
			s.Add(subject, kind.Str)
		}
	}
	for _, value := range schema.Get("enum").Array() {
		s.Add(subject, value.Raw)
	}
	for _, choice := range choices(schema) {
		s.shape(subject, direction, choice, describe)
	}
	for name, property := range schema.Get("properties").Map() {
		describe(subject+"."+name, property)
	}
	for keyword, suffix := range map[string]string{"items": "[]", "additionalProperties": ".*"} {
		if inner := schema.Get(keyword); inner.IsObject() {
			describe(subject+suffix, inner)
		}
	}
}

func choices(schema gjson.Result) []gjson.Result {
	return append(schema.Get("anyOf").Array(), schema.Get("oneOf").Array()...)
}

func isNullable(schema gjson.Result) bool {
	return slices.ContainsFunc(choices(schema), isNullable) ||
		slices.ContainsFunc(schema.Get("type").Array(), func(kind gjson.Result) bool { return kind.Str == "null" })
}
