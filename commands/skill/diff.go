package skill

import (
	"context"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/skill"
)

// Diff compares two versions, in git's format. From version 0, every file is new.
func (h Handlers) Diff(ctx context.Context, id, from, to int) (diff workspace.Diff, _ error) {
	state, err := h.State(ctx, id)
	if err != nil {
		return diff, err
	}
	var before skill.Version
	after, err := state.Version(to)
	if err == nil && from != 0 {
		before, err = state.Version(from)
	}
	if err != nil {
		return diff, err
	}
	var patch strings.Builder
	for _, path := range after.Changed(before) {
		was, _ := before.File(path)
		is, _ := after.File(path)
		files, err := h.Files(ctx, state, was, is)
		if err != nil {
			return diff, err
		}
		change, text := compare(path, files[0], files[1])
		diff.Files = append(diff.Files, change)
		if diff.Truncated = diff.Truncated || patch.Len()+len(text) > workspace.MaxPatch; !diff.Truncated {
			patch.WriteString(text)
		}
	}
	diff.Patch = patch.String()
	return diff, nil
}

// compare takes a file without a path as one that does not exist.
func compare(path string, was, is skill.File) (change workspace.FileChange, patch string) {
	change = workspace.FileChange{Path: path, Status: "modified", Binary: !skill.IsText(was.Content) || !skill.IsText(is.Content)}
	from, to := "a/"+path, "b/"+path
	patch = fmt.Sprintf("diff --git %s %s\n", from, to)
	switch {
	case was.Path == "":
		change.Status, from, patch = "added", "/dev/null", patch+"new file mode "+gitMode(is)+"\n"
	case is.Path == "":
		change.Status, to, patch = "deleted", "/dev/null", patch+"deleted file mode "+gitMode(was)+"\n"
	case was.Executable != is.Executable:
		patch += "old mode " + gitMode(was) + "\nnew mode " + gitMode(is) + "\n"
	}
	switch {
	case was.Content == is.Content:
		return change, patch
	case change.Binary:
		return change, patch + fmt.Sprintf("Binary files %s and %s differ\n", from, to)
	}
	unified := udiff.Unified(from, to, was.Content, is.Content)
	change.Additions, change.Deletions = strings.Count(unified, "\n+")-1, strings.Count(unified, "\n-") // One plus is the header's.
	return change, patch + unified
}

func gitMode(file skill.File) string {
	if file.Executable {
		return "100755"
	}
	return "100644"
}
