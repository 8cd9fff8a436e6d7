package api

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// admitNull says in the description that an object which is always given, by pointer, may be null.
// Huma does so only for scalars, and generated clients would trust it.
func admitNull(registry huma.Registry) {
	for name, schema := range registry.Map() {
		described := registry.TypeFromRef("#/components/schemas/" + name)
		if described == nil || described.Kind() != reflect.Struct {
			continue
		}
		for _, field := range reflect.VisibleFields(described) {
			key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[key]; property != nil && property.Ref != "" && options == "" && field.Type.Kind() == reflect.Pointer {
				property.Ref, property.AnyOf = "", []*huma.Schema{{Ref: property.Ref}, {Type: "null"}}
			}
		}
	}
}

func schemaOf[T any](registry huma.Registry) *huma.Schema {
	return registry.Schema(reflect.TypeFor[T](), true, "")
}

// admitNewFields says in the description that an answer may gain fields, or a generated client could refuse
// those of a later release. An object that a request can hold stays closed, so that a misspelt field is refused.
func admitNewFields(api *huma.OpenAPI) {
	requested := map[*huma.Schema]bool{nil: true}
	var note func(*huma.Schema)
	note = func(schema *huma.Schema) {
		if requested[schema] {
			return
		}
		requested[schema] = true
		values, _ := schema.AdditionalProperties.(*huma.Schema)
		inner := []*huma.Schema{api.Components.Schemas.SchemaFromRef(schema.Ref), schema.Items, values}
		for _, next := range slices.Concat(inner, schema.AnyOf, schema.OneOf, slices.Collect(maps.Values(schema.Properties))) {
			note(next)
		}
	}
	for _, path := range api.Paths {
		for _, operation := range []*huma.Operation{path.Post, path.Put, path.Patch, path.Delete} {
			if operation != nil && operation.RequestBody != nil {
				for _, content := range operation.RequestBody.Content {
					note(content.Schema)
				}
			}
		}
	}
	for _, schema := range api.Components.Schemas.Map() {
		if !requested[schema] && schema.AdditionalProperties == false {
			schema.AdditionalProperties = nil
		}
	}
}
