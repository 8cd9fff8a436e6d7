package main

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A steer, a failed gate and a question each cost their task a second turn.
var demoStates = []string{"1 COMMITTED 2", "2 COMMITTED 2", "3 COMMITTED 2", "4 COMMITTED 1", "5 COMMITTED 1", "undo-1 COMMITTED 0"}

func TestTheDemoRunsOnAPrivateDatabaseThatStopEnds(t *testing.T) {
	t.Parallel()
	u := newUserOf(t, "")
	var first sync.WaitGroup
	for range 3 { // Commands that race to start the server share one.
		first.Go(func() { assert.Zero(t, u.try("runs").code) })
	}
	first.Wait()

	result := u.try("demo")
	require.Zero(t, result.code, result.stderr)
	assert.Contains(t, result.stderr, "The agent is scripted")
	assert.Contains(t, result.stderr, "$ turnlog answer r1.3@d1 last\n")
	assert.Contains(t, result.stderr, "$ turnlog steer r1.1 'No tokenizer. Just use wc.' --restart\n")
	assert.Contains(t, result.stderr, "\n-**THE REVOLUTIONARY")
	assert.Regexp(t, `(?s)\$ turnlog status r1 --as-of \d+\n.* 1 +WORKING .* 3 +BLOCKED +Find the longest word +waits for your answer`, result.stderr)
	assert.Contains(t, result.stdout, "turnlog open r1")

	run := u.run(0, "status")
	assert.Equal(t, demoStates, states(run))
	landed := func(args ...string) string { return u.git(append([]string{"-C", run.Repo}, args...)...) }
	assert.Contains(t, u.turnlog(0, "diff", "r1.1@1"), "+++ b/lib/tokenizer.sh")
	assert.Equal(t, "lines.sh\nlongest.sh\nwords.sh", landed("ls-tree", "--name-only", run.Branch+":lib"), "the steer took the tokenizer out")
	assert.Contains(t, landed("show", run.Branch+":lib/words.sh"), "wc -w")
	assert.Contains(t, landed("show", run.Branch+":lib/longest.sh"), ">=", "the answer made the last word win")
	assert.Equal(t, landed("show", "main:README.md")+"\n\nUsage: `bash tally.sh <FILE`", landed("show", run.Branch+":README.md"), "the undo kept the later edit")
	assert.Contains(t, u.turnlog(0, "blame", "lib/words.sh:1", "--repo", run.Repo), "Just use wc.")

	assert.Equal(t, map[string]bool{"1 features only": true, "1 with a fix": false, "2 features only": true, "2 with a fix": true}, u.demoVerdicts())

	assert.NotContains(t, u.try("run", u.plan("1"), "--dry-run").stdout, "scripted-demo", "it is never the default")

	workbench := desk{u, 1}
	workbench.awaitIdle()
	require.NoError(t, u.api().RemoveAgent(t.Context(), "scripted-demo"))
	workbench.turn("One more step, although the agent's definition is gone.")
	assert.Equal(t, []string{"workflow/Greeter ai*", "action-type/greet ai*"}, workbench.drafts())
	assert.Equal(t, []string{"Start", "End", "Greet", "Pause 1"}, workbench.nodes())
	assert.NotContains(t, workbench.call("POST", "/validate", "").body, "severity")

	again := u.run(0, "demo")
	assert.NotEqual(t, run.Repo, again.Repo)
	assert.Equal(t, demoStates, states(again))

	announcement, err := os.Stat(filepath.Join(u.home, "server.json"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), announcement.Mode())
	postmaster := u.postmaster()
	u.turnlog(0, "stop")
	u.until("the database to end", func() bool { return !alive(postmaster) })
	assert.Equal(t, "DONE", u.run(0, "status", "r1").State)
}
