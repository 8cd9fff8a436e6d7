package planfile_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/planfile"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/plan"
	"github.com/turnlog/turnlog/domain/savedtext"
)

var refusedAt = regexp.MustCompile(`^plan\.\w+:(\d+): .`)

// requireReadable holds for any plan: it is a sound graph or a refusal at one of its lines, however it is saved.
func requireReadable(t *testing.T, name, source string) (plan.Plan, error) {
	p, err := planfile.Parse(name, []byte(source))
	for form, saved := range domaintest.SavedForms(source) {
		same, sameErr := planfile.Parse(name, []byte(saved))
		require.Equal(t, err, sameErr, form)
		require.Equal(t, p, same, form)
	}
	lines := 1 + strings.Count(savedtext.Decode(source), "\n")
	if err != nil {
		at := refusedAt.FindStringSubmatch(err.Error())
		require.NotNil(t, at, err)
		line, _ := strconv.Atoi(at[1])
		require.True(t, line >= 1 && line <= lines, err)
		return p, err
	}
	require.NotEmpty(t, p.Tasks)
	waves := map[string]int{}
	for _, task := range p.Tasks {
		require.NotContains(t, waves, task.ID)
		waves[task.ID] = task.Wave
	}
	for _, task := range p.Tasks {
		require.True(t, task.Line >= 1 && task.Line <= lines, task)
		for _, dep := range task.Deps {
			require.Contains(t, waves, dep)
			require.NotEqual(t, task.ID, dep)
		}
		for _, text := range slices.Concat(task.Files, task.Gates, []string{task.Title, task.Text, task.Commit}) {
			require.True(t, utf8.ValidString(text), "%q", text)
		}
	}
	return p, nil
}

func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{
		teaPlan,
		"---\ntitle: Tea\n---\n## Wave 1\n### Task 1: Boil\n### Task 2: Pour ✅\n## Wave 2\n**Task 3: Stir**\n\nWave 2: 3\n",
		"## Phase 1\n- [ ] T001 [P] Boil in a/b.go\n- [x] T002 [gated] Pour (depends on T001)\n\n| Task | Depends on |\n|-|-|\n| T001 | none |\n",
		"## 1. Tea\n- [ ] 1.1 Boil\n  - step\n- [ ] 1.2 Pour\n> - [ ] quoted\n<!--\n- [ ] hidden\n-->\n## Verification\nRun: ´make´\n",
		"### U1. Boil\nBlocks: U2\n´´´markdown\n´´´bash\n### U9. No\n´´´\n´´´\n- [ ] **Unit 2: Pour**\n",
	} {
		f.Add(ticks(seed))
	}
	f.Fuzz(func(t *testing.T, source string) {
		p, err := requireReadable(t, "plan.md", source)
		if err == nil && domaintest.SavedForms(source) != nil && p.Dialect != "jsonl" {
			require.Equal(t, outline(p), outline(parseExactly(t, source+"\n")), "with a final newline")
			require.Equal(t, outline(p), outline(parseExactly(t, "\n"+source)), "under a blank line")
		}
	})
}

func parseExactly(t *testing.T, source string) plan.Plan {
	p, err := planfile.Parse("plan.md", []byte(source))
	require.NoError(t, err)
	return p
}

// FuzzFields reaches the readers of references, files, gates and commit messages at once.
func FuzzFields(f *testing.F) {
	for _, seed := range []string{
		"**Blocked by:** Tasks 1–2 (water), and wave 1 · Approval: no", "Blocks: all following", "Depends: T1-T2, 2.x; previous — since 3 cups",
		"Files:\n- Modify: ´a/b.go:1-9´, [c](d/e.md)", "**Acceptance:**\n- Run: ´go test´\n  Expected: FAIL\n- Run:\n´´´sh\nmake\n´´´",
		"´´´bash\ngit commit -m \"$(cat <<'EOF'\nfeat: tea\nEOF\n)\" -m 'more'\n´´´", "Commit: ´fix: tea´\nStatus: done\nWave: 2",
	} {
		f.Add(ticks(seed))
	}
	f.Fuzz(func(t *testing.T, body string) {
		p, err := requireReadable(t, "plan.md", "### Task 1: Boil\n\n### Task 2: Pour\n\n### Task 3: Stir\n\n"+body+"\n\n### Task 4: Drink\n")
		if err == nil {
			require.True(t, strings.HasPrefix(outline(p), "1"), "what stands under task 3 hides no task above it")
			for _, task := range p.Tasks {
				require.NotContains(t, task.Gates, "")
				require.NotContains(t, task.Files, "")
			}
		}
	})
}

func FuzzJSONLines(f *testing.F) {
	f.Add(`{"title":"Tea","shared":"Hot"}` + "\n" + `{"id":1,"gates":["make"],"wave":2}` + "\n\n" + `{"ID":"b","deps":[1],"done":true,"text":"é","own":null}`)
	f.Add(`{"id":"a","deps":["b"],"files":["x"]}` + "\n" + `{"id":" b","deps":[],"approval":true,"commit":"m","prompt":"p"}`)
	f.Fuzz(func(t *testing.T, source string) {
		p, err := requireReadable(t, "plan.jsonl", source)
		if err != nil {
			return
		}
		var written strings.Builder
		for _, task := range p.Tasks {
			require.NotContains(t, strings.Join(task.Gates, "")+task.Commit, "\x00", "no program takes it as an argument")
			written.WriteString(domain.JSON(map[string]any{"id": task.ID, "deps": append([]string{}, task.Deps...)}) + "\n")
		}
		require.Equal(t, outline(p), outline(parseExactly(t, written.String())))
	})
}
