package main

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExitCodes(t *testing.T) {
	u := newUser(t)
	u.write("cycle.md", "### Task 1: A\n\n**Blocked by:** 2\n\n### Task 2: B\n\n**Blocked by:** 1\n")
	for call, code := range map[string]int{
		"--version": 0, "completion bash": 0, "doctor": 0, "plan check cycle.md": 1, "run cycle.md": 1, "run missing.md": 1,
		"serve --listen example.com:80": 1,
		"nonsense":                      2, "run": 2, "plan": 2, "plan nonsense": 2, "wait r1 r2": 2, "answer d": 2, "run cycle.md --parallel 0": 2, "run cycle.md --max-cost NaN": 2,
	} {
		u.turnlog(code, strings.Fields(call)...)
	}
	assert.Regexp(t, `^turnlog: cycle\.md:\d+: `, u.try("plan", "check", "cycle.md").stderr)
	assert.NoFileExists(t, filepath.Join(u.home, "server.log"), "none of these needs a server")

	assert.JSONEq(t, `{"title":"The plan","dialect":"waves","warnings":[],"tasks":[
		{"id":"1","title":"Make 1","deps":[],"wave":1,"files":[],"gates":[],"done":false,"approval":false}]}`, u.turnlog(0, "plan", "check", u.plan("1"), "--json"))
}

func TestCtrlCDetachesAndNoEscapeReachesTheTerminal(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await go; printf 'evil\033]0;title\007\033[2J' >&2; exit 1`)
	var output bytes.Buffer
	run := u.command(t.Context(), binary, "run", u.plan("1"), "--retries", "0")
	pipe, err := run.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, run.Start())
	progress := bufio.NewReader(pipe)
	for line := ""; !strings.Contains(line, "under way"); {
		line, err = progress.ReadString('\n')
		require.NoError(t, err)
	}
	require.NoError(t, run.Process.Signal(os.Interrupt))
	_, err = output.ReadFrom(progress)
	require.NoError(t, err)
	require.Error(t, run.Wait())
	assert.Contains(t, output.String(), "Detached")

	u.signal("go")
	shown := u.turnlog(1, "wait", "r1") + u.turnlog(0, "task", "show", "r1.1") + u.turnlog(0, "log", "show")
	assert.Contains(t, shown, "evil")
	assert.NotContains(t, shown, "\033")
	assert.Contains(t, u.turnlog(0, "__complete", "steer", ""), "r1.1\tMake 1")
}
