package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func TestASteerDuringTheLastTurnGetsAFurtherTurn(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await go; `+writeOwnFile)
	u.start(u.plan("1", "2 1"), "--gate", `test "$TURNLOG_TASK" != 2 || test -e "$NOTES/2.2"`)
	u.note("1.1")
	assert.Equal(t, "steer queued (s-1)\n", u.turnlog(0, "steer", "r1.1", "use tabs"))
	u.turnlog(0, "steer", "r1.1", "and $(no) shell")
	assert.Equal(t, "queued", u.task("r1.1").Steers[0].State)
	assert.Contains(t, u.turnlog(1, "steer", "r1.2", "too early", "--restart"), "the steer is queued")
	u.turnlog(1, "steer", "r1.1", " ")
	u.signal("go")

	assert.Equal(t, []string{"1 COMMITTED 2", "2 COMMITTED 2"}, states(u.run(0, "wait", "r1")))
	assert.True(t, strings.HasSuffix(u.note("1.2"), "\n\nOperator steer (read before anything else):\n- use tabs\n- and $(no) shell"), u.note("1.2"))
	assert.Contains(t, u.note("2.1"), "- too early")
	assert.NotContains(t, u.note("2.2"), "too early")
	assert.Len(t, u.events("steer.consumed"), 3)

	assert.Contains(t, u.turnlog(0, "steer", "r1.1", "too late"), "undelivered")
	steers := u.task("r1.1").Steers
	assert.Equal(t, [3]string{"delivered", "delivered", "undelivered"}, [3]string{steers[0].State, steers[1].State, steers[2].State})
}

// hang leaves its process group, as agents' shell commands do.
const hang = `(set -m; sleep 600 & echo $! >"$NOTES/pid.$turn") ; sleep 600`

func TestARestartKeepsTheFilesAndUsesUpNoRetry(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $TURNLOG_MODE >>turns; if [ $TURNLOG_ATTEMPT -lt 3 ]; then `+hang+`; fi`)
	u.start(u.plan("1"), "--retries", "0")
	u.note("pid.1.1")
	assert.Equal(t, client.SteerResult{OK: true, Restart: true}, asJSON[client.SteerResult](u, 0, "steer", "r1.1", "--restart"))
	u.note("pid.1.2")
	u.turnlog(0, "steer", "r1.1", "stop hanging", "--restart")

	assert.Equal(t, []string{"1 COMMITTED 3"}, states(u.run(0, "wait", "r1")))
	assert.Equal(t, "implement\nimplement\nimplement", u.git("show", "turnlog/r1:turns"))
	assert.False(t, alive(u.note("pid.1.1")) || alive(u.note("pid.1.2")))
}

func TestRetryingAQuarantinedTaskRevivesItsRun(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `[ $TURNLOG_TASK = 2 ] || grep -q "the secret word" "$NOTES/$turn"; `+writeOwnFile)
	assert.Equal(t, "ERROR", u.run(1, "run", u.plan("1", "2 1"), "--retries", "0").State)
	u.turnlog(0, "steer", "r1.1", "the secret word", "--restart")
	assert.Equal(t, []string{"1 COMMITTED 2", "2 COMMITTED 1"}, states(u.run(0, "wait", "r1")))
}

func TestQuestionsFreeTheSlotAndTheirAnswersComeInTheNextTurn(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `if [ $turn = 1.1 ]; then
tool ask_user_questions '{"questions":[{"prompt":"Name?"},{"prompt":"Which?","selectionMode":"multi","options":[{"id":"a","label":"A"},{"id":"b","label":"B"}]}]}'
tool request_confirmation '{"prompt":"Sure?"}'
fi; `+writeOwnFile)
	u.write(filepath.Join(u.home, "config.toml"), u.read(filepath.Join(u.home, "config.toml"))+`[notify]
command = ['sh', '-c', 'cat >>"$NOTES/notified"']`)
	u.start(u.plan("1", "2"), "--parallel", "1")
	u.awaitState("r1.2", "COMMITTED")
	assert.Equal(t, 3, u.run(0, "status").PendingDecisions)

	u.turnlog(0, "answer", "r1.1@d1", "Ada")
	assert.Contains(t, u.turnlog(1, "answer", "r1.1@d1", "Bob"), "already has an answer")
	assert.Contains(t, u.turnlog(1, "answer", "r1.1@d2", "c"), "choose from a, b")
	u.turnlog(0, "answer", "r1.1@d2", "b,a", "--comment", "b first")
	assert.Equal(t, "BLOCKED", u.task("r1.1").State)
	u.turnlog(0, "answer", "r1.1@d3", "--feedback", "ask later")

	assert.Equal(t, []string{"1 COMMITTED 2", "2 COMMITTED 1"}, states(u.run(0, "wait", "r1")))
	for _, answer := range []string{"Name?\nAnswer: Ada", "Answer: A (a), B (b)\nComment: b first", "Feedback: ask later"} {
		assert.Contains(t, u.note("1.2"), answer)
	}
	u.until("the last notification", func() bool { return strings.Contains(u.note("notified"), `"event":"run.done"`) })
	assert.Contains(t, u.note("notified"), `"decision":"r1.1@d3","message":"Sure?"`)
}

func TestAnApprovalNamesItsTreeAndLapsesWhenTheChangeIsAltered(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $TURNLOG_ATTEMPT >turn`)
	u.start(u.plan("1"), "--approve", "--retries", "0")
	first := u.awaitDecision()
	assert.Equal(t, "1", u.git("show", first.Trees["p1"]+":turn"))

	u.turnlog(0, "steer", "r1.1", "one more thing")
	u.note("1.2")
	assert.Contains(t, u.turnlog(1, "answer", first.ID, "yes"), "withdrawn")
	u.turnlog(0, "answer", u.awaitDecision().ID, "no", "--comment", "rename it")
	assert.Contains(t, u.note("1.3"), "rename it")
	last := u.awaitDecision()
	u.turnlog(0, "answer", last.ID, "yes")
	u.run(0, "wait", "r1")
	assert.Equal(t, last.Trees["p1"], u.git("rev-parse", "turnlog/r1^{tree}"))
}

func TestReview(t *testing.T) {
	t.Parallel()
	const author = `echo $TURNLOG_MODE >work`
	const result = `echo '{"type":"result","subtype":"success","result":"Looks fine."}'`
	for name, c := range map[string]struct{ protocol, script, state string }{
		"by exit code": {"text", `echo mine >edit; grep -q '^+fix' "$NOTES/$turn" || { echo add a test; exit 1; }`, "1 COMMITTED 2"},
		"by tool": {"claude-json", `echo mine >edit; verdict=fail; ! grep -q fix work || verdict=pass
tool submit_review '{"verdict":"'$verdict'","findings":"add a test"}' >&2; ` + result, "1 COMMITTED 2"},
		"without a verdict": {"claude-json", result, "1 QUARANTINED 1"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.agent("author", "text", author)
			u.agent("critic", c.protocol, c.script)
			u.start(u.plan("1"), "--reviewer", "critic")
			u.try("wait", "r1")
			run := u.run(0, "status")
			require.Equal(t, []string{c.state}, states(run))
			if run.State == client.RunDone {
				assert.Contains(t, u.note("1.2"), "add a test")
				assert.Equal(t, []string{"README.md", "work"}, u.files(run.Branch))
			}
		})
	}
}

func TestDocumentsAndAnAgentsTokenReachOnlyItsOwnTurn(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `printf '\x89PNG\0\xff' >shot.png; ln -s "$TURNLOG_HOME/token" link
tool write_document '{"body":"draft"}'; tool write_document '{"body":"# Report"}'; tool attach_file '{"path":"shot.png"}'
for path in link ../../../token "$TURNLOG_HOME/token"; do if tool attach_file "{\"path\":\"$path\"}"; then exit 1; fi; done
if tool submit_review '{"verdict":"pass"}'; then exit 1; fi
echo $TURNLOG_MCP_TOKEN >"$NOTES/token"; await go`)
	u.start(u.plan("1"), "--retries", "0")
	token := strings.TrimSpace(u.note("token"))
	assert.Equal(t, 401, u.http("GET", "/api/v1/runs", "", "Authorization", "Bearer "+token).status)
	assert.Equal(t, 401, u.http("POST", "/mcp", "{}").status)
	u.signal("go")
	u.run(0, "wait", "r1")

	assert.Equal(t, 401, u.http("POST", "/mcp", "{}", "Authorization", "Bearer "+token).status)
	assert.Equal(t, []string{"output", "shot.png"}, u.task("r1.1").Documents)
	assert.Equal(t, "# Report", u.turnlog(0, "task", "document", "r1.1", "output"))
	assert.Equal(t, "\x89PNG\x00\xff", u.turnlog(0, "task", "document", "r1.1", "shot.png"))
}

func TestARateLimitHoldsEveryRunThroughARestartAndUsesUpNoRetry(t *testing.T) {
	u := newUser(t)
	u.agent("a", "claude-json", `if mkdir "$NOTES/limited" 2>/dev/null; then
echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 12))'}}'
echo '{"type":"result","subtype":"success","is_error":true,"result":"usage limit reached"}'; exit 1; fi; `+writeOwnFile)
	u.start(u.plan("1"), "--retries", "0")
	u.until("the limit", func() bool { return len(u.events("ratelimit.wait")) > 0 })
	u.turnlog(0, "stop")
	u.run(0, "task", "add", "Something else")

	assert.Equal(t, []string{"1 COMMITTED 2"}, states(u.run(0, "wait", "r1")))
	var wait struct{ Until time.Time }
	require.NoError(t, json.Unmarshal(u.events("ratelimit.wait")[0].Data, &wait))
	for _, turn := range u.events("dispatch.start")[1:] {
		assert.False(t, turn.Time.Before(wait.Until), "%s started during the limit", turn.Turn)
	}
}

// spend reports 600 tokens and half a dollar, as pi does after each request.
const spend = `echo '{"type":"message_end","message":{"role":"assistant","stopReason":"stop","content":[],` +
	`"usage":{"input":500,"output":100,"totalTokens":600,"cost":{"total":0.5}}}}'`

func TestARunsBudgetStopsParallelTurnsAndKeepsTheirWork(t *testing.T) {
	u := newUser(t)
	u.agent("a", "pi-json", `echo $TURNLOG_ATTEMPT >>$TURNLOG_TASK.txt; if [ $TURNLOG_ATTEMPT = 1 ]; then `+spend+`; sleep 600; fi`)
	u.start(u.plan("1", "2"), "--max-tokens", "1000", "--retries", "0")
	asked := u.awaitDecision()
	assert.Contains(t, asked.Prompt, "1200 tokens ($1.00)")
	assert.Contains(t, asked.Prompt, "can pass a budget by up to one turn's usage")
	u.awaitState("r1.1", "PENDING")
	u.awaitState("r1.2", "PENDING")
	assert.Equal(t, "PAUSED", u.run(0, "status").State)
	assert.Contains(t, u.turnlog(1, "resume", "r1"), "budget")

	u.turnlog(0, "answer", asked.ID, "yes")
	assert.Equal(t, &client.Usage{TotalTokens: 1200, InputTokens: 1000, OutputTokens: 200, Cost: new(1.0)}, u.run(0, "wait", "r1").Usage)
	assert.Equal(t, "1\n2", u.git("show", "turnlog/r1:2.txt"))
}

func TestATasksBudgetStopsThatTaskAlone(t *testing.T) {
	u := newUser(t)
	u.agent("a", "pi-json", writeOwnFile+`; if [ $TURNLOG_TASK = 1 ]; then `+spend+`; sleep 600; fi`)
	u.start(u.plan("1", "2"), "--task-max-cost", "0.25")
	u.turnlog(0, "answer", u.awaitDecision().ID, "no")
	assert.Equal(t, []string{"1 QUARANTINED 1", "2 COMMITTED 1"}, states(u.run(1, "wait", "r1")))
}

func TestOnlyAQuietTurnTimesOut(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `if [ $TURNLOG_TASK = 1 ]; then for i in $(seq 90); do echo busy | tee busy >&2; sleep 0.1; done; else echo last words; sleep 600; fi`)
	assert.Equal(t, []string{"1 COMMITTED 1", "2 QUARANTINED 1"}, states(u.run(1, "run", u.plan("1", "2"), "--idle-timeout", "6s", "--retries", "0")))
	transcript, err := u.api().Transcript(t.Context(), "r1.2")
	require.NoError(t, err)
	assert.Equal(t, "last words\n", *transcript.Stdout)
}

func TestPauseKillAndResume(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await go; echo $TURNLOG_ATTEMPT >>$TURNLOG_TASK.txt; if [ $turn = 2.1 ]; then `+hang+`; fi`)
	u.start(u.plan("1", "2 1"))
	u.note("1.1")
	u.turnlog(0, "pause", "r1")
	u.signal("go")
	u.awaitState("r1.1", "COMMITTED")
	assert.Zero(t, u.task("r1.2").Attempt)

	u.turnlog(0, "resume", "r1")
	pid := u.note("pid.2.1")
	killed := u.run(0, "kill", "r1")
	assert.False(t, alive(pid))
	assert.Equal(t, "KILLED [1 COMMITTED 1 2 PENDING 1]", fmt.Sprint(killed.State, " ", states(killed)))
	u.turnlog(1, "wait", "r1")

	u.turnlog(0, "restart", "r1")
	u.run(0, "wait", "r1")
	assert.Equal(t, "1\n2", u.git("show", "turnlog/r1:2.txt"))
}

func TestTheOperatorsToolsDriveARun(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `[ $turn != 1.1 ] || tool request_confirmation '{"prompt":"Sure?"}'; `+writeOwnFile)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "mine"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: u.command(t.Context(), binary, "mcp")}, nil)
	require.NoError(t, err)
	defer func() { assert.NoError(t, session.Close()) }()
	call := func(tool string, arguments map[string]any) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}

	assert.Contains(t, call("start_run", map[string]any{"plan": u.plan("1")}), `"id":"r1"`)
	u.awaitState("r1.1", "BLOCKED")
	assert.Contains(t, call("inbox", nil), "Sure?")
	assert.Contains(t, call("steer", map[string]any{"task": "r1.1", "text": "be brief"}), `"id":"s-1"`)
	assert.Contains(t, call("answer", map[string]any{"decision": "r1.1@d1", "value": true}), `"state":"answered"`)
	u.run(0, "wait", "r1")
	assert.Contains(t, call("status", map[string]any{"run": "r1"}), `"state":"DONE"`)
	assert.Contains(t, call("status", map[string]any{"run": "r9"}), "no run")
}

func TestRestartingOneTaskOfALoggedOutAgentRetriesTheOthersToo(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await 1.1; await 2.1; test -e "$NOTES/login" || { echo "Not logged in" >&2; exit 1; }; `+writeOwnFile)
	u.run(1, "run", u.plan("1", "2"))
	u.signal("login")
	u.turnlog(0, "steer", "r1.1", "--restart")
	assert.Equal(t, []string{"1 COMMITTED 2", "2 COMMITTED 2"}, states(u.run(0, "wait", "r1")))
}
