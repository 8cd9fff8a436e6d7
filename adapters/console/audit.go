package console

import (
	"fmt"

	"github.com/turnlog/turnlog/adapters/client"
)

// Verdict shows what a check of a log has found.
func Verdict(v client.LogVerdict, againstCommits bool) string {
	if !v.OK {
		return fmt.Sprintf("The log fails at position %d: %s.\n", v.Position, Safe(v.Problem))
	}
	text := fmt.Sprintf("Log %s is intact: %s", Line(v.Log, 40), Count(int(v.Count), "event"))
	if v.Purged > 0 {
		text += fmt.Sprintf(", %d of them with a purged body", v.Purged)
	}
	text += fmt.Sprintf(".\nIts head is %s.\n", v.Head)
	switch {
	case v.Commits > 0:
		text += fmt.Sprintf("It agrees with the trailers of %s.\n", Count(v.Commits, "commit"))
	case againstCommits:
		text += "No commit of the repository names this log, so nothing there vouches for it.\n"
	}
	return text
}

// Import shows what was imported.
func Import(imported client.LogImport) string {
	text := fmt.Sprintf("Imported %s.\n", Count(int(imported.Count), "event"))
	for _, id := range imported.Dormant {
		text += Dormant(id)
	}
	return text
}

// Dormant says why an imported run does not move.
func Dormant(id string) string {
	return fmt.Sprintf("Run %[1]s was imported unfinished, and nothing happens in it until `turnlog resume %[1]s`.\n", Line(id, 40))
}
