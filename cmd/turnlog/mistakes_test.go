package main

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func TestAWrongCallSaysWhatIsWrong(t *testing.T) {
	for call, want := range map[string]string{
		"wait":                     "RUN is missing; usage: turnlog wait RUN",
		"task document r1.1":       "NAME is missing",
		"kill ''":                  "RUN is empty",
		"wait r1 r2":               "too many arguments; usage",
		"steer r1.1 keep it short": "put a text of several words in quotes",
		"plan plan.md":             "`turnlog plan` has no command \"plan.md\", only: check",
		"task":                     "`turnlog task` needs a command: add, show, ",
		"run plan.md --agnet x":    "unknown flag: --agnet; did you mean --agent?",
	} {
		args, err := shellquote.Split(call)
		require.NoError(t, err)
		root := new(app).root()
		root.SetArgs(args)
		assert.ErrorContains(t, root.Execute(), want, call)
	}
}

func TestEveryExampleIsARightCall(t *testing.T) {
	for c := range commandsUnder(new(app).root()) {
		for line := range strings.Lines(c.Example) {
			_, call, found := strings.Cut(line, "turnlog ")
			require.True(t, found, line)
			words, err := shellquote.Split(call)
			require.NoError(t, err, line)
			called, args, err := new(app).root().Find(words)
			require.NoError(t, err, line)
			require.NoError(t, called.ParseFlags(args), line)
			assert.NoError(t, called.ValidateArgs(called.Flags().Args()), line)
		}
	}
}

func TestCtrlCAtAQuestionAnnouncesNoRun(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var said strings.Builder
	stop, err := (&app{stderr: &said}).announce(ctx, client.RunPreview{}, &client.RunOptions{}, false)
	assert.True(t, stop)
	require.ErrorIs(t, err, errShown)
	assert.Empty(t, said.String())
}

func TestMistakesLeadToTheNextStep(t *testing.T) {
	u := newUser(t)
	u.agent("idle", "text", "echo draft >draft.txt; exit 1")
	assert.Contains(t, u.turnlog(1, "run", "fix the typo"), "`turnlog task add TEXT`")
	assert.Contains(t, u.turnlog(0, "__complete", "run", "--agent", ""), "idle\n")
	assert.Regexp(t, `(?s)merge +into trunk, once every task has landed.*Make A \(needs approval\)`,
		u.turnlog(0, "run", u.plan("A", "B A"), "--merge", "--approve", "--dry-run"))

	u.run(1, "run", u.plan("A", "B A"), "--retries", "0")
	assert.Contains(t, u.turnlog(1, "task", "show", "r1.C"), "`turnlog status r1` lists")
	assert.Contains(t, u.turnlog(1, "kill", "r1.A"), "give r1 for the whole run")
	assert.Contains(t, u.turnlog(1, "status", "w1"), "turnlog workflow status w1")
	assert.Contains(t, u.turnlog(1, "inbox", "r2"), `there is no run "r2"`)
	assert.Equal(t, "r1.B has changed no file.\n", u.turnlog(0, "diff", "r1.B"))
	assert.Contains(t, u.turnlog(0, "steer", "r1.A", "try harder"), "no turn until `turnlog steer r1.A --restart`")
	unknown := u.http(http.MethodGet, "/api/v1/run", "")
	assert.Contains(t, unknown.body, "there is no route GET /api/v1/run;")

	require.NoError(t, os.RemoveAll(asJSON[client.TaskDetail](u, 0, "task", "show", "r1.A").Worktree))
	assert.Contains(t, u.turnlog(1, "task", "shell", "r1.A"), "is gone, but its files were saved")
	assert.Contains(t, u.turnlog(1, "task", "accept", "r1.A"), "its agent gets one more turn")
	assert.Equal(t, "draft\n", u.read(filepath.Join(asJSON[client.TaskDetail](u, 0, "task", "show", "r1.A").Worktree, "draft.txt")))

	assert.NotContains(t, u.turnlog(0, "status"), "elsewhere")
	repo := u.repo
	u.repo = u.notes
	assert.Contains(t, u.turnlog(0, "status"), "This folder has no runs. The latest elsewhere is in "+repo)
}
