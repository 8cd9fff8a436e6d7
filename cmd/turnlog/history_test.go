package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/home"
)

func (u *user) blame(args ...string) client.Blame {
	u.Helper()
	return asJSON[client.Blame](u, 0, append([]string{"blame"}, args...)...)
}

// writers says of each of a file's first lines who wrote it: a turn, or else the task and the source.
func (u *user) writers(file string, lines int, args ...string) (all []string) {
	u.Helper()
	for line := 1; line <= lines; line++ {
		blame := u.blame(append([]string{fmt.Sprint(file, ":", line)}, args...)...)
		if blame.Turn == "" {
			blame.Turn = strings.TrimSpace(blame.Task + " " + blame.WrittenBy)
		}
		all = append(all, blame.Text+" by "+blame.Turn)
	}
	return all
}

func TestBlameLeadsFromALineToTheTurnThatWroteIt(t *testing.T) {
	u := newUser(t)
	u.agent("a", "claude-json", `echo '{"type":"system","subtype":"init","session_id":"s","model":"model-'$TURNLOG_ATTEMPT'"}'
case $turn in
1.1) printf 'first\nkept\nkept as well\ndraft\n' >draft; await go ;;
1.2) mkdir src; { echo added; sed s/draft/final/ draft; } >'src/é "x":y'; rm draft ;;
esac
echo '{"type":"result","subtype":"success","result":"Done"}'`)
	u.start(u.plan("1"), "--gate", "echo checked", "--approve")
	u.note("1.1")
	u.turnlog(0, "steer", "r1.1", "finish the draft")
	u.signal("go")
	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	run := u.run(0, "wait", "r1")
	u.turnlog(0, "steer", "r1.1", "too late")

	const file = `src/é "x":y`
	u.awaitCleanUp(1)
	objects := u.git("count-objects")
	want := []string{"added by r1.1@2", "first by r1.1@1", "kept by r1.1@1", "kept as well by r1.1@1", "final by r1.1@2"}
	assert.Equal(t, want, u.writers(file, 5, "--rev", run.Branch))
	assert.Equal(t, objects, u.git("count-objects"), "the repository is only read")
	assert.Contains(t, u.turnlog(0, "blame", file+":1"), "from the branch turnlog/r1")

	u.turnlog(0, "merge", "r1")
	first, last := u.blame(file+":2"), u.blame(u.path(file)+":5:12")
	assert.Equal(t, []any{"model-1", u.note("1.1"), 0}, []any{first.Model, first.Prompt, len(first.Steers)})
	assert.Equal(t, []any{"r1.1", "Make 1", "a", "model-2", u.note("1.2"), home.Owner(), run.Tasks[0].Commit},
		[]any{last.Task, last.Title, last.Agent, last.Model, last.Prompt, last.Approver, last.Commit.ID})
	require.Len(t, last.Steers, 1)
	assert.Equal(t, "finish the draft", last.Steers[0].Text)
	assert.Equal(t, []client.GateResult{{Command: "echo checked", ExitCode: new(0), Output: "checked\n"}}, last.Gates)
	assert.Regexp(t, `(?s)Turn +r1.1@2.*Steer s-1.*Gate +passed: echo checked.*Approver.*Prompt:`, u.turnlog(0, "blame", file+":5"))

	u.git("mv", file, "moved")
	u.commit("moved", "mine\n"+u.read("moved"))
	u.write("moved", "unsaved\n"+u.read("moved"))
	assert.Equal(t, []string{"unsaved by unknown", "mine by unknown", want[0], want[1]}, u.writers("moved", 4))
	assert.Contains(t, u.turnlog(0, "blame", "moved:1"), "not committed yet")
	assert.Contains(t, u.turnlog(0, "blame", "moved:2"), "no task landed it")
}

func TestBlameFollowsALineThroughAConflictAHookAndASquash(t *testing.T) {
	u := newUser(t)
	u.commit("list", "top\n")
	u.write(".git/hooks/pre-commit", `#!/bin/sh
if grep -q '^  ' list; then { sed 's/^ *//' list; echo stamp; } >new; mv new list; git add list; fi`)
	u.agent("a", "text", `case $turn in
1.1) await 2.1; echo one >>list ;;
2.1) echo '  two' >>list; await go ;;
2.2) { grep -v '^[<=>]' list; echo three; } >new; mv new list ;;
esac`)
	u.start(u.plan("1", "2"))
	u.awaitState("r1.1", "COMMITTED")
	u.signal("go")
	u.run(0, "wait", "r1")

	want := []string{"top by unknown", "one by r1.1@1", "two by r1.2@1", "three by r1.2@2", "stamp by r1.2 hook"}
	assert.Equal(t, want, u.writers("list", 5, "--rev", "turnlog/r1"))

	clone := filepath.Join(u.notes, "clone")
	u.git("clone", "--no-local", "--config=user.name=Test", "--config=user.email=test@example.com", ".", clone)
	u.git("-C", clone, "merge", "--squash", "origin/turnlog/r1")
	u.write(filepath.Join(clone, "list"), u.read(filepath.Join(clone, "list"))+"slipped in\n")
	u.git("-C", clone, "commit", "--all", "--no-edit")
	assert.Equal(t, append(want, "slipped in by unknown"), u.writers("list", 6, "--repo", clone))
}

func TestBlameTellsAPersonsLinesFromTheAgentsAlsoAfterASync(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo agent >>work; exit 1`)
	stopped := u.run(1, "run", u.plan("1"), "--retries", "0")
	u.write(filepath.Join(stopped.Tasks[0].Worktree, "work"), "agent\nperson\n")
	u.turnlog(0, "task", "accept", "r1.1")
	u.run(0, "wait", "r1")
	u.commit("other", "trunk has moved\n")
	u.turnlog(0, "sync", "r1")
	u.turnlog(0, "merge", "r1")

	assert.Equal(t, []string{"agent by r1.1@1", "person by r1.1 person"}, u.writers("work", 2))
	assert.Equal(t, home.Owner(), u.blame("work:2").Approver)
	assert.Equal(t, []string{"trunk has moved by unknown"}, u.writers("other", 1))
}

func TestBlameAndCheckoutSeeThroughAnUndo(t *testing.T) {
	u := newUser(t)
	u.commit("work", "old\n")
	u.agent("a", "text", `case $turn in
1.1) echo first >work ;;
1.2) echo second >work ;;
esac`)
	u.start(u.plan("1"), "--approve")
	u.turnlog(0, "answer", u.awaitDecision().ID, "no", "--comment", "again")
	u.note("1.2")
	u.awaitDecision()
	u.turnlog(0, "undo", "r1.1@2")
	made := asJSON[client.Checkout](u, 0, "checkout", "r1.1", filepath.Join(u.notes, "undone"))
	assert.Equal(t, "first\n", u.read(filepath.Join(made.Dir, "work")))
	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	u.run(0, "wait", "r1")
	assert.Equal(t, []string{"first by r1.1@1"}, u.writers("work", 1, "--rev", "turnlog/r1"))

	u.turnlog(0, "undo", "r1.1")
	u.run(0, "wait", "r1")
	assert.Equal(t, []string{"old by r1.undo-1 undo"}, u.writers("work", 1, "--rev", "turnlog/r1"))
}

func TestBlameSaysWhatItCannotKnow(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $TURNLOG_ATTEMPT >>turns`)
	u.run(0, "run", u.plan("1"), "--merge", "--gate", "test ! -e turns || grep -q 2 turns")
	u.awaitCleanUp(1)
	for _, ref := range strings.Fields(u.git("for-each-ref", "--format=%(refname)", "refs/turnlog")) {
		u.git("update-ref", "-d", ref)
	}
	u.git("prune")
	pruned := u.blame("turns:1")
	assert.Equal(t, []string{"r1.1", "", "a"}, []string{pruned.Task, pruned.Turn, pruned.Agent})
	assert.Contains(t, pruned.Note, "no longer in")
	assert.Contains(t, u.turnlog(1, "checkout", "r1.1", "--as-of", fmt.Sprint(u.events("dispatch.done")[0].Position)), "no longer in")

	u.commit("other", "line\n")
	u.git("commit", "--amend", "--message", "Other\n\nTurnlog-Task: r1.1\nTurnlog-Log: 0123456789abcdef")
	assert.Contains(t, u.turnlog(0, "blame", "other:1"), "another log")

	for _, place := range []string{"turns", "turns:0", "turns:x", ":1"} {
		assert.Contains(t, u.turnlog(2, "blame", place), "such as src/main.go:42")
	}
	assert.Contains(t, u.turnlog(1, "blame", "turns:3"), "has only 2 lines")
	assert.Contains(t, u.turnlog(1, "blame", "no/such:1"), "no such path")
	assert.Contains(t, u.turnlog(1, "blame", "turns:1", "--rev=--all"), "names no commit")
	assert.Contains(t, u.turnlog(1, "blame", filepath.Join(u.notes, "plan.md:1")), "not in a git repository")
	for _, file := range []string{"turns", u.path("a\x00b")} {
		assert.Equal(t, "400 invalid-request", u.http("GET", "/api/v1/blame?line=1&file="+url.QueryEscape(file), "").refusal())
	}
}

func TestCheckoutGivesATasksFilesAtAnyMoment(t *testing.T) {
	u := newUser(t)
	u.commit(".gitattributes", "work export-ignore\n")
	u.agent("a", "text", `echo $TURNLOG_ATTEMPT >work; chmod +x work; ln -sf work link; rm -f README.md`)
	u.run(0, "run", u.plan("1"), "--gate", "test ! -e work || grep -q 2 work")
	starts, ends := u.events("dispatch.start"), u.events("dispatch.done")
	checkout := func(name string, position int64) (client.Checkout, string) {
		made := asJSON[client.Checkout](u, 0, "checkout", "r1.1", filepath.Join(u.notes, "new", name), "--as-of", fmt.Sprint(position))
		return made, u.read(filepath.Join(made.Dir, "README.md")) + u.read(filepath.Join(made.Dir, "link"))
	}

	during, files := checkout("during", ends[0].Position-1)
	assert.Equal(t, []any{"hello\n", "r1.1@1", starts[0].Position}, []any{files, during.Running, during.Position})
	after, files := checkout("after", ends[0].Position)
	assert.Equal(t, []any{"1\n", "", ends[0].Position}, []any{files, after.Running, after.Position})
	info, err := os.Stat(filepath.Join(after.Dir, "work"))
	require.NoError(t, err)
	assert.NotZero(t, info.Mode()&0o100, "it is executable")
	assert.Empty(t, u.git("status", "--porcelain"))

	assert.Equal(t, "2\n", u.read(filepath.Join(strings.TrimSpace(u.try("checkout", "r1.1").stdout), "work")))
	assert.Contains(t, u.turnlog(1, "checkout", "r1.1", after.Dir), "exists already")
	assert.Equal(t, "1\n", u.read(filepath.Join(after.Dir, "work")))
	assert.Contains(t, u.turnlog(1, "checkout", "r1.1", "early", "--as-of", "2"), "no worktree")
	assert.Contains(t, u.turnlog(1, "checkout", "r1.9", "early"), "no task")
	assert.Contains(t, u.turnlog(2, "checkout", "r1.1", "--as-of", "soon"), "a position in the log")
	assert.NoDirExists(t, u.path("early"))
}

func TestReplayPrintsWhatFollowingTheRunDid(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	followed := u.try("run", u.plan("1", "2 1"), "--gate", "true")
	replayed := u.turnlog(0, "replay", "r1")
	story, status, _ := strings.Cut(replayed, "\n\n")
	assert.Contains(t, story, "2 → COMMITTED")
	assert.Contains(t, followed.stderr, story)
	assert.Equal(t, followed.stdout, status)

	turns := u.events("dispatch.start")
	part := u.try("replay", "r1", "--json", "--since", fmt.Sprint(turns[0].Position), "--until", fmt.Sprint(turns[1].Position))
	assert.Regexp(t, `(?s)^\S+  1 implement turn 1\n.*2 implement turn 1\n$`, part.stderr)
	assert.Contains(t, part.stdout, `"state": "WORKING"`)
	assert.Contains(t, u.turnlog(1, "replay", "r9"), "no run")

	// Time passes between a turn's start and its end, so there is at least one frame.
	screen := u.inTerminal("replay", "r1", "--since", fmt.Sprint(turns[1].Position), "--speed", "1000")
	screen.sees("DONE, 2 of 2 tasks landed")
	require.NoError(t, screen.process.Wait())
	left, printed := screen.look()
	assert.Regexp(t, `WORKING.*implement turn 1\s+RUNNING, 1 of 2 tasks landed · .*position \d+`, printed)
	assert.NotContains(t, left, "WORKING", "the last frame is erased")
}
