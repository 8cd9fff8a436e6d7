package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func TestGCFreesWhatHasLandedAndNothingElse(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `seq 2000; `+writeOwnFile+`
case $turn in
A.1) echo draft >draft.txt; tool write_document "{\"body\":\"$(seq -s ' ' 2000)\"}"; exit 1 ;;
A.2) rm draft.txt ;;
B.*) exit 1 ;;
X.1) await never ;;
esac`)
	u.run(1, "run", u.plan("A", "B"), "--retries", "1")
	u.start(u.plan("W", "X"))
	u.awaitState("r2.W", "COMMITTED")
	u.note("X.1")
	refs := func(task string) string { return u.git("for-each-ref", "refs/turnlog/*/"+task+"/*") }
	unlanded, draft := refs("r1.B"), u.git("rev-parse", "--glob=refs/turnlog/*/r1.A/1-afte[r]")
	u.git("cat-file", "-e", draft)

	assert.Contains(t, u.turnlog(0, "gc", "--yes"), "No run of that age")
	assert.Contains(t, u.turnlog(0, "gc", "--older-than", "0s"), "Nothing was removed")
	preview := asJSON[client.Garbage](u, 0, "gc", "--older-than", "0s", "--dry-run")
	assert.NotEmpty(t, refs("r1.A"))
	assert.Empty(t, u.events("run.collected", "log.purged"))

	freed := asJSON[client.Garbage](u, 0, "gc", "--older-than", "0s", "--yes")
	preview.DryRun = false
	assert.Equal(t, preview, freed)
	require.Len(t, freed.Runs, 1)
	assert.Equal(t, 2, freed.Runs[0].AgentLogs)
	assert.Equal(t, []client.KeptGarbage{{What: "all of r1.B", Why: "it has not landed"}}, freed.Kept)
	assert.Empty(t, refs("r1.A"))
	assert.NotEmpty(t, refs("r2.W"), "its run has not ended")
	assert.Equal(t, unlanded, refs("r1.B"))
	worktrees, err := filepath.Glob(filepath.Join(u.home, "worktrees", "*", "r1.B", "B.txt"))
	require.NoError(t, err)
	assert.Len(t, worktrees, 1)
	logs, err := filepath.Glob(filepath.Join(u.home, "agent-logs", "*", "r1", "*"))
	require.NoError(t, err)
	assert.Len(t, logs, 2, "B's stay")
	for path, want := range map[string]string{"r1.A/transcript": "[purged]", "r1.B/transcript": "2000", "r1.A/documents/output": "2000", "r1.A/prompt": "The text of A"} {
		assert.Contains(t, u.http("GET", "/api/v1/tasks/"+path, "").body, want, path)
	}
	u.turnlog(0, "log", "verify", "--repo", ".")
	assert.Empty(t, asJSON[client.Garbage](u, 0, "gc", "--older-than", "0s", "--yes").Runs)
	assert.Len(t, u.events("run.collected"), 1)

	u.git("gc", "--quiet", "--prune=now")
	assert.NotZero(t, u.exec("git", "cat-file", "-e", draft).code)
	assert.Equal(t, "410 snapshot-missing", u.http("POST", "/api/v1/turns/r1.A@1/undo", "").refusal())
	assert.Contains(t, u.turnlog(0, "diff", "r1.A"), "A.txt", "what landed can still be read")
}
