package promisetest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const order = `{"type": "object", "required": ["item"], "properties": {
	"item": {"type": "string", "enum": ["tea", "cake"]},
	"count": {"type": "integer", "minimum": 1, "maximum": 10, "default": 1},
	"notes": {"type": ["array", "null"], "items": {"type": "string"}},
	"next": {"$ref": "#/components/schemas/Order"}}}`

func surfaceOf(schema string) Surface {
	s := Schemas{Surface{}, map[string]gjson.Result{"Order": gjson.Parse(schema)}}
	s.Takes("request", gjson.Parse(`{"$ref": "#/components/schemas/Order"}`))
	s.Gives("answer", gjson.Parse(`{"$ref": "#/components/schemas/Order"}`))
	return s.Surface
}

func TestWhichChangesOfASchemaBreakACaller(t *testing.T) {
	for _, c := range []struct{ path, value, breaks string }{
		{"properties.gift", `{"type": "boolean", "maximum": 1}`, ""},
		{"properties.item.enum", `["tea", "cake", "pie"]`, ""},
		{"properties.count.maximum", `20`, ""},
		{"properties.count.minimum", `0`, ""},
		{"properties.count.maximum", `9`, "Order (in).count now needs at most 9"},
		{"properties.count.minimum", `2`, "Order (in).count now needs at least 2"},
		{"properties.count.default", `2`, "Order (in).count has lost: defaults to 1"},
		{"properties.count.type", `["integer", "null"]`, "Order (out).count has lost: never null"},
		{"properties.notes.type", `"array"`, "Order (in).notes has lost: null"},
		{"properties.notes.items.maxLength", `80`, "Order (in).notes[] now needs at most 80"},
		{"properties.notes.items.enum", `["a"]`, "Order (in).notes[] now needs a listed value"},
		{"properties.item.enum", `["tea"]`, `Order (in).item has lost: "cake", Order (out).item has lost: "cake"`},
		{"properties.item.type", `"number"`, "Order (in).item has lost: string, Order (out).item has lost: string"},
		{"properties.notes", `{"type": ["array", "null"]}`, "Order (in).notes[] is gone, Order (out).notes[] is gone"},
		{"required", `["item", "count"]`, "Order (in) now needs count"},
		{"required", `[]`, "Order (out).item has lost: always"},
	} {
		changed, err := sjson.SetRaw(order, c.path, c.value)
		assert.NoError(t, err)
		baseline := parse(surfaceOf(order).String())
		assert.Equal(t, c.breaks, strings.Join(surfaceOf(changed).Breaks(baseline), ", "), "%s = %s", c.path, c.value)
	}
}
