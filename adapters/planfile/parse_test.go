package planfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/adapters/planfile"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/plan"
)

// repeated fills a format with 1, 2, … count.
func repeated(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestRefusalsNameFileAndLine(t *testing.T) {
	for want, source := range map[string]string{
		"plan.md:1: the plan has no tasks":                   "# Tea\n\nSome day.",
		"plan.md:3: the id e1 is already used on line 1":     "### Task E1: a\n\n### Task e1: b",
		"plan.md:1: dependency cycle: 1 → 2 → 1":             "### Task 1: a\nDepends: 2\n### Task 2: b\nDepends: 1",
		"plan.md:1: dependency cycle: 1 → 1":                 "### Task 1: a\nDepends: 1",
		`plan.md:1: "1/2" cannot be a task's id`:             "### Task 1/2: a",
		"plan.md:2: this line is not UTF-8":                  "- [ ] a\n- [ ] caf\xe9",
		"plan.md:2: this line has a no-break space":          "{\"id\":1}\n{\"id\":\u00a02}",
		"plan.md:1: this line has a typographic quote":       "{\"id\":“a”}",
		"plan.md:1: the line has the key \"Gates\" twice":    `{"id":1,"gates":["a"],"Gates":[]}`,
		`plan.md:1: the line holds \u0000`:                   `{"id":1,"gates":["make\u0000"]}`,
		"plan.md:2: this line holds a NUL":                   "- [ ] a\n\x00",
		"plan.md:1: it is larger than 8 MiB":                 strings.Repeat("a", 8<<20+1),
		"plan.md:250001: the plan has more than 250000":      strings.Repeat("\n", 250_001),
		"plan.md:20001: the plan has more than 20000 tasks":  repeated("- [ ] T%d a\n", plan.MaxTasks+1),
		"plan.md:2: lists and quotes are nested more than":   "- [ ] a\n" + strings.Repeat("> - ", 100_000) + "b",
		"plan.md:1415: the plan has more than 1000000 depen": repeated("- [ ] T%d a (depends on all)\n", 2000),
		"the tasks' texts":                                   "## Phase 1\n" + strings.Repeat("a", 1<<20) + "\n" + repeated("- [ ] T%d a\n", 100),
	} {
		assert.Contains(t, refusal(t, source), want)
	}
}

func TestALongSequenceHasOneDependencyATask(t *testing.T) {
	p := parse(t, repeated("### Task %d: Stir\n", plan.MaxTasks))
	last := p.Tasks[plan.MaxTasks-1]
	assert.Equal(t, []string{"19999"}, last.Deps)
	assert.Equal(t, plan.MaxTasks, last.Wave)
}

func TestWarningsAreCapped(t *testing.T) {
	p := parse(t, repeated("### Task %d: Stir\nDepends: the spoon\n", 130))
	require.Len(t, p.Warnings, 101)
	assert.Equal(t, "plan.md: 30 more warnings", p.Warnings[100])
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, clean := range []string{ticks(teaPlan), "{\"title\": \"Thé\"}\n{\"id\": \"a\"}\n"} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		require.NoError(t, err)
		for name, saved := range map[string]string{
			"CRLF":   strings.ReplaceAll(clean, "\n", "\r\n"),
			"CR":     strings.ReplaceAll(clean, "\n", "\r"),
			"BOM":    "\ufeff" + clean,
			"UTF-16": utf16,
		} {
			assert.Equal(t, parse(t, clean), parse(t, saved), name)
		}
	}
	assert.Equal(t, "1 2", outline(parse(t, "###\u00a0Task\u00a01: a\n\x1b[1m### Task 2: b\x1b[0m\nBlocked\u00a0by: none")))
}

func TestAWrittenGraphReadsBack(t *testing.T) {
	domaintest.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "style") }
		prefix := pick("", "U", "T00", "2.", "API-")
		var source strings.Builder
		var want []string
		for i := range rapid.IntRange(1, 12).Draw(t, "tasks") {
			var deps, written []string
			for dep := range i {
				if rapid.Bool().Draw(t, "edge") {
					deps = append(deps, fmt.Sprint(prefix, dep))
					written = append(written, pick("", "Task ", "#")+fmt.Sprint(prefix, dep)+pick("", " (like 99, roughly)"))
				}
			}
			list := strings.Join(written, pick(", ", " and ", "; ", " + "))
			if len(deps) == 0 {
				list = pick("none", "—", "N/A")
			} else if len(deps) == i && i > 1 {
				list = deps[0] + pick("-", "–", " to ", "..") + deps[i-1]
			}
			fmt.Fprintf(&source, "### Task %s%d: Stir\n%s%s %s\n%s", prefix, i, pick("", "\n", "- "),
				pick("**Blocked by:**", "DEPENDS ON:", "**Dependencies**:"), list, pick("", "\n", "---\n"))
			want = append(want, strings.TrimSuffix(fmt.Sprint(prefix, i, "<", strings.Join(deps, ",")), "<"))
		}

		p := parse(t, source.String())
		require.Equal(t, strings.Join(want, " "), outline(p), source.String())
		require.Empty(t, p.Warnings)
	})
}

func TestAnyTextGivesAPlanOrARefusal(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", "\n### Task 1: a\n", "\n## Task 2", "\n- [ ] T1 ", "\n- [x] 1.1 ", "\n# ", "\n## Wave 1", "- ", "> ", "\t", "  ", "\n---\n",
		"\n```", "\n```md\n", "`", "**", "(", ")", "[P]", "\nDepends: ", "\nBlocks: ", "\nAcceptance:", "\nRun:", "\nFiles:", "\nCommit:",
		"depends on ", "all", "1", "2", "-", "–", ",", "|", "\n|Wave|Tasks|\n|-|-|\n", "<!--", "İ", "\xff", `git commit -m "`, `"`,
	})
	domaintest.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(pieces, 10, 60).Draw(t, "pieces"), "")
		p, err := planfile.Parse("plan.md", []byte(source))
		if err != nil {
			require.Regexp(t, `^plan\.md:[1-9]\d*: .+; `, err.Error())
			return
		}
		require.NotEmpty(t, p.Tasks)
		for _, task := range p.Tasks {
			require.Contains(t, task.Text, strings.Split(source, "\n")[task.Line-1])
		}
	})
}
