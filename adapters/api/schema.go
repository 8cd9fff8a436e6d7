package api

import (
	"reflect"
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
