package skill

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/domaintest"
)

func file(path, content string) File { return File{Path: path, Content: content} }

// givenNotes is a skill at version 1.
func givenNotes(t *testing.T) domaintest.Story[State] {
	return domaintest.Given(t, Evolve, Created{ID: 3, Name: "notes"}).When(Save{Put: []File{Starter("notes", "Notes."), file("docs/a", "a"), file("docs.txt", "b")}})
}

func TestSave(t *testing.T) {
	t.Run("the second of two editors is refused", func(t *testing.T) {
		first := givenNotes(t).When(Save{Base: 1, Put: []File{file("mine", "1")}})
		first.When(Save{Base: 1, Put: []File{file("yours", "2")}}).ThenRefused("stale-version")
		first.When(Restore{Base: 1, Version: 1}).ThenRefused("stale-version")
	})
	t.Run("only a change or a label makes a version", func(t *testing.T) {
		givenNotes(t).When(Save{Base: 1, Put: []File{file("docs/a", "a")}}).Then()
		assert.Equal(t, 2, givenNotes(t).When(Save{Base: 1, Label: "Good"}).State.Head().Number)
	})
	t.Run("a purged content is stored again", func(t *testing.T) {
		givenNotes(t).When(Save{Base: 1, Put: []File{file("docs/a", "a")}, Purged: []string{Hash("a")}}).Then(ContentStored{Hash("a"), "a"})
	})
	t.Run("a folder goes with its files, and no others", func(t *testing.T) {
		s := givenNotes(t).When(Save{Base: 1, Remove: []string{"docs"}}).State
		assert.Equal(t, []string{"docs/a"}, s.Head().Changed(s.Before(s.Head())))
		givenNotes(t).When(Save{Base: 1, Remove: []string{"doc"}}).ThenRefused("file-not-found")
		givenNotes(t).When(Save{Base: 1, Remove: []string{MainFile}}).ThenRefused("skill-file-required")
	})
	t.Run("the name follows the front matter while that can be read", func(t *testing.T) {
		broken := givenNotes(t).When(Save{Base: 1, Put: []File{Starter("ce:Plan", "Plans.")}}).When(Save{Base: 2, Put: []File{file(MainFile, "broken")}})
		assert.Equal(t, "ce-plan", broken.State.Name)
		assert.Equal(t, "notes", broken.When(Restore{Base: 3, Version: 1}).State.Name)
	})
	t.Run("paths stay inside one folder", func(t *testing.T) {
		for _, path := range []string{"", ".", "../x", "/x", "a/../../x", `a\b`, "C:/x", "a//b", "a\nb", ".GIT/config", "DOCS/A", "docs", "docs/a/b", strings.Repeat("x", 256)} {
			givenNotes(t).When(Save{Base: 1, Put: []File{file(path, "")}}).ThenRefused("invalid-path")
		}
	})
	t.Run("the size counts the files that stay", func(t *testing.T) {
		large := strings.Repeat("x", MaxFileSize)
		givenNotes(t).When(Save{Base: 1, Put: []File{file("1", large)}}).When(Save{Base: 2, Put: []File{file("2", large)}}).ThenRefused("skill-too-large")
	})
	t.Run("only Turnlog changes a bundled skill", func(t *testing.T) {
		bundled := domaintest.Given(t, Evolve, Created{ID: 1, Name: "plan", Bundled: true}).When(Save{Put: []File{file("a", "")}, Bundled: true})
		for _, command := range []domain.Command[State]{Save{Base: 1}, Restore{Base: 1, Version: 1}, Delete{}} {
			bundled.When(command).ThenRefused("skill-read-only")
		}
	})
}

func TestEveryVersionStaysAsItWasSaved(t *testing.T) {
	domaintest.Check(t, func(t *rapid.T) {
		state, bodies, stored := State{ID: 1}, map[domain.Position]string{}, map[string]bool{}
		history := []map[string]File{{}}
		for range rapid.IntRange(1, 20).Draw(t, "saves") {
			base := len(history) - 1
			next, path := maps.Clone(history[base]), rapid.SampledFrom([]string{"a", "b", "c/d"}).Draw(t, "path")
			var command domain.Command[State]
			switch _, exists := next[path]; rapid.IntRange(0, 3).Draw(t, "move") {
			case 0:
				if base == 0 {
					continue
				}
				old := rapid.IntRange(1, base).Draw(t, "old")
				command, next = Restore{base, old}, history[old]
			case 1:
				if !exists {
					continue
				}
				command = Save{Base: base, Remove: []string{path}}
				delete(next, path)
			default:
				next[path] = File{Path: path, Content: rapid.SampledFrom([]string{"", "x", "\x00\xff\r\n"}).Draw(t, "content"), Executable: rapid.Bool().Draw(t, "executable")}
				command = Save{Base: base, Put: []File{next[path]}}
			}
			events, err := command.Decide(state)
			require.NoError(t, err)
			for _, event := range events {
				at := domain.Position(len(bodies) + 1)
				bodies[at] = event.(domain.Bodied).Body()
				state = Evolve(state, domain.Recorded{Entry: domain.Entry{Position: at}, Event: event})
				if content, ok := event.(ContentStored); ok {
					require.False(t, stored[content.Content], "a content is stored once")
					stored[content.Content] = true
				}
			}
			if !maps.Equal(next, history[base]) {
				history = append(history, next)
			}
		}
		require.Len(t, state.Versions, len(history)-1)
		for _, version := range state.Versions {
			require.ElementsMatch(t, slices.Collect(maps.Values(history[version.Number])), state.Files(version.Files, bodies))
		}
	})
}

func TestLibrary(t *testing.T) {
	library := domaintest.Given(t, EvolveLibrary, Listed{ID: 1, Name: "plan"}, Listed{ID: 2, Name: "work", Bundled: true})
	library.When(List{ID: 3, Name: "plan"}).ThenRefused("skill-exists")
	library.When(List{ID: 1, Name: "work"}).ThenRefused("skill-exists")
	library.When(List{ID: 1}).When(List{ID: 3, Name: "plan"}).Then(Listed{ID: 3, Name: "plan"})

	upgraded := library.When(List{ID: 3, Name: "plan", Bundled: true}).Then(Listed{3, "plan", true})
	id, version, err := upgraded.State.Resolve("plan@v4")
	require.NoError(t, err)
	assert.Equal(t, [2]int{1, 4}, [2]int{id, version}, "a person's own goes first")
	for _, reference := range []string{"plan@0", "plan@", "plan@latest", "other", ""} {
		_, _, err := upgraded.State.Resolve(reference)
		assert.Error(t, err, reference)
	}
}

func TestInputs(t *testing.T) {
	saved := givenNotes(t).When(AddInput{Name: " /releases / small/ ", Content: "text"}).Then(InputNamed{1, "releases/small"}, InputWritten{1, "text"})
	saved.When(AddInput{Name: " / ", Content: "text"}).ThenRefused("invalid-name")
	saved.When(ChangeInput{ID: 1, Content: new(" \n")}).ThenRefused("invalid-input")
	saved.When(ChangeInput{ID: 1, Checks: &[]Check{{Regex, "("}}}).ThenRefused("invalid-check")

	deleted := saved.When(DeleteInput{1})
	deleted.When(ChangeInput{ID: 1, Name: new("back")}).ThenRefused("input-not-found")
	deleted.When(AddInput{Name: "next", Content: "text"}).Then(InputNamed{2, "next"}, InputWritten{2, "text"})

	_, checks := Input{ChecksAt: 1}.Read(map[domain.Position]string{1: domain.PurgedText})
	assert.NotEmpty(t, checks, "purged checks must not let every output pass")
}
