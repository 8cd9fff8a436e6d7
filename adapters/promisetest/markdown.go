package promisetest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Generated ends the introduction of a page that a test writes.
const Generated = "This page is generated from the code by `make generate`.\n"

var inCell = strings.NewReplacer("|", `\|`, "\n", " ")

// Table returns a Markdown table after a blank line, or nothing if it has no rows.
func Table(headings []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	text := "\n| " + strings.Join(headings, " | ") + " |\n" + strings.Repeat("|---", len(headings)) + "|\n"
	for _, row := range rows {
		for _, cell := range row {
			text += "| " + inCell.Replace(cell) + " "
		}
		text += "|\n"
	}
	return text
}

// Shape names a schema's type in words. A named one links to its heading on the page.
func Shape(schema gjson.Result) string {
	var kinds []string
	if ref := schema.Get("$ref"); ref.Exists() {
		name := path.Base(ref.Str)
		kinds = append(kinds, fmt.Sprintf("[%s](#%s)", name, strings.ToLower(name)))
	}
	for _, choice := range choices(schema) {
		kinds = append(kinds, Shape(choice))
	}
	for _, kind := range schema.Get("type").Array() {
		switch values := schema.Get("additionalProperties"); {
		case kind.Str == "array":
			kinds = append(kinds, "list of "+Shape(schema.Get("items")))
		case kind.Str == "object" && values.IsObject():
			kinds = append(kinds, "map to "+Shape(values))
		case kind.Str == "string" && schema.Get("enum").Exists():
			for _, value := range schema.Get("enum").Array() {
				kinds = append(kinds, "`"+value.Raw+"`")
			}
		case kind.Str == "string" && schema.Get("format").Str == "date-time":
			kinds = append(kinds, "time")
		default:
			kinds = append(kinds, kind.Str)
		}
	}
	return cmp.Or(strings.Join(kinds, " or "), "any JSON")
}

// Fields returns the table of an object's fields, with those of unnamed objects inside it.
func Fields(object gjson.Result) string {
	return Table([]string{"Field", "Type", "Meaning"}, fieldRows("", object))
}

func fieldRows(prefix string, object gjson.Result) (rows [][]string) {
	properties := object.Get("properties").Map()
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		field, optional := properties[name], "?"
		if slices.ContainsFunc(object.Get("required").Array(), func(required gjson.Result) bool { return required.Str == name }) {
			optional = ""
		}
		rows = append(rows, []string{"`" + prefix + name + optional + "`", Shape(field), field.Get("description").Str})
		rows = append(rows, fieldRows(prefix+name+".", field)...)
		rows = append(rows, fieldRows(prefix+name+"[].", field.Get("items"))...)
	}
	return rows
}
