package git

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// collect surveys and discards, and returns the survey with the names of the refs that are left.
func (t task) collect(commit string) (workspace.Remains, string) {
	t.Helper()
	remains, err := t.Survey(t.Context(), space.Commits{"p": commit})
	require.NoError(t, err)
	require.NoError(t, t.Discard(t.Context(), space.Commits{"p": commit}))
	return remains, t.sh(t.repo, "git for-each-ref --format='%(refname:lstrip=3)' refs/turnlog | xargs")
}

func TestLeftovers(t *testing.T) {
	t.Run("go when all has landed, and those of another task stay", func(t *testing.T) {
		w := newFixture(t).create("r1.1")
		w.create("r1.10").turn("echo other >a")
		remains, refs := w.collect(w.land("echo work >a; head -c 5000 /dev/zero >build.log"))
		assert.True(t, remains.Worktree)
		assert.Greater(t, remains.Bytes, int64(5000))
		assert.Equal(t, 2, remains.Snapshots)
		assert.Empty(t, remains.Kept)
		assert.Equal(t, "r1.10/turn", refs)
		assert.NoDirExists(t, w.Root())
	})
	for name, script := range map[string]string{"an edit": "echo mine >>a", "a new file": "echo mine >new", "a nested repository": "git init -q nested"} {
		t.Run("keep a worktree with "+name, func(t *testing.T) {
			w := newFixture(t).create("r1.1")
			commit := w.land("echo work >a")
			w.sh(w.Root(), script)
			remains, _ := w.collect(commit)
			assert.Equal(t, []workspace.Kept{{What: w.Root(), Why: "it has files that have not landed"}}, remains.Kept)
			assert.DirExists(t, w.Root())
		})
	}
	t.Run("keep edits that only a snapshot has", func(t *testing.T) {
		w := newFixture(t).create("r1.1")
		w.sh(w.Root(), "echo early >mine")
		require.NoError(t, w.Restore(t.Context(), w.base, space.Trees(w.base)))
		commit := w.land("echo work >a")
		w.sh(w.Root(), "echo late >mine")
		require.NoError(t, remove(t, w))
		_, refs := w.collect(commit)
		assert.Equal(t, "r1.1/displaced r1.1/last", refs)
	})
	t.Run("keep a commit whose branch was deleted", func(t *testing.T) {
		w := newFixture(t).create("r1.1")
		commit := w.land("echo work >a")
		w.sh(w.repo, "git branch -D run")
		_, refs := w.collect(commit)
		assert.Equal(t, "r1.1/commit", refs)
	})
}
