package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/adapters/client"
)

func TestADryRunSaysWhatWouldBeDoneAndMakesNothing(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.git("branch", "release")
	u.commit("Makefile", "test:\n\ttrue\n")
	u.write("plan.md", "# Plan\n\n### Task 1: One\n\nRun: `go test ./one`\nExpected: FAIL\n\nRun: `npm run lint`\n\n### Task 2: Two\n\n**Acceptance**\n\nRun: `test -e 2.txt`\n")

	preview := asJSON[client.RunPreview](u, 0, "run", "plan.md", "--dry-run", "--base", "release", "--branch", "my/work", "--model", "big")
	assert.Equal(t, [4]string{u.git("rev-parse", "release"), "my/work", "release", "big"}, [4]string{preview.Base, preview.Branch, preview.Into, preview.Agent.Model})
	assert.Equal(t, [][]string{{}, {"test -e 2.txt"}}, [][]string{preview.Tasks[0].Gates, preview.Tasks[1].Gates})
	assert.Equal(t, []string{"make test", "npm run lint"}, preview.SuggestedGates)
	assert.Regexp(t, `(?s)permissions +unattended.*none: unverified.*--gate 'make test'`, u.turnlog(0, "run", "plan.md", "--dry-run"))
	assert.Regexp(t, `budget +\$2.00\n +task budget +500 tokens\n`, u.turnlog(0, "run", "plan.md", "--dry-run", "--max-cost", "2", "--task-max-tokens", "500"))
	assert.Len(t, u.events(), 1)
	for flag, cause := range map[string]string{"--branch=release": "is taken", "--branch=a..b": "no branch named", "--base=--all": "names no commit"} {
		assert.Contains(t, u.turnlog(1, "run", "plan.md", flag), cause)
	}

	run := u.run(0, "run", "plan.md", "--base", "release", "--branch", "my/work")
	assert.Equal(t, []string{"1.txt", "2.txt", "README.md"}, u.files("my/work"))
	assert.Equal(t, [3]any{true, false, 1}, [3]any{run.Tasks[0].Unverified, run.Tasks[1].Unverified, run.Unverified})
	assert.Contains(t, u.git("log", "-1", "my/work~"), "Turnlog-Unverified")
	for _, call := range []string{"status", "task show r1.1", "report r1", "runs"} {
		assert.Contains(t, strings.ToLower(u.turnlog(0, strings.Fields(call)...)), "unverified", call)
	}
}

func TestARedBaseStartsNoAgent(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	said := u.turnlog(1, "run", u.plan("1"), "--gate", "test -e 1.txt || { echo red $((6 * 7)); false; }")
	assert.Contains(t, said, "red 42")
	assert.Contains(t, said, "--allow-red-base")
	assert.Empty(t, u.events("dispatch.start"))
	assert.NotContains(t, u.git("worktree", "list"), "\n")

	u.turnlog(0, "resume", "r1", "--allow-red-base")
	assert.Equal(t, []string{"1 COMMITTED 1"}, states(u.run(0, "wait", "r1")))
}

func TestKillEndsTheBaselineAndResumeTriesItAgain(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.start(u.plan("1"), "--gate", `test -e "$NOTES/pid" || { echo $$ >"$NOTES/pid"; sleep 600; }`)
	pid := u.note("pid")
	u.turnlog(0, "kill", "r1")
	assert.False(t, alive(pid))
	u.turnlog(0, "resume", "r1")
	u.run(0, "wait", "r1")
	assert.Len(t, u.events("baseline.start"), 2)
}

func TestSetUpRunsAgainWhenALandingChangesALockfile(t *testing.T) {
	u := newUser(t)
	u.commit("deps.lock", "old\n")
	u.commit("turnlog.toml", "setup = 'cp deps.lock installed'\ngates = ['cmp deps.lock installed']\n")
	u.agent("a", "text", `if [ $TURNLOG_TASK = 1 ]; then await 2.1; echo new >deps.lock; else await go; `+writeOwnFile+`; fi`)
	u.start(u.plan("1", "2"), "--retries", "0")
	u.awaitState("r1.1", "COMMITTED")
	u.signal("go")
	assert.Equal(t, []string{"1 COMMITTED 1", "2 COMMITTED 1"}, states(u.run(0, "wait", "r1")))
	assert.NotContains(t, u.files("turnlog/r1"), "installed")
}

func TestAnEditToAFileOfTheSetUpLands(t *testing.T) {
	u := newUser(t)
	u.commit("turnlog.toml", "setup = 'echo made >edited; echo made >built'\ngates = ['echo again >>built']\n")
	u.agent("a", "text", `echo $TURNLOG_ATTEMPT >>edited; [ $TURNLOG_ATTEMPT = 2 ] || await go; test -e built`)
	u.start(u.plan("1"), "--approve", "--retries", "0")
	u.signal("go")
	u.turnlog(0, "answer", u.awaitDecision().ID, "--feedback", "once more")
	u.note("1.2")
	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	u.run(0, "wait", "r1")
	assert.Equal(t, []string{"README.md", "edited", "turnlog.toml"}, u.files("turnlog/r1"))
}

func TestAgentsGetUncommittedDocumentsThatNeverLand(t *testing.T) {
	u := newUser(t)
	u.commit("docs/design.md", "old design\n")
	u.write("docs/design.md", "new design\n")
	u.write("specs/one/tasks.md", "# Plan\n\nSee `docs/design.md` and [why](../../docs/why.md).\n\n### Task 1: One\n\nDo it.\n")
	u.write("specs/one/contracts/api.yaml", "api\n")
	u.write("docs/why.md", "why\n")
	u.write("src/half-done.js", "mine\n")
	u.agent("a", "text", `cat specs/one/contracts/api.yaml docs/why.md .turnlog/docs/design.md >seen; test ! -e src
echo more >>docs/why.md; git add -A; git commit -qm everything`)

	run := u.run(0, "run", "specs/one/tasks.md")

	assert.Equal(t, "api\nwhy\nnew design", u.git("show", run.Branch+":seen"))
	assert.Equal(t, "seen", u.git("diff", "--name-only", "trunk", run.Branch))
	assert.Equal(t, []string{"agents start from a commit, and will not see the uncommitted changes to src/half-done.js"}, run.Warnings)
	assert.Contains(t, u.note("1.1"), ".turnlog/docs/design.md")
	assert.Contains(t, u.turnlog(0, "status"), "turnlog task document r1.1 edited-docs-why.md")
	assert.Equal(t, "why\nmore\n", u.turnlog(0, "task", "document", "r1.1", "edited-docs-why.md"))
	u.turnlog(0, "merge", "r1")
}

func TestTasksThatNameTheSameFileRunOneAfterAnother(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `if [ $TURNLOG_TASK = 3 ]; then `+writeOwnFile+`; else await 3.1; echo $TURNLOG_TASK >>shared.txt; fi`)
	var text string
	for i, file := range []string{"shared.txt", "shared.txt", "3.txt", "shared.txt"} {
		text += fmt.Sprintf("### Task %d: Edit\n\n**Blocked by:** none\n\n**Files:**\n- Modify: `%s`\n\n", i+1, file)
	}
	u.write("plan.md", text)
	run := u.run(0, "run", "plan.md")
	assert.Equal(t, []string{"1 COMMITTED 1", "2 COMMITTED 1", "3 COMMITTED 1", "4 COMMITTED 1"}, states(run))
	assert.Equal(t, "1\n2\n4", u.git("show", run.Branch+":shared.txt"))
}

const checklist = "## 1. Parser\n\n- [ ] 1.1 Write a failing test\n- [ ] 1.2 Make it pass\n\n## 2. Docs\n\n- [ ] 2.1 Describe it\n- [ ] 2.2 Link it\n"

func TestAPhaseIsOneConversationAndEachItemShows(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await go; `+writeOwnFile)
	u.write("tasks.md", checklist)
	u.start("tasks.md", "--gate", hasOwnFile)
	assert.Regexp(t, `(?s)Write a failing test.*Make it pass`, u.note("1.1.1"))
	assert.Equal(t, "WORKING", u.task("r1.1.2").State)
	u.turnlog(0, "steer", "r1.2.2", "link to the index")
	assert.Contains(t, u.turnlog(1, "task", "skip", "r1.2.2"), "r1.2.1")
	u.signal("go")

	run := u.run(0, "wait", "r1")
	assert.Equal(t, []string{"1.1 COMMITTED 1", "1.2 COMMITTED 0", "2.1 COMMITTED 1", "2.2 COMMITTED 0"}, states(run))
	assert.Equal(t, u.git("rev-parse", run.Branch+"~"), run.Tasks[1].Commit)
	assert.Equal(t, "r1.2.1\nr1.2.2", u.git("log", "-1", "--format=%(trailers:key=Turnlog-Task,valueonly)", run.Branch))
	assert.Contains(t, u.note("2.1.1"), "- link to the index")
	assert.Contains(t, u.turnlog(0, "diff", "r1.1.2"), "1.1.txt")
}

func TestHowAnAgentEndsDecidesWhatLands(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `case $turn in
1.1) `+writeOwnFile+`; tool report_outcome '{"outcome":"done","note":"The parser is in parse.go."}';;
2.1) tool report_outcome '{"outcome":"nothing-to-change","note":"It is there already."}';;
3.1) `+writeOwnFile+`; tool report_outcome '{"outcome":"blocked","note":"No API key."}';;
5.*) ;;
*) `+writeOwnFile+`;; esac`)
	u.start(u.plan("1", "2 1", "3 2", "4 3", "5", "6 5"), "--retries", "1")
	assert.Contains(t, u.awaitDecision().Prompt, "No API key.")
	u.awaitState("r1.5", "QUARANTINED")
	u.awaitState("r1.3", "BLOCKED")
	assert.Equal(t, []string{"1.txt", "README.md"}, u.files("turnlog/r1"))
	assert.Regexp(t, `(?s)The parser is in parse\.go.*It is there already`, u.note("3.1"))
	assert.Contains(t, u.note("5.2"), "changed no file")

	u.turnlog(0, "answer", "r1.3@d1", "use the mock")
	run := u.run(1, "wait", "r1")
	assert.Equal(t, []string{"1 COMMITTED 1", "2 COMMITTED 1", "3 COMMITTED 2", "4 COMMITTED 1", "5 QUARANTINED 2", "6 BLOCKED 0"}, states(run))
	assert.True(t, run.Tasks[1].Empty)
}

func TestBackgroundWorkCannotChangeFilesAfterItsTurn(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `(set -m; while :; do date +%N >>late; sleep 0.01; done >/dev/null 2>&1 &); `+writeOwnFile)
	u.run(0, "run", u.plan("1"), "--retries", "0", "--gate", `touch late; cp late "$NOTES/late"; sleep 0.3; cmp late "$NOTES/late"`)
}

func TestWorkThatGitCannotHoldGoesBackToTheAgent(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `if [ $TURNLOG_MODE = fix ]; then rm -rf app/.git; else git init -q app; echo code >app/main; `+writeOwnFile+`; fi`)
	u.run(0, "run", u.plan("1"))
	assert.Contains(t, u.note("1.2"), "app/ (nested-repository)")
	assert.Contains(t, u.files("turnlog/r1"), "app/main")
}

func TestWhatACommitHookRewritesIsGatedAgain(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $TURNLOG_MODE >mode`)
	u.write(".git/hooks/pre-commit", "#!/bin/sh\nsed -i.old s/implement/broken/ mode; date +%N >stamp; git add mode stamp; rm mode.old\n")
	u.write("plan.md", "### Task 1: One\n\n```bash\ngit commit -m \"feat: the plan's words\"\n```\n")
	assert.Equal(t, []string{"1 COMMITTED 2"}, states(u.run(0, "run", "plan.md", "--gate", "! grep -s broken mode")))
	assert.Empty(t, u.task("r1.1").Warnings, "what the hook wrote the second time has landed too")
	assert.Equal(t, "feat: the plan's words", u.git("log", "-1", "--format=%s", "turnlog/r1"))
}

func TestAnAgentsCommitOnTheRunsBranchDoesNotBypassTheGates(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `git switch -q turnlog/r1; echo $TURNLOG_MODE >mode; git add mode; git commit -qm "straight on"`)
	u.run(0, "run", u.plan("1"), "--gate", "! grep -s implement mode")
	assert.Equal(t, "Make 1", u.git("log", "--format=%s", "trunk..turnlog/r1"))
	assert.Equal(t, "fix", u.git("show", "turnlog/r1:mode"))
}
