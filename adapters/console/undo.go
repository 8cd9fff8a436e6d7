package console

import (
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
)

// Undone says what an undo did, or would do.
func Undone(undone client.UndoResult) string {
	var rows [][]string
	for _, path := range undone.Restored {
		rows = append(rows, []string{"  restored", Line(path, 400)})
	}
	for _, path := range undone.Removed {
		rows = append(rows, []string{"  removed", Line(path, 400)})
	}
	for _, skip := range undone.Skipped {
		rows = append(rows, []string{"  skipped", Line(skip.Path, 400) + ": " + skip.Reason})
	}
	text := Table(rows)
	if len(undone.Dependants) > 0 {
		text += "These landed tasks depend on it, and stay: " + strings.Join(undone.Dependants, ", ") + "\n"
	}
	if len(undone.Uncovered) > 0 {
		text += "An undo does not cover these plain folders: " + Line(strings.Join(undone.Uncovered, ", "), 1000) + "\n"
	}
	switch {
	case undone.Repeat:
		return fmt.Sprintf("%s is already undone.\n%s`turnlog undo %s` reverses that.\n", undone.Target, Table(rows), undone.ID)
	case len(undone.Restored)+len(undone.Removed) == 0:
		return fmt.Sprintf("Undoing %s changes no file.\n%s", undone.Target, text)
	case undone.DryRun:
		return fmt.Sprintf("Undoing %s would change these:\n%s", undone.Target, text)
	}
	return fmt.Sprintf("Undo %s of %s:\n%s`turnlog undo %[1]s` reverses this.\n", undone.ID, undone.Target, text)
}
