package skillfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/domaintest"
)

func TestInputsComeBackFromTheirFileExactly(t *testing.T) {
	padding := rapid.StringOfN(rapid.RuneFrom([]rune(" \t\r\n#:-'\"é\u2028\uFEFF\x1b")), 0, 5, -1)
	domaintest.Check(t, func(t *rapid.T) {
		text := padding.Draw(t, "before") + "no" + padding.Draw(t, "after")
		inputs := []client.AddSkillInput{{Name: "1.0", Content: text, Checks: []client.Check{{Kind: "contains", Value: text}}}}
		written, err := FormatInputs(inputs)
		require.NoError(t, err)
		read, err := ReadInputs(strings.NewReader(written))
		require.NoError(t, err)
		require.Equal(t, inputs, read)
	})
}

func TestAFileOfInputsIsRefusedWhereItWouldLoseACheck(t *testing.T) {
	for text, want := range map[string]string{
		"- name: a\n  content: b\n  check: []":                              `line 3: unknown key "check"`,
		"- name: a\n  content: b\n  checks: yes":                            "line 3: this must be a list of checks",
		"- name: a\n  content: b\n  Content: c":                             "line 3: content is already set on line 2",
		"- name: a\n\u00a0\u00a0content: b":                                 "Line 2 has a no-break space",
		"- name:\u00a0a\n  content: b":                                      "Line 1 has a no-break space",
		"# Mine\nMy inputs\n\n- name: a":                                    "line 2: this must be a list of inputs",
		"– name: a":                                                         "Line 1 has a typographic dash",
		"- name: a\n\tcontent: b":                                           "line 2: this is not YAML: this line is indented with a tab",
		"- name: a\n  content: caf\xe9":                                     "line 2: this line is not UTF-8",
		"- &a {<<: *a}":                                                     "merges more than 8 deep",
		"- {name: a, content: b, checks: [{kind: regex, value: '('}]}":      `input 1, "a": check 1`,
		"- {name: a, content: b}\n---\n- {name: c, content: d}":             "one list",
		"- {name: a, content: b, checks: [{kind: contains, value: #42\n}]}": "its value is empty",
	} {
		_, err := ReadInputs(strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestKeysAndKindsMayBeInAnyLetterCase(t *testing.T) {
	inputs, err := ReadInputs(strings.NewReader("- {Name: a, content: b, CHECKS: [{kind: Contains, value: Hi}]}"))
	require.NoError(t, err)
	assert.Equal(t, []client.Check{{Kind: "contains", Value: "Hi"}}, inputs[0].Checks)
}
