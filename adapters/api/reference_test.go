package api

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/promisetest"
)

func TestTheRouteReferenceIsCurrent(t *testing.T) {
	document := promisetest.JSON(t, Description())
	page := "# Routes\n\n" +
		"Every route under `/api/v1`, with the lowest [role](access.md) that may call it. A name with `?` may be left out.\n" +
		"The [API](api.md) page has the conventions, and `GET /api/v1/openapi.json` describes each parameter.\n\n" + promisetest.Generated

	routes, frames := map[string][][]string{}, [][]string{}
	for _, o := range operationsOf(document) {
		resource := strings.Split(o.path, "/")[1]
		routes[resource] = append(routes[resource], []string{
			fmt.Sprintf("`%s %s`", o.method, o.path), o.Get("summary").Str, o.Get("x-role").Str, o.takes(), o.gives(),
		})
		o.Get("x-frames").ForEach(func(name, frame gjson.Result) bool {
			frames = append(frames, []string{"`" + name.Str + "`", frame.Get("description").Str, promisetest.Shape(frame.Get("schema"))})
			return true
		})
	}
	for _, resource := range slices.Sorted(maps.Keys(routes)) {
		page += "\n## /" + resource + "\n" + promisetest.Table([]string{"Route", "Does", "Role", "Takes", "Gives"}, routes[resource])
	}
	page += "\n## Frames\n\nBeside the [events](events.md) of the log, `GET /events` sends these, without an `id`.\n" +
		promisetest.Table([]string{"Frame", "Says that", "Data"}, frames)

	var errors [][]string
	codes := errorCodes(t)
	for _, status := range slices.Sorted(maps.Keys(codes)) {
		errors = append(errors, []string{fmt.Sprint(status, " ", http.StatusText(status)), "`" + strings.Join(codes[status], "`, `") + "`"})
	}
	page += "\n## Error codes\n" + promisetest.Table([]string{"Status", "Codes"}, errors)

	page += "\n## Objects\n"
	objects := document.Get("components.schemas").Map()
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		page += "\n### " + name + "\n" + promisetest.Fields(objects[name])
	}
	promisetest.Generate(t, "docs/routes.md", page)
}

func (o describedOperation) takes() string {
	var all []string
	for _, parameter := range o.Get(`parameters.#(in=="query")#`).Array() {
		if name := parameter.Get("name").Str; parameter.Get("required").Bool() {
			all = append(all, "`"+name+"`")
		} else {
			all = append(all, "`"+name+"?`")
		}
	}
	return strings.Join(append(all, bodies(o.Get("requestBody"))...), ", ")
}

func (o describedOperation) gives() string {
	var all []string
	o.Get("responses").ForEach(func(status, response gjson.Result) bool {
		if status.Str != "default" {
			all = append(all, strings.Join(append([]string{status.Str}, bodies(response)...), " "))
		}
		return true
	})
	return strings.Join(all, ", ")
}

func bodies(of gjson.Result) (shapes []string) {
	of.Get("content").ForEach(func(media, content gjson.Result) bool {
		if media.Str == "application/json" {
			shapes = append(shapes, promisetest.Shape(content.Get("schema")))
		} else {
			shapes = append(shapes, "`"+media.Str+"`")
		}
		return true
	})
	return shapes
}
