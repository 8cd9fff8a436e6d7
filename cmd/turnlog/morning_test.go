package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

// inShell runs a script in the first task's worktree, as a person would.
func (u *user) inShell(script string) {
	u.Helper()
	shell := u.command(u.Context(), binary, "task", "shell", "r1.1")
	shell.Stdin = strings.NewReader(script)
	output, err := shell.CombinedOutput()
	require.NoError(u, err, string(output))
}

func TestAPersonMendsOneTaskAndSkipsAnother(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `if [ $TURNLOG_TASK = 3 ]; then `+writeOwnFile+`; else echo $TURNLOG_TASK >wrong.$TURNLOG_TASK; fi`)
	u.run(1, "run", u.plan("1", "2", "3 1 2"), "--gate", hasOwnFile, "--retries", "0")
	assert.Contains(t, u.turnlog(1, "task", "shell", "r1.3"), "no worktree")

	assert.Equal(t, "1 QUARANTINED 1", states(u.run(1, "task", "accept", "r1.1"))[0], "a failed gate goes back to the person")
	u.inShell("mv wrong.1 $TURNLOG_TASK.txt && git add -A && git commit -qm mine")
	assert.Equal(t, "1 COMMITTED 1", states(u.run(0, "task", "accept", "r1.1"))[0])
	assert.Contains(t, u.turnlog(1, "task", "skip", "r1.1"), "already COMMITTED")

	u.git("checkout", "-q", "turnlog/r1")
	u.commit("by-hand.txt", "mine\n")
	u.turnlog(0, "task", "skip", "r1.2")
	u.try("wait", "r1")
	run := u.run(0, "status")
	assert.Equal(t, []string{"1 COMMITTED 1", "2 SKIPPED 1", "3 COMMITTED 1"}, states(run))
	assert.Equal(t, []string{"1.txt", "3.txt", "README.md", "by-hand.txt"}, u.files("HEAD"))
	assert.Equal(t, "3\n", u.read("3.txt"), "the checkout of the branch follows")
	assert.Empty(t, u.git("status", "--porcelain"))
	assert.Equal(t, "2\n", u.read(filepath.Join(run.Tasks[1].Worktree, "wrong.2")))
}

func TestAcceptingATaskOfAKilledRunStartsNoAgent(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile+`; echo >"$NOTES/wrote"; sleep 600`)
	u.start(u.plan("1", "2 1"))
	u.note("wrote")
	assert.Contains(t, u.turnlog(1, "task", "accept", "r1.1"), "is at work")
	u.turnlog(0, "kill", "r1")
	run := u.run(0, "task", "accept", "r1.1")
	assert.Equal(t, "PAUSED [1 COMMITTED 1 2 BLOCKED 0]", fmt.Sprint(run.State, " ", states(run)))
}

func TestEditsMadeWhileAnApprovalWaitsAreJudgedAndLand(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.start(u.plan("1"), "--approve")
	first := u.awaitDecision()
	u.inShell("echo mine >>1.txt")
	u.turnlog(0, "answer", first.ID, "yes")
	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	u.run(0, "wait", "r1")
	assert.Equal(t, "1\nmine", u.git("show", "turnlog/r1:1.txt"))
}

func TestAChangedPlanReachesTheTasksThatHaveNotLanded(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `[ $TURNLOG_TASK != 2 ] || grep -q "Better words" "$NOTES/$turn"; `+writeOwnFile)
	plan := u.plan("1", "2 1", "3 2", "4 2")
	u.run(1, "run", plan, "--retries", "0")
	assert.Empty(t, asJSON[client.PlanDifference](u, 0, "resume", "r1", "--plan", plan, "--dry-run").Changes)
	u.write(plan, strings.NewReplacer("text of 1", "late change", "The text of 2", "Better words").Replace(u.read(u.plan("1", "2 1", "3 2", "5 3"))))

	assert.Equal(t, []client.TaskChange{
		{Key: "1", Title: "Make 1", Effect: "ignored", Parts: []string{"text"}},
		{Key: "2", Title: "Make 2", Effect: "changed", Parts: []string{"text"}},
		{Key: "5", Title: "Make 5", Effect: "added", Parts: []string{}},
		{Key: "4", Title: "Make 4", Effect: "removed", Parts: []string{}},
	}, asJSON[client.PlanDifference](u, 0, "resume", "r1", "--plan", plan, "--dry-run").Changes)
	assert.Empty(t, u.events("run.replanned"))
	assert.Contains(t, u.turnlog(0, "run", plan, "--dry-run"), "unfinished run: r1")

	u.turnlog(2, "run", plan, "--continue", "--gate", "false")
	run := u.run(0, "run", plan, "--continue")
	assert.Equal(t, []string{"1 COMMITTED 1", "2 COMMITTED 2", "3 COMMITTED 1", "4 SKIPPED 0", "5 COMMITTED 1"}, states(run))
	assert.Contains(t, u.turnlog(1, "run", plan, "--continue"), "no unfinished run")

	u.turnlog(0, "resume", "r1", "--plan", u.plan("1", "2 1", "3 2", "4 2", "5 3"))
	assert.Equal(t, "4 COMMITTED 1", states(u.run(0, "wait", "r1"))[3])
}

func TestAChangedChecklistKeepsItsPhasesAndTheirWork(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $turn >$turn.txt; [ $turn != 2.1.1 ]`)
	u.write("tasks.md", checklist)
	u.run(1, "run", "tasks.md", "--retries", "0")
	u.write("tasks.md", strings.NewReplacer("[ ] 1.", "[x] 1.", "pass\n", "pass\n- [ ] 1.3 Tune it\n", "[ ] 2.1", "[ ] 2.0 Outline it\n- [x] 2.1").Replace(checklist))
	u.turnlog(0, "resume", "r1", "--plan", "tasks.md")
	assert.Equal(t, []string{"1.1 COMMITTED 1", "1.2 COMMITTED 0", "2.1 COMMITTED 2", "2.2 COMMITTED 0", "1.3 COMMITTED 1", "2.0 COMMITTED 0"}, states(u.run(0, "wait", "r1")))
	assert.Contains(t, u.files("turnlog/r1"), "2.1.1.txt")
	assert.Contains(t, u.note("2.1.2"), "Outline it")
}

func TestARetriedTaskSeesWhatWasMendedOnTheBranch(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.run(1, "run", u.plan("1", "2"), "--retries", "0", "--gate", "test -e helper", "--allow-red-base")
	u.turnlog(0, "task", "skip", "r1.2")
	u.git("checkout", "-q", "turnlog/r1")
	u.commit("helper", "")
	u.run(0, "task", "accept", "r1.1")
	u.turnlog(0, "steer", "r1.2", "--restart")
	assert.Equal(t, []string{"1 COMMITTED 1", "2 COMMITTED 2"}, states(u.run(0, "wait", "r1")))
}

func TestEditsMadeWhileAnAgentIsBlockedReachItsNextTurn(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile+`; test -e key || tool report_outcome '{"outcome":"blocked","note":"No key."}'`)
	u.start(u.plan("1"), "--gate", hasOwnFile)
	u.until("the task to wait", func() bool { return u.task("r1.1").Reason == "decision" })
	u.inShell("echo mine >key")
	u.turnlog(0, "answer", "r1.1@d1", "go on")
	u.run(0, "wait", "r1")
	assert.Contains(t, u.files("turnlog/r1"), "key")
}

func TestEditsMadeDuringTheGatesAreNamedAndCanBeBroughtBack(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.start(u.plan("1"), "--retries", "0", "--allow-red-base", "--gate", `echo >"$NOTES/gating"; until [ -e "$NOTES/go" ]; do sleep 0.05; done; false`)
	u.note("gating")
	u.inShell("echo mine >>1.txt")
	u.signal("go")
	stopped := u.run(1, "wait", "r1").Tasks[0]
	u.inShell(strings.Split(stopped.Warnings[0], "`")[1])
	assert.Equal(t, "1\nmine\n", u.read(filepath.Join(stopped.Worktree, "1.txt")))
}

func TestSyncMergesAMovedBaseAndGatesAgain(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `if [ $TURNLOG_TASK = 1 ]; then echo theirs >README.md; else echo both >README.md; rm -f red; fi`)
	u.run(0, "run", u.plan("1"), "--gate", "test ! -e red")
	assert.Contains(t, u.turnlog(0, "sync", "r1"), "up to date")

	u.commit("other.txt", "other\n")
	assert.Equal(t, "sync-1 COMMITTED 0", states(u.run(0, "sync", "r1"))[1])
	assert.Equal(t, u.git("rev-parse", "trunk"), u.git("rev-parse", "turnlog/r1^2"))
	assert.NotContains(t, u.turnlog(0, "diff", "r1"), "other.txt")
	assert.Contains(t, u.turnlog(1, "undo", "r1.sync-1"), "your own commits")

	u.commit("red", "red\n")
	assert.Equal(t, "sync-2 COMMITTED 1", states(u.run(0, "sync", "r1"))[2])
	u.commit("README.md", "mine\n")
	u.turnlog(0, "sync", "r1")
	assert.Contains(t, u.note("sync-3.1"), "merge conflict")
	assert.Contains(t, u.turnlog(0, "diff", "r1"), "-mine\n+both\n")
}

func TestAReportBecomesAPullRequest(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `[ $TURNLOG_TASK != 2 ]; `+writeOwnFile+`
tool report_outcome '{"outcome":"done","note":"Ask @someone <img src=x>","manualSteps":["Rotate the key"]}'`)
	u.write("plan.md", "# Export\n\n### Task 1: One\n\n**Manual verification:**\n\n- [ ] Open the file in Excel\n\n### Task 2: Two\n\nMore.\n")
	u.run(1, "run", "plan.md", "--gate", hasOwnFile, "--retries", "0")

	report := u.turnlog(0, "report", "r1")
	for _, part := range []string{
		"# Export\n\n1 of 2 tasks landed", "- 1, One (" + u.git("rev-parse", "--short=8", "turnlog/r1") + ")", "passed before every landing",
		"## Unfinished\n\n- 2, Two: quarantined", "- [ ] 1: Open the file in Excel\n- [ ] 1: Rotate the key", "Cost: unknown", `\<img`,
	} {
		assert.Contains(t, report, part)
	}
	assert.NotContains(t, report, "@someone")

	u.write(filepath.Join(u.notes, "bin", "gh"), "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$NOTES/arguments\"; cat >\"$NOTES/body\"; echo https://example.com/o/r/pull/7\n")
	u.env = append(u.env, "PATH="+filepath.Join(u.notes, "bin")+":"+os.Getenv("PATH"))
	assert.Contains(t, u.turnlog(1, "pr", "r1"), "no remote")
	remote := filepath.Join(u.notes, "remote.git")
	u.git("init", "--bare", remote)
	u.git("remote", "add", "origin", remote)
	assert.Equal(t, "https://example.com/o/r/pull/7\n", u.turnlog(0, "pr", "r1"))
	assert.Equal(t, u.git("rev-parse", "turnlog/r1"), u.git("-C", remote, "rev-parse", "turnlog/r1"))
	assert.Equal(t, "pr\ncreate\n--head=turnlog/r1\n--base=trunk\n--title=Export\n--body-file=-\n--draft\n", u.note("arguments"))
	assert.Equal(t, report, u.note("body"))

	u.git("push", "origin", "trunk")
	u.commit("private.txt", "not pushed\n")
	assert.NotContains(t, u.turnlog(0, "pr", "r1"), "warning", "the run does not have that commit")
	u.turnlog(0, "task", "skip", "r1.2")
	u.commit("sync-1.txt", "for the gate\n")
	u.turnlog(0, "sync", "r1")
	assert.Contains(t, u.try("pr", "r1").stderr, "warning: the pull request also holds 2 commits")

	u.git("branch", "-D", "turnlog/r1")
	assert.Contains(t, u.turnlog(1, "pr", "r1"), "`git branch turnlog/r1 COMMIT` brings it back")
}
