package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func TestPlansAreListedWithTheirLatestRun(t *testing.T) {
	u := newUser(t)
	u.agent("mine", "text", `case $TURNLOG_TASK in
ASK) tool request_confirmation '{"prompt": "Drop the table?"}' ;;
BAD) exit 3 ;;
*) `+writeOwnFile+` ;;
esac`)
	for name, task := range map[string]string{"asks": "ASK", "fails": "BAD", "lands": "A", "old/waits": "A"} {
		u.write("docs/plans/"+name+".jsonl", `{"id": "`+task+`", "title": "Do it"}`+"\n")
	}
	u.write("docs/plans/notes.md", "Nothing to do here.\n")
	u.write("docs/plans/ticked.md", "\ufeff# Ticked\r\n\r\n- [x] One\r\n- [x] Two\r\n")
	u.write("docs/plans/picture.png", "")
	require.NoError(t, syscall.Mkfifo(u.path("docs/plans/pipe.md"), 0o600))
	u.write("waits.jsonl", u.read("docs/plans/old/waits.jsonl"))

	u.run(0, "run", "waits.jsonl") // Another file of the same name.
	u.run(1, "run", u.path("docs/plans/fails.jsonl"), "--retries", "0")
	require.Zero(t, u.exec("sh", "-c", `cd docs && "$0" run plans/lands.jsonl`, binary).code)
	u.start("docs/plans/asks.jsonl")
	u.awaitDecision()

	plans, err := u.api().Plans(t.Context(), u.path("docs"))
	require.NoError(t, err)
	var listed []string
	for _, plan := range plans {
		listed = append(listed, fmt.Sprint(plan.Path, " ", plan.State, " ", plan.Ticked, "/", plan.Total))
	}
	require.Equal(t, []string{
		"docs/plans/asks.jsonl RUNNING 0/1", "docs/plans/fails.jsonl STALLED 0/1", "docs/plans/lands.jsonl DONE 0/1",
		"docs/plans/notes.md INVALID 0/0", "docs/plans/old/waits.jsonl READY 0/1", "docs/plans/ticked.md DONE 2/2",
	}, listed)
	assert.Equal(t, "Drop the table?", plans[0].Decision.Prompt)
	assert.Equal(t, "r2.BAD", plans[1].Stopped.ID)
	assert.Equal(t, "r3", plans[2].Run.ID)
	assert.Regexp(t, `^notes\.md:\d+: `, plans[3].Problem)

	u.turnlog(0, "pause", "r4")
	u.write("docs/plans/ticked.md", "# Ticked\n\n- [x] One\n- [ ] Two\n")
	plans, err = u.api().Plans(t.Context(), "")
	require.NoError(t, err)
	assert.Equal(t, client.PlanReady, plans[5].State, "an edit shows, and so does every project")
	assert.Equal(t, u.events("run.paused")[0].Time, *plans[0].PausedAt)

	_, err = u.api().Plans(t.Context(), filepath.Dir(u.repo))
	refusal, _ := errors.AsType[*client.Error](err)
	require.NotNil(t, refusal)
	assert.Equal(t, "not-a-repository", refusal.Code)
}

func TestAPastedPlanIsTakenForNoFileAndNoOtherPlan(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", "exit 3")
	u.write("plan.md", "- [ ] Something else\n")
	u.turnlog(0, "inbox") // Starts the server.
	pasted := client.StartRun{PlanText: "- [ ] Pasted\n", RunOptions: client.RunOptions{Repo: u.repo, Retries: new(0)}}
	started, err := u.api().StartRun(t.Context(), pasted)
	require.NoError(t, err)
	assert.Empty(t, started.Plan)
	u.run(1, "wait", "r1")

	for _, other := range []client.StartRun{{PlanText: "- [ ] Another\n"}, {Plan: "plan.md"}} {
		other.Repo = u.repo
		preview, err := u.api().PreviewRun(t.Context(), other)
		require.NoError(t, err)
		assert.Nil(t, preview.Unfinished, other)
	}
	_, err = u.api().ReplanRun(t.Context(), "r1", client.ReplanRun{})
	assert.ErrorContains(t, err, "give the plan's file")
	difference, err := u.api().ReplanRun(t.Context(), "r1", client.ReplanRun{PlanText: "- [ ] Pasted\n- [ ] More\n"})
	require.NoError(t, err)
	assert.Len(t, difference.Changes, 1)
}
