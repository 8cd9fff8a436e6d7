package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/audit"
)

// FuzzOutput has the real git print a file's name and a commit's message, and reads them back.
func FuzzOutput(f *testing.F) {
	f.Add(":100644 \"é\"\t\xff\n*", "a line\r", "Subject\n\nTurnlog-Log: other\n Turnlog-Head: 9 x")
	f.Fuzz(func(t *testing.T, name, line, message string) {
		name, line = "f"+name, strings.ReplaceAll(line, "\n", "")
		if strings.ContainsAny(name, "/\\\x00") || strings.ContainsRune(line+message, 0) || len(message) > 1000 {
			return
		}
		task := newFixture(t).create("w")
		before := task.turn("true")
		if os.WriteFile(filepath.Join(task.Root(), name), []byte(line+"\n"), 0o600) != nil { // The file system takes no such name.
			return
		}
		task.env = append(task.env, "MESSAGE="+message+"\n\nTurnlog-Log: ours\nTurnlog-Head: 7 abc")
		after := task.turn(`mv a z; git add -A; git commit -qm "$MESSAGE" 2>/dev/null`)

		diff, err := task.Diff(t.Context(), before.Trees, after.Trees)
		require.NoError(t, err)
		require.Equal(t, []workspace.FileChange{
			{Repository: "p", Path: name, Status: "added", Additions: 1}, {Repository: "p", Path: "z", OldPath: "a", Status: "renamed"},
		}, diff.Files)

		g := newGit(task.Root(), task.env)
		edits, err := g.edits(t.Context(), before.Trees["p"], after.Trees["p"], "-M")
		require.NoError(t, err)
		require.Equal(t, []string{name, "a", "z"}, []string{edits[0].to.path, edits[1].from.path, edits[1].to.path})

		blamed, err := g.blame(t.Context(), name, 1)
		require.NoError(t, err)
		require.Equal(t, []string{name, strings.TrimSuffix(line, "\r")}, []string{blamed.Path, blamed.Text})

		anchors, err := Anchors(t.Context(), task.Root(), task.env)
		require.NoError(t, err)
		require.Contains(t, anchors, audit.Anchor{Commit: blamed.Commit.ID, Log: "ours", Position: 7, Hash: "abc"})
	})
}
