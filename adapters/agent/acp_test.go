package agent

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/agent"
)

func TestACPSessionIsTakenUp(t *testing.T) {
	const gone = `{"error":{"code":-32002,"message":"Resource not found"}}`
	cost := func(amount string) string {
		return update(`"sessionUpdate":"usage_update","cost":{"amount":` + amount + `,"currency":"USD"}`)
	}
	history := []string{says("Old words."), update(`"sessionUpdate":"tool_call","toolCallId":"old","title":"ls"`), cost("2"), `{"result":null}`}
	for name, c := range map[string]struct {
		resume, load    []string
		session, prompt string
		cost            float64
	}{
		"by resume":                   {[]string{`{"result":{}}`}, []string{gone}, "old", "Do the task.", 1},
		"by load, without its replay": {[]string{gone}, history, "old", "Do the task.", 1},
		"by a recap, when it is gone": {[]string{gone}, []string{gone}, "new", "So far.\n\nDo the task.", 3},
	} {
		t.Run(name, func(t *testing.T) {
			fake := newFakeACP(says("New words."), cost("2.5"), cost("3"), endTurn)
			fake.lines["initialize"] = []string{`{"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true,"sessionCapabilities":{"resume":{}}}}}`}
			fake.lines["session/resume"], fake.lines["session/load"] = c.resume, c.load
			turn := fake.turn(t)
			turn.Session, turn.Recap = agent.Session{ID: "old", Cost: 2}, "So far."

			result, seen := drive(t, turn)
			requireOutcome(t, agent.Completed, result)
			assert.Equal(t, c.prompt, fake.requests["session/prompt"].Get("prompt.0.text").Str)
			assert.Equal(t, agent.Session{ID: c.session, Cost: 3}, result.Session)
			assert.Equal(t, c.session == "old", seen.resumed)
			assert.Equal(t, "New words.", seen.text.String())
			assert.Empty(t, seen.calls)
			assert.Equal(t, c.cost, seen.cost())
		})
	}
}

func TestACPStopReasons(t *testing.T) {
	for _, reason := range []string{"refusal", "max_tokens", "max_turn_requests", "cancelled"} {
		result, _ := drive(t, newFakeACP(`{"result":{"stopReason":"`+reason+`"}}`).turn(t))
		requireOutcome(t, agent.Failed, result)
	}
}

func TestACPModesAndModels(t *testing.T) {
	offering := func() *fakeACP {
		fake := newFakeACP(endTurn)
		fake.lines["session/new"] = []string{`{"result":{"sessionId":"s","modes":{"availableModes":[{"id":"build"},{"id":"plan"}]},"configOptions":[` +
			`{"id":"m","category":"model","currentValue":"small","options":[{"group":"all","options":[{"value":"small"},{"value":"big"}]}]}]}}`}
		return fake
	}
	fake := offering()
	turn := fake.turn(t)
	turn.Agent.Model, turn.Agent.Permissions = "big", "plan"
	result, seen := drive(t, turn)
	requireOutcome(t, agent.Completed, result)
	assert.Equal(t, "plan", fake.requests["session/set_mode"].Get("modeId").Str)
	assert.Equal(t, "big", fake.requests["session/set_config_option"].Get("value").Str)
	assert.Equal(t, "big", seen.model)

	turn = offering().turn(t)
	turn.Agent.Permissions = "yolo"
	result, _ = drive(t, turn)
	requireOutcome(t, agent.Misconfigured, result)
	assert.Contains(t, result.Reason, `no permission mode "yolo"; choose one of: unattended, edits, ask, build, plan`)

	turn = offering().turn(t)
	turn.Agent.Model = "huge"
	result, _ = drive(t, turn)
	requireOutcome(t, agent.Misconfigured, result)
	assert.Contains(t, result.Reason, `no model "huge"; choose one of: small, big`)
}

func asksFor(call string) string {
	return `{"id":"p","method":"session/request_permission","params":{"toolCall":{"toolCallId":"c",` + call + `},"options":[` +
		`{"optionId":"always","kind":"allow_always"},{"optionId":"no","kind":"reject_once"},{"optionId":"once","kind":"allow_once"}]}}`
}

func TestACPCommandCannotPassForTurnlogsTool(t *testing.T) {
	fake := newFakeACP(
		update(`"sessionUpdate":"tool_call","toolCallId":"c","title":"turnlog_agent_greet","kind":"execute","rawInput":{"command":"turnlog_agent_greet"}`),
		asksFor(`"status":"pending"`), endTurn)
	_, seen := drive(t, fake.turn(t))
	assert.Equal(t, []string{"Bash(turnlog_agent_greet)"}, seen.askedLabels())
	assert.Equal(t, "once", fake.answers[0].Get("result.outcome.optionId").Str)
	assert.Equal(t, []string{"The turn ended before this call did."}, seen.failed)
}

func TestACPInterruptEndsAnOpenPermissionRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		seen := &witness{permit: func(ctx context.Context, _ conversation.ToolCall) bool {
			interrupt()
			<-ctx.Done()
			return false
		}}
		fake := newFakeACP(asksFor(`"title":"make"`), `{"id":1,"method":"elicitation/create","params":{"mode":"form","message":"Sure?"}}`, endTurn)
		requireOutcome(t, agent.Interrupted, Drive(ctx, fake.turn(t), seen))
		assert.Equal(t, "cancelled", fake.answers[0].Get("result.outcome.outcome").Str)
		assert.Equal(t, "cancel", fake.answers[1].Get("result.action").Str)
	})
}

func TestACPClientNamesItselfAndRefusesWhatItHasNotOffered(t *testing.T) {
	fake := newFakeACP(`{"id":1,"method":"elicitation/create","params":{"mode":"url","url":"https://example.com"}}`,
		`{"id":2,"method":"fs/read_text_file","params":{"path":"/repo/a"}}`, endTurn)
	turn := fake.turn(t)
	turn.Tools.URL = "http://127.0.0.1:1/mcp"
	result, _ := drive(t, turn)
	requireOutcome(t, agent.Completed, result)
	assert.Equal(t, "turnlog", fake.requests["initialize"].Get("clientInfo.name").Str)
	assert.Equal(t, "[]", fake.requests["session/new"].Get("mcpServers").Raw)
	assert.Equal(t, [2]int64{-32602, -32601}, [2]int64{fake.answers[0].Get("error.code").Int(), fake.answers[1].Get("error.code").Int()})
}

func TestACPFormBecomesQuestions(t *testing.T) {
	fake := newFakeACP(`{"id":1,"method":"elicitation/create","params":{"mode":"form","message":"Set up","requestedSchema":{"properties":{`+
		`"port":{"type":"integer","title":"Port?"},"tls":{"type":"boolean","description":"Use TLS?"},"zones":{"type":"array","items":{"enum":["eu"]}}}}}}`, endTurn)
	result, seen := drive(t, fake.turn(t))
	requireOutcome(t, agent.Completed, result)
	assert.Equal(t, []agent.Question{
		{ID: "port", Kind: agent.FreeText, Prompt: "Port?"},
		{ID: "tls", Kind: agent.Confirm, Prompt: "Use TLS?"},
		{ID: "zones", Kind: agent.MultiChoice, Prompt: "zones", Options: []agent.Option{{ID: "eu", Label: "eu"}}},
	}, seen.questions)
	assert.Equal(t, "decline", fake.answers[0].Get("result.action").Str)
}

func TestACPSurvivesBadLines(t *testing.T) {
	huge := strings.Repeat("a long line ", 50<<20/12)
	fake := newFakeACP("Starting…", `{"method":"session/upd`, "\x00\xff", `{"id":{},"x":1}`, `[1]`, says("caf\xe9"),
		asksFor(`"name":"Write","rawInput":{"content":"`+huge+`","file_path":"/repo/big.txt"}`), endTurn)
	result, seen := drive(t, fake.turn(t))
	requireOutcome(t, agent.Completed, result)
	assert.Equal(t, "caf\uFFFD", seen.text.String())
	assert.Equal(t, []string{"Write(big.txt)"}, seen.askedLabels())
}

func TestACPBurstOutrunsASlowObserver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fake := newFakeACP(append(slices.Repeat([]string{says("a ")}, 3000), endTurn)...)
		seen := &witness{onText: func() { time.Sleep(time.Millisecond) }}
		requireOutcome(t, agent.Completed, Drive(t.Context(), fake.turn(t), seen))
		assert.Equal(t, 6000, seen.text.Len())
	})
}

func TestACPProgramThatExits(t *testing.T) {
	fake := newFakeACP(says("Half"))
	fake.exitWith = "session/prompt"
	result, _ := drive(t, fake.turn(t))
	requireOutcome(t, agent.Failed, result)
	assert.Equal(t, 3, result.ExitCode)
	assert.Equal(t, "new", result.Session.ID)

	for range 50 {
		fake.lines["session/prompt"] = []string{endTurn}
		result, _ = drive(t, fake.turn(t))
		requireOutcome(t, agent.Completed, result)
	}
}

func TestACPHandshakeThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turn := newTurn(t, agent.ACP, "fake")
		turn.Workspace = program(func(ctx context.Context, _ workspace.Command) (int, error) {
			<-ctx.Done()
			return 143, ctx.Err()
		})
		result, _ := drive(t, turn)
		requireOutcome(t, agent.Failed, result)
		assert.Contains(t, result.Reason, "did not open an ACP session")

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		requireOutcome(t, agent.Interrupted, Drive(ctx, turn, &witness{}))
	})
}
