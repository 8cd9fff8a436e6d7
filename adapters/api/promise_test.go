package api

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/promisetest"
	"github.com/turnlog/turnlog/domain/access"
)

// A type without JSON tags, such as a read model's row, must not become a promise.
func TestEveryFieldHasItsOwnJSONName(t *testing.T) {
	for object, schema := range promisetest.JSON(t, Description()).Get("components.schemas").Map() {
		for field := range schema.Get("properties").Map() {
			assert.NotRegexp(t, "^[A-Z]", field, "answer with a type of adapters/client, with JSON tags, in place of %s", object)
		}
	}
}

func TestTheAPIKeepsItsPromise(t *testing.T) {
	document := promisetest.JSON(t, Description())
	s := promisetest.Schemas{Surface: promisetest.Surface{}, Named: document.Get("components.schemas").Map()}
	for _, o := range operationsOf(document) {
		route := o.method + " " + o.path
		s.Add(route, o.Get("operationId").Str)
		for _, role := range []access.Role{access.Viewer, access.Member, access.Admin} {
			if (access.Person{Role: role}).May(access.Role(o.Get("x-role").Str)) == nil {
				s.Add(route, "open to "+string(role))
			}
		}
		for _, parameter := range o.Get("parameters").Array() {
			name := parameter.Get("in").Str + " " + parameter.Get("name").Str
			s.Takes(route+" "+name, parameter.Get("schema"))
			if parameter.Get("required").Bool() {
				s.Add(route, "needs "+name)
			}
		}
		if o.Get("requestBody.required").Bool() {
			s.Add(route, "needs a body")
		}
		for media, content := range o.Get("requestBody.content").Map() {
			s.Takes(route+" body "+media, content.Get("schema"))
		}
		for status, response := range o.Get("responses").Map() {
			s.Add(route, "answers "+status)
			for header := range response.Get("headers").Map() {
				s.Add(route, "answers "+status+" with "+header)
			}
			for media, content := range response.Get("content").Map() {
				s.Gives(route+" "+status+" "+media, content.Get("schema"))
			}
		}
		for name, frame := range o.Get("x-frames").Map() {
			s.Gives("frame "+name, frame.Get("schema"))
		}
	}
	for status, codes := range errorCodes(t) {
		for _, code := range codes {
			require.NotContains(t, s.Surface, "error "+code, "a code has one status")
			s.Add("error "+code, fmt.Sprint(status))
		}
	}
	promisetest.Hold(t, "api", s.Surface)
}

type describedOperation struct {
	method, path string
	gjson.Result
}

func operationsOf(document gjson.Result) (all []describedOperation) {
	paths := document.Get("paths").Map()
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		for _, method := range []string{"get", "post", "put", "patch", "delete"} {
			if described := paths[path].Get(method); described.Exists() {
				all = append(all, describedOperation{strings.ToUpper(method), path, described})
			}
		}
	}
	return all
}

var (
	refusalInSource = regexp.MustCompile(`(?:domain\.|Kind: domain\.Kind|Status: +http\.Status)(\w+)(?:\(|, Code: )\s*"([a-z-]+)"`)
	statusOfName    = map[string]int{
		"Invalid": http.StatusBadRequest, "Unauthorized": http.StatusUnauthorized, "Forbidden": http.StatusForbidden,
		"NotFound": http.StatusNotFound, "Conflict": http.StatusConflict, "Gone": http.StatusGone,
		"Unusable": http.StatusUnprocessableEntity, "Unavailable": http.StatusServiceUnavailable,
	}
)

// errorCodes reads the codes by status from the source, where each stands beside the rule that it belongs to.
func errorCodes(t *testing.T) map[int][]string {
	codes := map[int][]string{}
	for _, status := range []int{400, 404, 405, 413, 500, 503} {
		codes[status] = []string{byStatus(status, "").Code}
	}
	root := os.DirFS(promisetest.Path(t, ""))
	for _, pattern := range []string{"*/*.go", "*/*/*.go", "*/*/*/*.go"} {
		files, err := fs.Glob(root, pattern)
		require.NoError(t, err)
		for _, file := range files {
			if strings.HasSuffix(file, "_test.go") || strings.HasPrefix(file, ".") {
				continue
			}
			for _, found := range refusalInSource.FindAllStringSubmatch(promisetest.Read(t, file), -1) {
				if status, refuses := statusOfName[found[1]]; refuses {
					codes[status] = slices.Compact(slices.Sorted(slices.Values(append(codes[status], found[2]))))
				}
			}
		}
	}
	return codes
}
