package catalog_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
)

const introduction = `# Events

Every type of event in [the log](log.md), with the fields of its ` + "`data`" + `. A field with ` + "`?`" + ` is left out when it is
empty, and a type links to its file. This page is generated from the code by ` + "`make generate`" + `.
`

// headings has words for the packages whose names mean nothing to a reader of the log.
var headings = strings.NewReplacer("domain", "log", "audit", "log", "published", "catalog", "workflowrun", "workflow run", "testrun", "test run")

func TestTheEventReferenceIsCurrent(t *testing.T) {
	const file = "../../docs/events.md"
	page := (&reference{T: t, comments: map[string]string{}, files: map[string]string{}}).page()
	if os.Getenv("TURNLOG_GENERATE") != "" {
		require.NoError(t, os.WriteFile(file, []byte(page), 0o644))
	}
	documented, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Equal(t, page, string(documented), "run `make generate`")
}

// reference describes events from their types and their comments.
type reference struct {
	*testing.T
	comments map[string]string // By package.Type or package.Type.Field.
	files    map[string]string // By package.Type.
	objects  []reflect.Type    // Those that fields have named so far.
}

func (r *reference) page() string {
	sources, err := filepath.Glob("../*/*.go")
	require.NoError(r, err)
	for _, source := range append(sources, "../event.go") {
		r.readComments(source)
	}

	var contexts []string
	tables := map[string]string{}
	for _, event := range catalog.Events {
		name, schema := event.Type()
		kind, context := reflect.TypeOf(event), headings.Replace(path.Base(reflect.TypeOf(event).PkgPath()))
		meaning := withoutSubject(r.comments[kind.String()], kind.Name())
		require.NotEmpty(r, meaning, "%s needs a comment", kind)
		if _, bodied := event.(domain.Bodied); bodied && !strings.Contains(meaning, "body") {
			meaning += " It has a body."
		}
		if tables[context] == "" {
			contexts = append(contexts, context)
		}
		tables[context] += fmt.Sprintf("| [`%s`](%s) | %d | %s | %s |\n", name, r.files[kind.String()], schema, capitalised(meaning), strings.Join(r.fields(kind), "<br>"))
	}

	page := introduction
	for _, context := range contexts {
		page += "\n## " + capitalised(context) + "\n\n| Type | Schema | Meaning | Data |\n|---|---|---|---|\n" + tables[context]
	}
	page += "\n## Objects\n\n| Object | Fields |\n|---|---|\n"
	for i := 0; i < len(r.objects); i++ { // Describing one can name more.
		page += fmt.Sprintf("| %s | %s |\n", r.objects[i].Name(), strings.Join(r.fields(r.objects[i]), "<br>"))
	}
	return page
}

func (r *reference) readComments(source string) {
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.ParseComments)
	require.NoError(r, err)
	note := func(name, text string) { r.comments[file.Name.Name+"."+name] = strings.Join(strings.Fields(text), " ") }
	var declaration *ast.GenDecl
	var owner string
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GenDecl:
			declaration = node
		case *ast.TypeSpec:
			owner = node.Name.Name
			r.files[file.Name.Name+"."+owner] = path.Join("../domain/catalog", source)
			note(owner, declaration.Doc.Text()+node.Doc.Text())
		case *ast.Field:
			if node.Tag != nil && len(node.Names) > 0 {
				note(owner+"."+node.Names[0].Name, node.Doc.Text()+node.Comment.Text())
			}
		}
	}
}

func (r *reference) fields(object reflect.Type) (lines []string) {
	for field := range object.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-":
		case name == "" && field.Anonymous:
			lines = append(lines, r.fields(field.Type)...)
		default:
			if strings.Contains(options, "omit") {
				name += "?"
			}
			line := fmt.Sprintf("`%s` %s", name, r.shape(field.Type))
			if comment := r.comments[object.String()+"."+field.Name]; comment != "" {
				line += ": " + capitalised(withoutSubject(comment, field.Name))
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *reference) shape(of reflect.Type) string {
	switch kind := of.Kind(); {
	case of == reflect.TypeFor[time.Time]():
		return "time"
	case kind == reflect.Pointer:
		return r.shape(of.Elem())
	case kind == reflect.Slice:
		return "list of " + r.shape(of.Elem())
	case kind == reflect.Map:
		return "map to " + r.shape(of.Elem())
	case kind == reflect.Struct:
		if !slices.Contains(r.objects, of) {
			r.objects = append(r.objects, of)
		}
		return "[" + of.Name() + "](#objects)"
	case kind >= reflect.Int && kind <= reflect.Float64:
		return "number"
	default:
		return kind.String()
	}
}

// withoutSubject drops the Go name that a comment begins with, which means nothing to a reader of the log.
func withoutSubject(comment, name string) string {
	return regexp.MustCompile(`^`+name+` (is |are )?`).ReplaceAllString(comment, "")
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
