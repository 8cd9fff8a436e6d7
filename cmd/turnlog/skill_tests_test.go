package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/client"
)

// greeter makes the next version of skill 1, which says to greet with a word.
func (u *user) greeter(word string) {
	u.write("greeter/SKILL.md", "---\nname: greeter\ndescription: Greets people.\n---\nGreet with "+word+"\n")
	u.turnlog(0, "skill", "import", "greeter")
}

func (u *user) saveInput(name, content string, checks ...client.Check) {
	_, err := u.api().AddSkillInput(u.Context(), 1, client.AddSkillInput{Name: name, Content: content, Checks: checks})
	require.NoError(u, err)
}

func (u *user) startTest(start client.StartTestRun) client.TestRunDetail {
	u.Helper()
	run, err := u.api().StartTestRun(u.Context(), 1, start)
	require.NoError(u, err)
	return run
}

func (u *user) testRun(id string) client.TestRunDetail {
	u.Helper()
	run, err := u.api().TestRun(u.Context(), 1, id)
	require.NoError(u, err)
	return run
}

func (u *user) awaitTest(id string) {
	u.Helper()
	u.until(id+" to end", func() bool { return u.testRun(id).Ended() })
}

func (u *user) scratches() []string {
	found, err := filepath.Glob(filepath.Join(u.home, "worktrees", "*", ".scratch", "*"))
	require.NoError(u, err)
	return found
}

func TestSkillTestShowsWhichVersionIsBetter(t *testing.T) {
	u := newUser(t)
	// Test runs share one key, so each keeps its prompt in its own folder.
	u.agent("greets", "text", "")
	u.write(filepath.Join(u.notes, "greets.sh"), `name=$(sed -n 's/^name=//p')
word=$(sed -n 's/^Greet with //p' "$TURNLOG_SKILLS/SKILL.md")
[ "$name" != nobody ] || { echo "there is <nobody> to greet" >&2; exit 3; }
touch made; printf '{"greeting": "%s, %s"}' "$word" "$name"`)
	u.greeter("Hi")
	u.greeter("Hello")
	assert.Contains(t, u.turnlog(1, "skill", "test", "greeter"), "no saved input")
	u.saveInput("people/Ada", "name=Ada", client.Check{Kind: "contains", Value: "Hello, Ada"}, client.Check{Kind: "regex", Value: `(?i)\bada\b`},
		client.Check{Kind: "json-schema", Value: `{"required": ["greeting"]}`}, client.Check{Kind: "command", Value: "test -e made && grep Hello"})
	u.saveInput("trouble", "name=nobody")

	report := filepath.Join(u.notes, "report.xml")
	printed := u.turnlog(1, "skill", "test", "greeter", "--version", "1,2", "--junit", report)
	assert.Contains(t, printed, "INPUT       VERSION 1  VERSION 2\npeople/Ada  FAIL 2/4   pass 4/4\ntrouble     failed     failed\n")
	assert.Contains(t, printed, `The output does not contain "Hello, Ada".`)
	assert.Contains(t, u.read(report), `<testsuites name="greeter" tests="4" failures="1" errors="2"`)
	assert.Contains(t, u.read(report), "there is &lt;nobody&gt; to greet")

	passed := asJSON[skillTestResult](u, 0, "skill", "test", "greeter", "--input", "people")
	require.Len(t, passed.Runs, 1)
	assert.JSONEq(t, `{"greeting": "Hello, Ada"}`, *passed.Runs[0].Output)

	_, err := u.api().UpdateSkillInput(t.Context(), 1, 2, client.UpdateSkillInput{Content: new("name=Bob")})
	require.NoError(t, err)
	var grid client.TestGrid
	require.NoError(t, json.Unmarshal([]byte(u.http("GET", "/api/v1/skills/1/test-grid", "").body), &grid))
	assert.Equal(t, []client.TestColumn{{Version: 1, Failed: 1}, {Version: 2, Passed: 1}}, grid.Columns)
	assert.Equal(t, "r5", grid.Rows[0].Cells[1].Run.ID)
	assert.True(t, grid.Rows[1].Cells[1].Stale)
	versions, err := u.api().SkillVersions(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, [2]int{3, 2}, [2]int{versions[0].RunCount, versions[1].RunCount})

	t.Log("they are hidden, and reachable by id")
	for _, list := range []string{"/runs", "/runs?limit=1", "/board", "/projects"} {
		assert.JSONEq(t, "[]", u.http("GET", "/api/v1"+list, "").body, list)
	}
	assert.Equal(t, []string{"test FINISHED 1"}, states(u.run(0, "status", "r5")))
	assert.Regexp(t, `State +DONE, a skill's test run\nCost .*\nNext +turnlog open '/skills/1/studio\?run=r5'\n$`, u.turnlog(0, "status", "r5"))
	assert.Contains(t, u.turnlog(0, "diff", "r5.test"), "made")
	for _, revival := range [][]string{{"resume", "r3"}, {"steer", "r3.test", "--restart"}, {"task", "skip", "r3.test"}, {"merge", "r5"}, {"undo", "r1.test@1"}} {
		u.turnlog(1, revival...)
	}
	assert.Equal(t, client.TestFailed, u.testRun("r3").Status)
}

func TestATestRunAsksSurvivesACrashAndOutlivesItsTask(t *testing.T) {
	u := newUser(t)
	u.agent("asks", "text", `if [ "$TURNLOG_ATTEMPT" = 1 ]; then
  tool write_document '{"body": "a draft"}'; tool request_confirmation '{"prompt": "Warmly?"}'
else
  echo picture >shot.png; tool attach_file '{"path": "shot.png"}'; tool write_document '{"key": "notes", "body": "aside"}'
  tool write_document "{\"body\": \"$(tail -1 "$TURNLOG_SKILLS/SKILL.md")\"}"
fi`)
	u.agent("talks", "text", `head -c 5000 /dev/zero | tr '\0' x`)
	u.greeter("Hi")
	u.saveInput("Ada", " Greet Ada\n", client.Check{Kind: "command", Value: `echo $$ >"$NOTES/check"; until [ -e "$NOTES/go" ]; do sleep 0.05; done; grep Hi`})
	assert.Contains(t, u.turnlog(1, "skill", "test", "greeter"), "Cancelled while it waited for a person\n  Warmly?")
	assert.Equal(t, "a draft", *u.testRun("r1").Output)

	t.Log("a re-run takes the snapshots, whatever has changed since")
	u.greeter("Hello")
	_, err := u.api().DeleteSkillInput(t.Context(), 1, 1)
	require.NoError(t, err)
	require.Equal(t, http.StatusCreated, u.http("POST", "/api/v1/skills/1/test-runs/r1/rerun", "").status)
	asked := u.awaitDecision()
	live := u.testRun("r2")
	assert.Equal(t, fmt.Sprint("running", true, true, " Greet Ada\n", "r1"), fmt.Sprint(live.Status, live.Waiting, live.OutputIsDraft, live.Input, live.RerunOf))
	assert.Contains(t, u.note("test.1"), "A dry run of the skill greeter")
	assert.Equal(t, "422 test-run-active", u.http("DELETE", "/api/v1/skills/1/test-runs/r2", "").refusal())
	u.turnlog(0, "answer", asked.ID, "yes")

	check := u.note("check")
	u.killServer()
	u.until("the check's command to end", func() bool { return !alive(check) })
	u.signal("go")
	u.turnlog(0, "wait", "r2")
	done := u.testRun("r2")
	assert.True(t, done.HasPassed())
	assert.Equal(t, "Greet with Hi", *done.Output)
	assert.Equal(t, [][]string{{"notes"}, {"shot.png"}}, [][]string{done.Documents, done.Artifacts})
	assert.Equal(t, "answered", done.Interactions[0].State)
	assert.Len(t, u.events("check.start"), 2)
	assert.Len(t, u.events("check.done"), 1)
	assert.Equal(t, http.StatusOK, u.http("POST", "/api/v1/skills/1/test-runs/r2/cancel", "").status)
	assert.Equal(t, done, u.testRun("r2"))

	u.awaitTest(u.startTest(client.StartTestRun{Content: "Talk", TestOptions: client.TestOptions{Agent: "talks"}}).ID)
	assert.Equal(t, http.StatusOK, u.http("DELETE", "/api/v1/skills/1/test-runs/r1", "").status)
	assert.Equal(t, "404 test-run-not-found", u.http("GET", "/api/v1/skills/1/test-runs/r1", "").refusal())
	assert.Len(t, u.scratches(), 2)
	u.turnlog(0, "gc", "--older-than", "0s", "--yes")
	assert.Empty(t, u.scratches())
	expired := u.testRun("r3")
	assert.True(t, expired.TaskExpired)
	assert.Equal(t, strings.Repeat("x", 5000), *expired.Output)
	for _, path := range []string{"tasks/r1.test/diff", "tasks/r3.test/files", "tasks/r3.test/file?path=x", "turns/r3.test@1/diff", "runs/r3/diff"} {
		assert.Equal(t, "410 test-run-expired", u.http("GET", "/api/v1/"+path, "").refusal(), path)
	}

	t.Log("paused and removed agents")
	u.http("POST", "/api/v1/agents/talks/pause", "")
	assert.Equal(t, "422 agent-paused", u.http("POST", "/api/v1/skills/1/test-runs/r3/rerun", "").refusal())
	u.write(filepath.Join(u.home, "config.toml"), "")
	assert.True(t, u.testRun("r2").AgentRemoved)
	assert.Equal(t, "404 unknown-agent", u.http("POST", "/api/v1/skills/1/test-runs/r2/rerun", "").refusal())
	u.turnlog(0, "purge", "Greet Ada")
	u.agent("asks", "text", "true")
	assert.Equal(t, "410 input-purged", u.http("POST", "/api/v1/skills/1/test-runs/r2/rerun", "").refusal())
}

func TestTestRunsBeyondTheCapWaitInLine(t *testing.T) {
	u := newUser(t)
	u.agent("waits", "text", "")
	u.write(filepath.Join(u.notes, "waits.sh"), `until [ -e "$NOTES/go" ]; do sleep 0.05; done`)
	u.greeter("Hi")
	for i := range 6 {
		u.saveInput(fmt.Sprint("input ", i), "text")
	}
	start := func() string {
		return u.http("POST", "/api/v1/skills/1/test-runs/all", "{}", "Idempotency-Key", "once").body
	}
	assert.Equal(t, [2]int{6, 6}, [2]int{strings.Count(start(), `"taskId"`), strings.Count(start(), `"taskId"`)})
	awaitLine := func(want string) {
		u.until(want, func() bool {
			runs, err := u.api().TestRuns(t.Context(), 1)
			require.NoError(t, err)
			var statuses []string
			for _, run := range runs {
				statuses = append([]string{run.Status}, statuses...)
			}
			return strings.Join(statuses, " ") == want
		})
	}
	awaitLine("running running running running queued queued")
	u.http("POST", "/api/v1/skills/1/test-runs/r5/cancel", "")
	u.killServer()
	u.turnlog(0, "runs")
	awaitLine("running running running running cancelled queued")
	u.http("POST", "/api/v1/skills/1/test-runs/r2/cancel", "")
	awaitLine("running cancelled running running cancelled running")
	requireRefused(t, u.api().DeleteSkill(t.Context(), 1), 422, "test-run-active")
	u.signal("go")
	awaitLine("succeeded cancelled succeeded succeeded cancelled succeeded")
	require.NoError(t, u.api().DeleteSkill(t.Context(), 1))
}

func TestARealAgentTestsThePinnedVersion(t *testing.T) {
	u := newUser(t)
	agent := u.install(agenttest.Claude, func(request agenttest.Request) agenttest.Reply {
		steps := []agenttest.Reply{agenttest.Shell("tail -1 .claude/skills/greeter/SKILL.md")}
		if len(request.Results) > 0 {
			steps = append(steps, agenttest.CallTool("write_document", map[string]any{"body": request.Results[0]}))
		}
		return agenttest.Steps(steps...)(request)
	})
	u.greeter("Hi")
	u.greeter("Hello")
	u.saveInput("Ada", "Greet Ada", client.Check{Kind: "contains", Value: "Greet with Hi"})

	run := asJSON[skillTestResult](u, 0, "skill", "test", "greeter@1", "--agent", agent).Runs[0]

	assert.Equal(t, "output", *run.OutputDocumentKey)
	assert.GreaterOrEqual(t, run.Cost.TotalTokens, int64(3*120))
	assert.NotNil(t, run.Cost.Cents)
}
