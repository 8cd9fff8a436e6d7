package history_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/history"
)

func FuzzTrailers(f *testing.F) {
	f.Add("Squashed\n\n    Turnlog-Task: r1.A\r\n    Turnlog-Log: other\nTurnlog-Task: r2.B\nTurnlog-Log: ours")
	f.Fuzz(func(t *testing.T, message string) {
		tasks, _ := history.TasksIn(message+"\n\nTurnlog-Task: r9.Z\nTurnlog-Log: ours\n", "ours")
		require.Contains(t, tasks, "r9.Z")
		tasks, foreign := history.TasksIn(message, "ours")
		same, sameForeign := history.TasksIn("  "+strings.ReplaceAll(message, "\n", "\r\n  "), "ours")
		require.Equal(t, []any{tasks, foreign}, []any{same, sameForeign}, "indented, with CRLF")
	})
}
