package skill

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/domain/domaintest"
)

func problems(s Summary) string {
	var all []string
	for _, p := range s.Problems {
		all = append(all, fmt.Sprint(p.Line, " ", p.Severity, " ", p.Code))
	}
	return strings.Join(all, "; ")
}

func TestFrontMatterReadsAlikeHoweverItWasSaved(t *testing.T) {
	const clean = "---\nname: notes\ndescription: |\n  First: é\n  ---\n  second\nextra: [1, {a: b}]\n---\n\nBody\n---\nname: other\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for content, want := range map[string]string{
		clean:                                    "",
		"\uFEFF" + clean:                         "",
		strings.ReplaceAll(clean, "\n", "\r\n"):  "",
		strings.ReplaceAll(clean, "\n", "\r"):    "",
		strings.Replace(clean, "---", "--- ", 1): "",
		"\n\n" + clean:                           "1 warning late-front-matter",
		wide:                                     "1 warning not-utf8",
	} {
		summary := Describe(content, "notes")
		assert.Equal(t, [3]string{"notes", "First: é\n---\nsecond", want}, [3]string{summary.Name, summary.Description, problems(summary)}, "%q", content)
	}
}

func TestProblemsNameTheirLine(t *testing.T) {
	for matter, want := range map[string]string{
		"name: notes\ndescription: Use when: asked":               "3 error invalid-yaml",
		"name: notes\ndescription: \"open\nlicense: MIT":          "3 error invalid-yaml",
		"name: notes\ndescription: a\nmetadata:\n\ta: b":          "5 error invalid-yaml",
		"name: notes\ndescription: a\ntools: [a, b\nlicense: MIT": "4 error invalid-yaml",
		"name: notes\nlicense: MIT\ndescription: \"a\" and b":     "4 error invalid-yaml",
		"name: notes\nlicense: MIT\ndescription: *nowhere":        "4 error invalid-yaml",
		"name: notes\nlicense: MIT\ndescription: a\x07":           "4 error invalid-yaml",
		"name: notes\ndescription: a\nname: notes":                "4 error invalid-yaml",
		"- name":                                                    "2 error invalid-yaml",
		"name: notes\ndescription: caf\xe9":                         "3 error not-utf8",
		"name: notes\n\ndescription:":                               "4 error missing-description",
		"name: notes\ndescription: [a]":                             "3 error missing-description",
		"description: a":                                            "1 error missing-name",
		"description: a\nname: My Notes":                            "3 warning invalid-name",
		"name: other\ndescription: a":                               "2 warning name-differs",
		"name: notes\ndescription: " + strings.Repeat("é", 1024):    "",
		"name: notes\ndescription: " + strings.Repeat("é", 1025):    "3 warning description-too-long",
		"name: notes\ndescription: " + strings.Repeat("[", 100<<10): "1 error invalid-yaml",
	} {
		assert.Equal(t, want, problems(Describe("---\n"+matter+"\n---\n", "notes")), "%.80q", matter)
	}
	assert.Equal(t, "1 error missing-front-matter", problems(Describe("# Notes\n", "")))
	assert.Equal(t, "1 error missing-front-matter", problems(Describe("---\nname: notes\n", "")))
}

func TestAStarterSaysWhatItWasGivenAndCanBeRenamed(t *testing.T) {
	domaintest.Check(t, func(t *rapid.T) {
		name := Slug("1" + rapid.String().Draw(t, "name"))
		description := strings.TrimSpace(rapid.StringMatching(`a[a-z:#"'\n é>|-]{0,200}`).Draw(t, "description"))
		require.NoError(t, CheckPath(name))
		require.Equal(t, name, Slug(name))

		files, err := Renamed([]File{Starter("first", description)}, name)
		require.NoError(t, err)
		require.Equal(t, Summary{Name: name, Description: description}, Summarise(files, name))
	})
}

func TestACharacterThatOnlyLooksLikeSyntaxIsNamedWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"---\nname:\u00a0notes\ndescription: x\n---\n":           "Line 2 has a no-break space (U+00A0)",
		"---\nname: notes\n\u00a0description: x\n---\n":          "Line 3 has a no-break space (U+00A0)",
		"---\nname: notes\ndescription: >\n\u00a0\u00a0x\n---\n": "Line 4 has a no-break space (U+00A0)",
		"---\u00a0\nname: notes\ndescription: x\n---\n":          "Line 1 has a no-break space (U+00A0)",
		"---\nname: notes\ndescription: “Use: it”\n---\n":        "Line 3 has a typographic quote (U+201C)",
		"---\nname: notes\nDescription: x\n---\n":                "Line 3 has Description; write it in lower case",
		"—\nname: notes\ndescription: x\n—\n":                    "Line 1 has a typographic dash (U+2014)",
	} {
		fault, _ := Describe(content, "").Fault()
		assert.Contains(t, fault.Message, want)
	}
	assert.Empty(t, Describe("---\nname: notes\ndescription: “Notes” in\u00a0short\n---\n", "").Problems)
}

func TestASlugJoinsASmallLetterWithItsMark(t *testing.T) {
	assert.Equal(t, "\u1e99", Slug("Y\u030a"))
}
