package skill

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/savedtext"
)

func FuzzFrontMatter(f *testing.F) {
	f.Add("---\nname: notes\ndescription: >\n  Writes é\n  notes.\nmetadata: {a: &x 1, b: *x}\n---\n# Notes\n")
	f.Add("\n---\nname:\u00a0'Notes'\n\tdescription: a: b\n...\n---")
	f.Fuzz(func(t *testing.T, content string) {
		summary := Describe(content, "notes")
		for _, problem := range summary.Problems {
			require.True(t, problem.Line >= 1 && problem.Line <= 1+strings.Count(savedtext.Decode(content), "\n"), problem)
		}
		fault, unusable := summary.Fault()
		require.True(t, unusable || Slug(summary.Name) != "" && summary.Description != "")
		for form, saved := range domaintest.SavedForms(content) {
			same := Describe(saved, "notes")
			sameFault, _ := same.Fault()
			require.Equal(t, []any{summary.Name, summary.Description, fault}, []any{same.Name, same.Description, sameFault}, form)
		}
		if renamed, err := Renamed([]File{{Path: MainFile, Content: content}}, "other"); err == nil && !unusable {
			after := Describe(renamed[0].Content, "other")
			require.Equal(t, []string{"other", summary.Description}, []string{after.Name, after.Description})
		}
	})
}

func FuzzStarter(f *testing.F) {
	f.Add("My Notés", "Use: it\n---\n# \"now\"")
	f.Add("1e3@v2", "null")
	f.Add("Y\u030a", "a")
	f.Fuzz(func(t *testing.T, title, description string) {
		name := Slug(title)
		require.Equal(t, name, Slug(name))
		if reference, _, err := ParseReference(title); err == nil {
			require.Equal(t, reference, Slug(reference))
		}
		if name == "" || !IsText(description) || len(description) > maxDescription { // A request is JSON.
			return
		}
		read := Describe(Starter(name, description).Content, name)
		require.Equal(t, []string{name, strings.TrimSpace(description)}, []string{read.Name, read.Description}, read.Problems)
	})
}

func FuzzSchemaCheck(f *testing.F) {
	f.Add(`{"type":"object","required":["a"],"properties":{"a":{"$ref":"#/$defs/n"}},"$defs":{"n":{"anyOf":[{"multipleOf":0.5},{"pattern":"^x"}]}}}`, `{"a":1e2}`)
	f.Add(`{"items":{"$ref":"#"},"uniqueItems":true,"maxItems":2}`, `[[],[1]]`)
	f.Fuzz(func(t *testing.T, schema, output string) {
		check := Check{JSONSchema, schema}
		if ValidateChecks([]Check{check}) != nil {
			return
		}
		if passes := check.Objection(output) == ""; json.Valid([]byte(output)) {
			require.Equal(t, passes, check.Objection("```json\r\n"+output+"\r\n```\n") == "", "in a fence")
		}
	})
}
