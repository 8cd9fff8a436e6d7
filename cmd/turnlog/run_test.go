package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func TestARunLandsEachTaskAsOneCommitAndLeavesTheCheckoutAlone(t *testing.T) {
	u := newUser(t)
	// 1 and 2 each wait for the other's prompt, so they pass only if they run at the same time.
	u.agent("a", "text", `case $TURNLOG_TASK in 1) await 2.1;; 2) await 1.1;; 3) cat 1.txt 2.txt;; esac
echo "$FROM_SHELL ${TURNLOG_DATABASE_URL:-hidden} $HARNESS_TRANSCRIPT_PATH" >"$TURNLOG_TASK.txt"
[ $TURNLOG_TASK != 2 ] || { git checkout -qb mine; git add .; git commit -qm "my own commit"; }`)
	u.turnlog(0, "runs") // The server starts before the variable exists.
	u.env = append(u.env, "FROM_SHELL=mine")
	u.write("README.md", "staged\n")
	u.git("add", "README.md")
	u.write("README.md", "edited\n")
	u.write("new.txt", "untracked\n")
	before := u.git("status", "--porcelain=v2", "--branch")

	run := u.run(0, "run", u.plan("1", "2", "3 1 2"), "--gate", hasOwnFile+" && touch by-product")

	assert.Equal(t, [2]string{"DONE", "turnlog/r1"}, [2]string{run.State, run.Branch})
	assert.Equal(t, []string{"1 COMMITTED 1", "2 COMMITTED 1", "3 COMMITTED 1"}, states(run))
	assert.Equal(t, []string{"1.txt", "2.txt", "3.txt", "README.md"}, u.files(run.Branch))
	assert.ElementsMatch(t, []string{"Make 1", "Make 2", "Make 3"}, strings.Split(u.git("log", "--format=%s", "trunk.."+run.Branch), "\n"))
	assert.Equal(t, "r1.3", u.git("log", "-1", "--format=%(trailers:key=Turnlog-Task,valueonly)", run.Branch))
	assert.Equal(t, "mine hidden "+*run.Tasks[0].AgentLog, u.git("show", run.Branch+":1.txt"))
	assert.Equal(t, before, u.git("status", "--porcelain=v2", "--branch"))
	assert.NotContains(t, u.git("worktree", "list"), "\n")
	assert.Equal(t, "run done", run.LastEvent.Text)

	prompt := u.note("3.1")
	assert.Contains(t, prompt, "Shared advice.")
	assert.Contains(t, prompt, "The text of 3.")
	assert.NotContains(t, prompt, "The text of 1.")
}

func TestAFailedGateGoesBackAndThenQuarantinesWhileOtherTasksGoOn(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `case $TURNLOG_TASK.$TURNLOG_MODE in 1.* | 2.implement) echo bad;; *) echo good;; esac >$TURNLOG_TASK.txt`)
	const gate = `{ grep good $TURNLOG_TASK.txt || { echo "not good $((6 * 7))"; false; }; } | cat`

	run := u.run(1, "run", u.plan("1", "2", "3 1", "4 2"), "--gate", gate, "--allow-red-base")

	assert.Equal(t, []string{"1 QUARANTINED 3", "2 COMMITTED 2", "3 BLOCKED 0", "4 COMMITTED 1"}, states(run))
	assert.Equal(t, []string{"2.txt", "4.txt", "README.md"}, u.files(run.Branch))
	assert.Contains(t, u.note("2.2"), "not good 42")
	assert.Equal(t, "bad\n", u.read(filepath.Join(run.Tasks[0].Worktree, "1.txt")))
	assert.Contains(t, u.turnlog(0, "diff", "r1.1"), "+bad")
	assert.Contains(t, u.turnlog(0, "status"), "turnlog steer r1.1")
	assert.Contains(t, u.turnlog(1, "merge", "r1"), "only 2 of run r1's 4 tasks")
}

func TestAGateIsStoppedAtItsTimeLimitWithItsChildren(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	run := u.run(1, "run", u.plan("1"), "--retries", "0", "--gate-timeout", "3s", "--allow-red-base", "--gate", `sleep 600 & echo $! >"$NOTES/pid"; wait`)
	assert.Contains(t, run.Tasks[0].Failure, "time limit")
	assert.False(t, alive(u.note("pid")))
}

func TestTwoGreenTasksNeverMakeARedBranch(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await 1.1; await 2.1; if [ $TURNLOG_MODE = fix ]; then mv $TURNLOG_TASK.txt $TURNLOG_TASK.md; else `+writeOwnFile+`; fi`)
	run := u.run(0, "run", u.plan("1", "2"), "--gate", `test "$(ls *.txt | wc -l)" -le 1`)
	assert.Equal(t, 3, run.Tasks[0].Attempt+run.Tasks[1].Attempt)
	assert.Contains(t, [][]string{{"1.txt", "2.md", "README.md"}, {"1.md", "2.txt", "README.md"}}, u.files(run.Branch))
}

func TestAConflictGoesBackToTheAgentAndMarkersNeverLand(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await 1.1; await 2.1
case $TURNLOG_ATTEMPT in 1) echo $TURNLOG_TASK >README.md;; 2) cp README.md "$NOTES/seen";; 3) echo both >README.md;; esac`)
	run := u.run(0, "run", u.plan("1", "2"), "--retries", "1")
	assert.Contains(t, u.note("seen"), "<<<<<<<")
	assert.Equal(t, "both", u.git("show", run.Branch+":README.md"))
	assert.Equal(t, "2", u.git("rev-list", "--count", "trunk.."+run.Branch))
}

func TestSetUpAndCopiedFilesReachTheAgentButNeitherCommitsNorTheLog(t *testing.T) {
	u := newUser(t)
	const fromFile, fromShell = "file-s3cret-value", "shell-s3cret-value"
	shaped := "ghp_" + strings.Repeat("aB3d", 9)
	u.commit("turnlog.toml", "setup = 'mkdir -p deps && cat .env >deps/installed'\ncopy = ['.env']\ngates = ['cat deps/installed; echo $MY_TOKEN']\n")
	u.commit(".gitignore", ".env\n")
	u.write(".env", "export DB_PASSWORD='"+fromFile+"'\n")
	u.env = append(u.env, "MY_TOKEN="+fromShell)
	u.agent("a", "text", `cat deps/installed; printf ${MY_TOKEN:0:9}; sleep 0.6; echo ${MY_TOKEN:9}; echo `+shaped+` $TURNLOG_MCP_TOKEN >&2; rm .gitignore; `+writeOwnFile)

	run := u.run(0, "run", u.plan("1"))

	assert.Equal(t, []string{"1.txt", "README.md", "turnlog.toml"}, u.files(run.Branch))
	var said strings.Builder
	for _, event := range u.events("activity.text") {
		said.WriteString(event.Body)
	}
	assert.Equal(t, "export DB_PASSWORD='[redacted]'\n[redacted]\n", said.String())
	for _, secret := range []string{fromFile, fromShell, shaped, "tlt_"} {
		assert.NotContains(t, u.turnlog(0, "log", "show", "--json")+u.read(*run.Tasks[0].AgentLog), secret)
	}
	assert.Contains(t, u.turnlog(1, "run", u.plan("1"), "--gate", "curl -u "+fromShell), "holds a secret")
}

func TestAFailedSetUpStartsNoAgent(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.commit("turnlog.toml", `setup = 'test -e "$NOTES/mended" || { echo no registry; exit 3; }'`)
	run := u.run(1, "run", u.plan("1"))
	assert.Equal(t, []string{"1 PENDING 0"}, states(run))
	assert.Contains(t, run.Baseline.Failure, "no registry")

	u.turnlog(0, "resume", "r1", "--allow-red-base")
	run = u.run(1, "wait", "r1")
	assert.Equal(t, []string{"1 ERROR 0"}, states(run))
	assert.Contains(t, run.Tasks[0].Failure, "no registry")

	u.signal("mended")
	u.turnlog(0, "resume", "r1")
	assert.Equal(t, []string{"1 COMMITTED 1"}, states(u.run(0, "wait", "r1")))
}

func TestALoggedOutAgentBurnsNoRetriesAndResumesInTheNewEnvironment(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `[ -n "$LOGIN" ] || { echo "Not logged in" >&2; exit 1; }; `+writeOwnFile)
	run := u.run(1, "run", u.plan("1", "2"), "--parallel", "1")
	assert.Equal(t, []string{"1 ERROR 1", "2 PENDING 0"}, states(run))
	assert.Equal(t, "logged-out", run.Tasks[0].Reason)

	u.env = append(u.env, "LOGIN=yes")
	u.turnlog(0, "resume", "r1")
	assert.Equal(t, []string{"1 COMMITTED 2", "2 COMMITTED 1"}, states(u.run(0, "wait", "r1")))
}

func TestTickedTasksAreSkippedUnlessAllIsGiven(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.write("tasks.md", "\ufeff## 1. Start\r\n\r\n- [x] 1.1 First\r\n- [ ] 1.2 Second\r\n")
	run := u.run(0, "run", "tasks.md")
	assert.Equal(t, []string{"1.2 COMMITTED 1"}, states(run))
	assert.Equal(t, []string{"1.1"}, run.Skipped)
	assert.Len(t, u.run(0, "run", "tasks.md", "--all").Tasks, 2)

	u.write("tasks.md", "- [x] 1.1 First\n")
	assert.Contains(t, u.turnlog(1, "run", "tasks.md"), "--all")
}

func TestACommitHooksRefusalIsAFixTurn(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $TURNLOG_MODE >mode`)
	u.write(".git/hooks/pre-commit", "#!/bin/sh\ngit diff --cached | grep -q +fix || { echo lint says no; exit 1; }\n")
	assert.Equal(t, []string{"1 COMMITTED 2"}, states(u.run(0, "run", u.plan("1"))))
	assert.Contains(t, u.note("1.2"), "lint says no")
}

func TestMergeKeepsUncommittedEditsOrNamesThoseInTheWay(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo theirs >README.md`)
	u.commit("other.txt", "old\n")
	u.write("README.md", "mine\n")
	u.write("other.txt", "mine too\n")

	run := u.run(1, "run", u.plan("1"), "--merge")
	assert.Contains(t, run.Merge.Refusal, "README.md")
	assert.Equal(t, "mine\n", u.read("README.md"))

	u.git("checkout", "README.md")
	assert.Equal(t, "trunk", u.run(0, "merge", "r1").Merge.Into)
	assert.Equal(t, [2]string{"theirs\n", "mine too\n"}, [2]string{u.read("README.md"), u.read("other.txt")})
}

func TestOddRepositoriesWorkOrAreRefusedByName(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	plan := u.plan("1")

	u.git("init", filepath.Join(u.notes, "empty"))
	assert.Contains(t, u.turnlog(1, "run", plan, "--repo", filepath.Join(u.notes, "empty")), "make an initial commit first")
	assert.Empty(t, u.git("-C", filepath.Join(u.notes, "empty"), "for-each-ref"))
	assert.Empty(t, u.events("project.added"))
	assert.Contains(t, u.turnlog(1, "run", plan, "--repo", u.notes), "git repository")
	assert.Contains(t, u.turnlog(1, "run", plan, "--agent", "nobody"), "nobody")
	assert.Empty(t, asJSON[[]client.RunSummary](u, 0, "runs"))
	assert.Equal(t, "trunk", u.git("branch", "--format=%(refname:short)"))

	u.git("branch", "turnlog/r1")
	u.git("checkout", "--detach")
	u.git("config", "--remove-section", "user")
	u.git("config", "user.useConfigOnly", "true")
	assert.Contains(t, u.turnlog(1, "run", plan, "--merge"), "--into")
	run := u.run(0, "run", plan)
	assert.NotEqual(t, "turnlog/r1", run.Branch)
	assert.Contains(t, strings.Join(run.Warnings, "\n"), "identity")
	u.turnlog(0, "merge", "r1", "--into", "trunk")
	assert.Contains(t, u.files("trunk"), "1.txt")
}

func TestWorkSurvivesTheLossOfItsWorktree(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $TURNLOG_ATTEMPT >>turns; test $TURNLOG_ATTEMPT = 2`)
	run := u.run(1, "run", u.plan("1"), "--retries", "0")
	require.NoError(t, os.RemoveAll(run.Tasks[0].Worktree))
	u.turnlog(0, "steer", "r1.1", "--restart")
	u.run(0, "wait", "r1")
	assert.Equal(t, "1\n2", u.git("show", run.Branch+":turns"))
}

func TestATalkativeAgentCostsAtMostFourEventsASecond(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `for i in $(seq 40); do seq 500; sleep 0.02; done; printf 'a\0b\377\n'; `+writeOwnFile)
	u.run(0, "run", u.plan("1"))
	texts, turn := u.events("activity.text"), u.events("dispatch.start", "dispatch.done")
	assert.LessOrEqual(t, float64(len(texts)), 4*turn[1].Time.Sub(turn[0].Time).Seconds()+1)
	var said strings.Builder
	for _, event := range texts {
		said.WriteString(event.Body)
	}
	assert.Equal(t, 40, strings.Count(said.String(), "\n500\n"))
	assert.Less(t, said.Len(), 40*1892+10, "no event repeats what an earlier one holds")
}

func TestASecretAddedToACopiedFileDuringARunIsMaskedToo(t *testing.T) {
	u := newUser(t)
	u.commitAll(map[string]string{"turnlog.toml": "copy = ['.env']", ".gitignore": ".env\n", ".env": ""})
	u.agent("a", "text", `await go; cat .env; `+writeOwnFile)
	u.start(u.plan("1", "2 1"))
	u.note("1.1")
	u.write(".env", "API_TOKEN=late-s3cret-value\n")
	u.signal("go")
	u.run(0, "wait", "r1")
	assert.Equal(t, "API_TOKEN=[redacted]\n", u.events("activity.text")[0].Body)
}
