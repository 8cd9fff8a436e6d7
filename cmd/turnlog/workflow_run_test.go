package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/client"
)

// flowOf is a workflow with the nodes start and end, others as `ID TYPE CONFIG`, and edges as `FROM>TO` with any more members.
func flowOf(name, inputs string, parts ...string) string {
	var edges []string
	nodes := []string{`{"id":"start","type":"start","config":{"inputs":` + inputs + `}}`, `{"id":"end","type":"end"}`}
	for i, part := range parts {
		id, rest, _ := strings.Cut(part, " ")
		if source, target, isEdge := strings.Cut(id, ">"); isEdge {
			edges = append(edges, fmt.Sprintf(`{"id":%q,"source":%q,"target":%q,"priority":%d%s}`, source+"-"+target, source, target, i, strings.TrimSuffix(","+rest, ",")))
		} else {
			kind, config, _ := strings.Cut(rest, " ")
			nodes = append(nodes, fmt.Sprintf(`{"id":%q,"type":%q,"config":%s}`, id, kind, config))
		}
	}
	return fmt.Sprintf(`{"id":%[1]q,"name":%[1]q,"nodes":[%s],"edges":[%s]}`, name, strings.Join(nodes, ","), strings.Join(edges, ","))
}

// oneStep is a workflow of one action, whose type has the workflow's name.
func oneStep(name, config string) string {
	return flowOf(name, "[]", fmt.Sprintf(`act action {"actionType":%q%s}`, name, config), "start>act", "act>end")
}

func scriptAction(name, script, more string) string {
	return fmt.Sprintf(`{"name":%q,"executionMode":"script","scriptTemplate":%q%s}`, name, script, more)
}

// publish puts a workflow into the catalog, with action types and tools.
func (u *user) publish(flow string, items ...string) {
	u.Helper()
	nameOf := func(document string) string { return decoded[struct{ Name string }](u, answer{body: document}).Name }
	d := u.compose(nameOf(flow))
	require.Equal(u, 200, d.save(1, flow, d.item(1).ContentRevision).status)
	ids := "1"
	for _, content := range items {
		item := d.add(map[bool]string{true: "action-type", false: "tool"}[strings.Contains(content, "executionMode")], nameOf(content))
		saved := d.save(item.ID, content, item.ContentRevision)
		require.Equal(u, 200, saved.status, saved.body)
		ids += fmt.Sprint(",", item.ID)
	}
	published := d.call("POST", "/publish", `{"force":true,"itemIds":[`+ids+`]}`)
	require.Equal(u, 200, published.status, published.body)
}

func (u *user) workflow(code int, args ...string) client.WorkflowRun {
	u.Helper()
	return asJSON[client.WorkflowRun](u, code, append([]string{"workflow"}, args...)...)
}

func pathOf(run client.WorkflowRun) string {
	var nodes []string
	for _, visit := range run.History {
		nodes = append(nodes, visit.NodeID)
	}
	return strings.Join(nodes, " ")
}

const withNotes = `,"environment":{"NOTES":"${secret:NOTES}"}`

func TestAWorkflowForksAsksAPersonAndKeepsInputsAsData(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "PLAIN=open sesame", "OTHER=not for scripts")
	u.publish(flowOf("triage", `[{"name":"title","required":true},{"name":"count","type":"number","defaultValue":2}]`,
		`echo action {"actionType":"echo","inputs":{"text":"context.title","n":"context.count"},"outputs":[{"name":"said","contextKey":"echoed"}]}`,
		`pause wait {"duration":"PT0.05S"}`,
		`check human-task {"title":"'Check ' += context.next","outputs":[{"name":"ok","type":"boolean"},{"name":"score","type":"number","required":true},{"name":"note"}]}`,
		`other wait {"duration":"P1D"}`,
		"start>echo", "start>pause", "echo>check", "pause>check", `check>end "condition":"context.ok and context.score > 5"`, `check>other "isDefault":true`, "other>end"),
		scriptAction("echo", `echo "key: $KEY$OTHER" >&2; printf %s {{inputs.text}} >said; echo '{"said":"early"}'; echo "{\"said\":\"$PWD/said\",\"next\":$(({{inputs.n}}+1))}"`,
			`,"inputs":[{"name":"text","type":"string"},{"name":"n","type":"number"}],"environment":{"KEY":"${secret:PLAIN}"}`))

	assert.Contains(t, u.turnlog(1, "workflow", "run", "triage"), `"title" is required`)
	assert.Contains(t, u.turnlog(1, "workflow", "run", "triage", "--input", "title=a", "--input", "count=many"), `"count" must be of type number`)
	assert.Contains(t, u.turnlog(1, "workflow", "run", "nothing"), "no workflow is published")
	title := "it's \"$(echo no)\" `echo no`; * {{inputs.n}}\n"
	u.workflow(0, "run", "triage", "--detach", "--input", "title="+title)

	var form []client.Decision
	u.until("the form", func() bool { form = asJSON[[]client.Decision](u, 0, "inbox"); return len(form) == 3 })
	assert.Equal(t, []string{"human-task", "confirm", "Check 3\n\nok"}, []string{form[0].Kind, form[0].Type, form[0].Prompt})
	waiting := u.http("GET", "/api/v1/workflow-runs/w1", "")
	u.killServer()
	for i, value := range []string{"yes", "high", "-"} {
		require.Equal(t, 0, u.try("runs").code)
		_, err := u.api().Answer(t.Context(), form[i].ID, client.Answer{Value: value})
		require.NoError(t, err)
	}
	again := u.awaitDecision()
	assert.Contains(t, again.Prompt, `"score" must be of type number`)
	u.turnlog(0, "answer", again.ID, "7")

	run := u.workflow(0, "wait", "w1")
	assert.Equal(t, "start echo pause check end", pathOf(run))
	assert.ElementsMatch(t, []string{"start-echo", "start-pause", "echo-check", "pause-check", "check-end"}, run.EdgeIDs)
	assert.Equal(t, map[string]any{"ok": true, "score": 7.0}, run.History[3].Output)
	assert.Equal(t, title, u.read(run.Context["echoed"].(string)))
	assert.Contains(t, run.History[1].Log, "key: [redacted]\n")
	assert.NotContains(t, u.turnlog(0, "log", "export"), "open sesame")
	assert.Equal(t, waiting.body, u.http("GET", "/api/v1/workflow-runs/w1?asOf="+waiting.header.Get("Turnlog-Position"), "").body)
	assert.Regexp(t, `w1 +triage +1 +completed`, u.turnlog(0, "workflow", "runs", "triage"))
	assert.Empty(t, asJSON[[]client.WorkflowRunSummary](u, 0, "workflow", "runs", "another"))
}

func TestAScriptIsRetriedTimedOutRestartedAndCancelled(t *testing.T) {
	u := newUser(t)
	u.publish(oneStep("flaky", `,"retry":{"maxAttempts":3,"delay":"PT0.01S"}`),
		scriptAction("flaky", `echo >>tries; case $(wc -l <tries) in *1) exit 3;; *2) ;; *) echo '{"n":3}';; esac`, `,"outputs":[{"name":"n","type":"number","required":true}]`))
	progress := u.turnlog(0, "workflow", "run", "flaky")
	assert.Regexp(t, `(?s)completed.*{"n":3}.*act failed: the script exited with 3.*act failed: .*"n" is required`, progress)

	u.publish(oneStep("slow", ""), scriptAction("slow", "sleep 600", `,"timeoutSeconds":1`))
	assert.Equal(t, `node "act": it was stopped at its time limit of 1s`, u.workflow(1, "run", "slow").FailureReason)

	u.publish(oneStep("long", ""), scriptAction("long", `echo >>tries; sleep 600 & echo $! >"$NOTES/pid$(grep -c '' tries)"; wait`, withNotes))
	assert.Equal(t, "running", u.workflow(0, "run", "long", "--detach").Status)
	first := u.note("pid1")
	u.publish(oneStep("long", ""), scriptAction("long", "exit 1", ""))
	u.killServer()
	assert.Equal(t, "running", u.workflow(0, "status", "w3").Status)
	second := u.note("pid2") // Of the version that the run began with.
	assert.Equal(t, "cancelled", u.workflow(0, "cancel", "w3").Status)
	u.until("the scripts to end", func() bool { return !alive(first) && !alive(second) })
	assert.Equal(t, "completed", u.workflow(0, "cancel", "w1").Status)
	assert.Equal(t, "404 workflow-run-not-found", u.http("POST", "/api/v1/workflow-runs/w9/cancel", "").refusal())
}

func TestAnAgentActionCallsItsToolsAsksAndSurvivesACrash(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `case $TURNLOG_ATTEMPT in
		1) await never;;
		2) tool shout '{}' >"$NOTES/refused" || tool whisper '{}' >>"$NOTES/refused" || tool request_confirmation '{"prompt":"Loudly?"}';;
		*) echo "Done: {\"loud\": \"$(tool shout '{"word":"a; b"}')\"}";;
	esac`)
	u.publish(oneStep("speak", `,"inputs":{"topic":"'tea'"}`),
		`{"name":"speak","executionMode":"agent","promptTemplate":"Speak of {{inputs.topic}}.","allowedTools":["mcp__axiom-tools__shout"],
			"inputs":[{"name":"topic","type":"string"}],"outputs":[{"name":"loud","type":"string","required":true}]}`,
		`{"name":"shout","parameters":[{"name":"word","type":"string","required":true}],"scriptTemplate":"tr a-z A-Z <{{word_file}}"}`,
		`{"name":"whisper","scriptTemplate":"true"}`)
	u.workflow(0, "run", "speak", "--detach")
	assert.Regexp(t, `(?s)^Speak of tea\..*- loud \(string, required\)`, u.note(".1"))
	u.killServer()
	u.turnlog(0, "runs")
	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	assert.Equal(t, map[string]any{"loud": "A; B"}, u.workflow(0, "wait", "w1").Context)
	assert.Contains(t, u.note(".3"), "Question: Loudly?\nAnswer: Yes")
	assert.Regexp(t, `(?s)"word" is required.*unknown tool "whisper"`, u.note("refused"))
	assert.Empty(t, asJSON[[]client.Run](u, 0, "runs"))
}

func TestAReceiverTakesItsEventOrTimesOut(t *testing.T) {
	u := newUser(t)
	u.publish(flowOf("await", `[{"name":"id"}]`,
		`first receive-event {"eventType":"ping","match":["event.id == context.id"],"outputs":[{"contextKey":"from","expression":"event.from"}]}`,
		`early receive-event {"eventType":"pong"}`, `never receive-event {"eventType":"ping","lookback":"none","timeout":"PT0.05S"}`, `ask human-task {}`,
		"start>first", "first>early", "early>never", "never>end", `never>ask "isTimeout":true`, "ask>end"))
	u.workflow(0, "run", "await", "--detach", "--inputs", `{"id":"7"}`)
	for _, event := range []string{`{"type":"pong"}`, `{"type":"ping","id":"8","from":"x"}`, `{"type":"ping","id":"7","from":"y"}`} {
		u.turnlog(0, "workflow", "send", "w1", event)
	}
	u.awaitDecision()
	assert.Equal(t, "400 invalid-event", u.http("POST", "/api/v1/workflow-runs/w1/events", `{}`).refusal())
	run := u.workflow(0, "cancel", "w1")
	assert.Equal(t, "start first early never ask", pathOf(run))
	assert.Equal(t, map[string]any{"id": "7", "from": "y", "type": "pong"}, run.Context)
	assert.Empty(t, asJSON[[]client.Decision](u, 0, "inbox"))
	assert.Equal(t, "409 workflow-run-ended", u.http("POST", "/api/v1/workflow-runs/w1/events", `{"type":"ping"}`).refusal())
}

func TestANodeActionReturnsItsOutput(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("node is not installed")
	}
	u := newUser(t)
	module := func(body string) string {
		return fmt.Sprintf(`{"name":"js","executionMode":"node","inputs":[{"name":"a","type":"object"}],"codeTemplate":%q}`, "export async function run(inputs, ctx) {"+body+"}")
	}
	flow := oneStep("js", `,"inputs":{"a":["$HOME; x"]}`)
	u.publish(flow, module(`setInterval(() => {}, 1e6); ctx.log('{"not":"this"}'); return {said: (await ctx.exec("echo", inputs.a)).stdout, id: ctx.taskId}`))
	assert.Equal(t, map[string]any{"said": "$HOME; x\n", "id": "w1.1"}, u.workflow(0, "run", "js").Context)
	u.publish(flow, module(`throw new Error("no luck")`))
	assert.Regexp(t, `(?s)Error: no luck.*\(action.mjs:1:`, u.workflow(1, "run", "js").FailureReason)
}

func TestADraftIsSimulatedAndAToolTestedWithNothingRecorded(t *testing.T) {
	u := newUser(t)
	before := u.events()
	draft := json.RawMessage(flowOf("draft", "[]", `act action {"actionType":"unpublished"}`, `day wait {"duration":"P1D"}`, "start>act", "act>day", "day>end"))
	blocked, err := u.api().SimulateWorkflow(t.Context(), client.SimulateWorkflow{Workflow: draft})
	require.NoError(t, err)
	assert.Equal(t, []any{"blocked", "act"}, []any{blocked.Status, blocked.ActiveBranches[0].NodeID})
	done, err := u.api().SimulateWorkflow(t.Context(), client.SimulateWorkflow{Workflow: draft, Mocks: []client.WorkflowMock{{NodeID: "act", Output: map[string]any{"a": "b"}}}})
	require.NoError(t, err)
	assert.Equal(t, []any{"completed", map[string]any{"a": "b"}}, []any{done.Status, done.Context})
	assert.Equal(t, "422 invalid-workflow", u.http("POST", "/api/v1/workflows/simulate", `{"workflow":{"nodes":3}}`).refusal())

	tool := `{"name":"t","parameters":[{"name":"p","type":"string"}],"scriptTemplate":"printf %s {{p}} | wc -c; echo oh >&2; exit 4"}`
	result, err := u.api().TestTool(t.Context(), client.TestTool{Tool: json.RawMessage(tool), Arguments: map[string]any{"p": strings.Repeat("x", 300_000)}})
	require.NoError(t, err)
	assert.Equal(t, []any{4, "300000", "oh\n"}, []any{result.ExitCode, strings.TrimSpace(result.Stdout), result.Stderr})
	assert.Equal(t, "400 invalid-arguments", u.http("POST", "/api/v1/tools/test", `{"tool":`+tool+`,"arguments":{"p":"\u0000"}}`).refusal())
	assert.Equal(t, "422 invalid-tool", u.http("POST", "/api/v1/tools/test", `{"tool":{"name":"t","scriptTemplate":"echo {{q}}"}}`).refusal())
	assert.Equal(t, before, u.events())
}

func TestTheOfflineWorkflowCommands(t *testing.T) {
	u := newUser(t)
	u.write("flow.json", "\ufeff"+strings.ReplaceAll(oneStep("one", `,"x-own":12345678901234567890`), ",", ",\r\n"))
	assert.True(t, asJSON[struct{ Valid bool }](u, 0, "workflow", "validate", "flow.json").Valid)
	change := func(op string) {
		u.write("set.json", fmt.Sprintf(`{"baseRevision":%q,"ops":[%s]}`, asJSON[string](u, 0, "workflow", "revision", "flow.json"), op))
	}
	change(`{"op":"removeNode","id":"nothing"}`)
	assert.Regexp(t, `(?s)"code": "target-missing",\s+"opIndex": 0`, string(asJSON[json.RawMessage](u, 1, "workflow", "apply", "flow.json", "set.json")))
	change(`{"op":"removeNode","id":"end"}`)
	u.write("changed.json", u.turnlog(0, "workflow", "apply", "flow.json", "set.json"))
	assert.Contains(t, u.read("changed.json"), "12345678901234567890")
	assert.Contains(t, u.turnlog(1, "workflow", "validate", "changed.json"), "error: the workflow needs an end node (NO_END_NODE)")
	assert.Equal(t, 42, asJSON[int](u, 0, "workflow", "eval", "context.a + event.b", "--context", `{"a":"40"}`, "--event", `{"b":2}`))
	assert.Contains(t, u.turnlog(1, "workflow", "eval", "'a'.length()"), "unsupported")
	assert.Contains(t, u.turnlog(2, "workflow", "eval", "1", "--context", "[]"), "not an object")
	assert.NoFileExists(t, filepath.Join(u.home, "server.json"))
}

func TestARealAgentDoesAnActionWithItsTools(t *testing.T) {
	u := newUser(t)
	const allowed = "sh -c 'echo ran >ran; cat ran'"
	agent := u.install(agenttest.Claude, func(request agenttest.Request) agenttest.Reply {
		answer := agenttest.Say(fmt.Sprintf("Here:\n```json\n{\"heard\": %q}\n```", strings.Join(request.Results, " ")))
		return agenttest.Steps(agenttest.CallTool("shout", map[string]any{"word": "tea"}), agenttest.Shell(allowed), answer)(request)
	})
	u.turnlog(0, "stop") // An action's agent has the server's environment.
	u.publish(oneStep("speak", ""),
		`{"name":"speak","executionMode":"agent","promptTemplate":"Speak.","allowedTools":["mcp__axiom-tools__shout","Bash(`+allowed+`)"]}`,
		`{"name":"shout","parameters":[{"name":"word","type":"string"}],"scriptTemplate":"tr a-z A-Z <<<{{word}}"}`)
	assert.Regexp(t, `(?s)TEA.*ran`, u.workflow(0, "run", "speak", "--agent", agent).Context["heard"])
}

func TestAnAgentActionIsStoppedAtItsTimeLimit(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", "await never")
	u.publish(oneStep("slow", ""), `{"name":"slow","executionMode":"agent","promptTemplate":"Think.","timeoutSeconds":1}`)
	assert.Contains(t, u.turnlog(1, "workflow", "run", "slow", "--agent", "unknown"), "unknown")
	assert.Equal(t, `node "act": it was stopped at its time limit of 1s`, u.workflow(1, "run", "slow").FailureReason)
}

func TestAWorkflowKeepsItsSecretThroughARestartFromAShellWithoutIt(t *testing.T) {
	u := newUser(t)
	without := u.env
	u.env = append(slices.Clip(without), "DEPLOY=open sesame")
	u.publish(flowOf("late", `[]`, `check human-task {"title":"'Go?'"}`, `act action {"actionType":"late"}`, "start>check", "check>act", "act>end"),
		scriptAction("late", `test ${#KEY} = 11`, `,"environment":{"KEY":"${secret:DEPLOY}"}`))
	u.workflow(0, "run", "late", "--detach")
	asked := u.awaitDecision()
	u.turnlog(0, "stop")

	u.env = without
	u.turnlog(0, "answer", asked.ID, "done")
	assert.Equal(t, "start check act end", pathOf(u.workflow(0, "wait", "w1")))
}
