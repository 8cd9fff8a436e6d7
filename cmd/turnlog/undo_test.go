package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/adapters/client"
)

func (u *user) undo(code int, args ...string) client.UndoResult {
	u.Helper()
	return asJSON[client.UndoResult](u, code, append([]string{"undo"}, args...)...)
}

func TestUndoTakesBackOneTurnAndKeepsLaterEdits(t *testing.T) {
	u := newUser(t)
	u.commitAll(map[string]string{"long": "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "clash": "old\n", ".gitignore": ".env\n", ".env": "KEY=1\n", "turnlog.toml": "copy = ['.env']"})
	u.agent("a", "text", `case $TURNLOG_ATTEMPT in
1) sed -i.old s/1/agent/ long; rm long.old README.md; echo agent >clash; echo new >new;;
2) echo second >second;; esac; test $TURNLOG_ATTEMPT = 3`)
	root := u.run(1, "run", u.plan("1"), "--retries", "1").Tasks[0].Worktree
	u.inShell("sed -i.old s/9/mine/ long; rm long.old; echo mine >clash")
	files := func() string { return u.exec("sh", "-c", `cd "$0" && ls && cat long clash | xargs`, root).stdout }
	before := files()

	want := client.UndoResult{
		ID: "r1.1@u1", Target: "r1.1@1", Restored: []string{"README.md", "long"}, Removed: []string{"new"}, Dependants: []string{},
		Skipped: []client.SkippedFile{{Path: "clash", Reason: "a later edit overlaps the change"}}, DryRun: true,
	}
	assert.Equal(t, want, u.undo(0, "r1.1@1", "--dry-run"))
	assert.Equal(t, before, files())
	want.DryRun = false
	assert.Equal(t, want, u.undo(0, "r1.1@1"))
	const undone = "README.md\nclash\nlong\nsecond\nturnlog.toml\n1 2 3 4 5 6 7 8 mine mine\n"
	assert.Equal(t, undone, files())
	assert.Equal(t, "r1.1@u1", u.task("r1.1").Turns[0].UndoneBy)
	assert.Equal(t, "QUARANTINED", u.task("r1.1").State)

	assert.True(t, u.undo(0, "r1.1@1").Repeat)
	assert.Len(t, u.events("turn.undone"), 1)
	u.undo(0, "r1.1@u1")
	assert.Equal(t, before, files())
	assert.Empty(t, u.task("r1.1").Turns[0].UndoneBy)
	assert.Equal(t, "r1.1@u3", u.undo(0, "r1.1@1").ID)
	assert.Contains(t, u.turnlog(0, "diff", "r1.1@1"), "+new")
	assert.NotContains(t, u.turnlog(0, "diff", "r1.1"), "+new")
	assert.Equal(t, []string{"second"}, u.undo(0, "r1.1").Removed)
	assert.True(t, u.undo(0, "r1.1").Repeat)
	assert.Contains(t, u.turnlog(1, "undo", "r1.1@9"), "no turn")

	u.turnlog(0, "steer", "r1.1", "--restart")
	u.run(0, "wait", "r1")
	assert.Contains(t, u.note("1.3"), "r1.1@u3 undid your turn 1. Restored: README.md, long. Removed: new.")
	assert.Equal(t, "clash\nlong", u.git("diff", "--name-only", "trunk", "turnlog/r1"))
}

func TestUndoIsRefusedDuringATurnAndLapsesAnApproval(t *testing.T) {
	u := newUser(t)
	u.commitAll(map[string]string{".gitignore": ".env\n"})
	u.agent("a", "text", `if [ $turn = 1.1 ]; then echo KEY=1 >.env; echo one >one; else await go; rm .gitignore; fi`)
	u.start(u.plan("1"), "--approve")
	u.turnlog(0, "answer", u.awaitDecision().ID, "--feedback", "more")
	u.note("1.2")
	assert.Equal(t, "409 turn-running", u.http("POST", "/api/v1/turns/r1.1@1/undo", "").refusal())
	u.signal("go")
	stale := u.awaitDecision()

	undone := u.undo(0, "r1.1@2")
	assert.Equal(t, ".env", undone.Skipped[0].Path)
	assert.Equal(t, "KEY=1\n", u.read(filepath.Join(u.task("r1.1").Worktree, ".env")), "a file that a turn only un-ignored stays")
	assert.Contains(t, u.turnlog(1, "answer", stale.ID, "yes"), "withdrawn")
	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	u.run(0, "wait", "r1")
	assert.Equal(t, []string{".gitignore", "README.md", "one"}, u.files("turnlog/r1"))
}

func TestUndoOfLandedWorkGoesThroughTheQueue(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $turn >$turn.txt; test $turn != 1.1`)
	u.run(0, "run", u.plan("1", "2 1", "3 2", "4"), "--gate", "test ! -e 3.1.txt -o -e 2.1.txt")
	tip := u.git("rev-parse", "turnlog/r1")

	undone := u.undo(0, "r1.1@2")
	assert.Equal(t, [][]string{{"1.2.txt"}, {"r1.2", "r1.3"}}, [][]string{undone.Removed, undone.Dependants})
	assert.Equal(t, tip, u.git("rev-parse", "turnlog/r1~"))
	assert.Equal(t, []string{"1.1.txt"}, u.undo(0, "r1.1").Removed)
	assert.Equal(t, []string{"2.1.txt", "3.1.txt", "4.1.txt", "README.md"}, u.files("turnlog/r1"))
	assert.True(t, u.undo(0, "r1.1").Repeat)
	assert.Contains(t, u.turnlog(0, "report", "r1"), "undone by undo-2")

	u.undo(0, "r1.1@u2")
	u.undo(0, "r1.1@u1")
	assert.Empty(t, u.git("diff", tip, "turnlog/r1"))

	red := u.undo(1, "r1.2")
	assert.Equal(t, "QUARANTINED", u.task(red.Task).State, "an undo that breaks a gate does not land")
	assert.Empty(t, u.git("diff", tip, "turnlog/r1"))
	assert.Empty(t, u.task("r1.2").UndoneBy)
	u.turnlog(0, "task", "skip", red.Task)
	u.undo(0, "r1.3")
	assert.Equal(t, []string{"2.1.txt"}, u.undo(0, "r1.2").Removed, "one that was given up can be tried again")
	assert.Len(t, u.events("dispatch.start"), 5, "no undo has started an agent")

	for ref := range strings.Lines(u.git("for-each-ref", "--format=%(refname)", "refs/turnlog")) {
		u.git("update-ref", "-d", strings.TrimSpace(ref))
	}
	u.git("gc", "--quiet", "--prune=now")
	assert.Equal(t, "410 snapshot-missing", u.http("POST", "/api/v1/turns/r1.1@1/undo", "").refusal())
}

func TestAnUndoThatLeavesNothingWaitsForAPersonAndAPartialOneCanBeFinished(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $turn >>one; echo $turn >$turn`)
	u.start(u.plan("1"), "--approve")
	u.turnlog(0, "answer", u.awaitDecision().ID, "--feedback", "more")
	u.note("1.2")
	for _, step := range [][2]string{{"r1.1@1", "1.1"}, {"r1.1@2", "1.2"}, {"r1.1@1", "one"}} {
		u.until("the approval", func() bool { return u.task("r1.1").Reason == "decision" })
		assert.Equal(t, step[1:], u.undo(0, step[0]).Removed)
	}
	assert.Equal(t, []string{"1 QUARANTINED 2"}, states(u.run(1, "wait", "r1")))
}
