package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmaxmax/go-sse"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/client"
)

// composeWith gives a composition an agent that runs one script in each turn. Its prompt is the note .TURN.
// In a script, `add ID` proposes a node, and `hold` waits for the signal goTURN after writing the note atTURN.
func composeWith(t *testing.T, turns ...string) desk {
	u := newUser(t)
	script := `add() { tool propose_workflow_changes '{"summary":"Add '$1'.","ops":[{"op":"addNode","node":{"id":"'$1'","type":"end","name":"'$1'","config":{}}}]}'; }
hold() { echo $$ >"$NOTES/at$TURNLOG_ATTEMPT"; await go$TURNLOG_ATTEMPT; }
case $TURNLOG_ATTEMPT in
`
	for i, turn := range turns {
		script += fmt.Sprintf("%d) %s ;;\n", i+1, turn)
	}
	u.agent("a", "text", script+"esac")
	return u.compose("hello")
}

func (d desk) composition() client.Composition {
	composition, err := d.api().Composition(d.Context(), d.id)
	require.NoError(d, err)
	return composition
}

func (d desk) awaitIdle() {
	d.until("the turn's end", func() bool { return d.composition().TurnState == "idle" })
}

func (d desk) send(message string) {
	_, err := d.api().SendCompositionMessage(d.Context(), d.id, client.CompositionMessage{Message: message})
	require.NoError(d, err)
}

func (d desk) turn(message string) {
	d.send(message)
	d.awaitIdle()
}

// turns sums the turns up as "state changeSet".
func (d desk) turns() (all []string) {
	turns, err := d.api().CompositionTurns(d.Context(), d.id)
	require.NoError(d, err)
	for _, turn := range turns {
		all = append(all, strings.TrimSpace(turn.State+" "+turn.ChangeSet))
	}
	return all
}

func (d desk) nodes() (names []string) {
	var workflow struct{ Nodes []struct{ Name string } }
	require.NoError(d, json.Unmarshal(d.item(1).Content, &workflow))
	for _, node := range workflow.Nodes {
		names = append(names, node.Name)
	}
	return names
}

func (d desk) resolve(turn int, outcome string) string {
	return d.call("POST", "/changeset-resolution", fmt.Sprintf(`{"turnId":"c1@%d","outcome":%q,"fromPending":false}`, turn, outcome)).refusal()
}

func (d desk) undo(turn string) client.CompositionUndoResult {
	result, err := d.api().UndoCompositionTurn(d.Context(), d.id, turn)
	require.NoError(d, err)
	return result
}

// frames returns the composition's own frames, up to the first that says idle.
func (d desk) frames() (all []string) {
	response, err := http.DefaultClient.Do(d.newRequest("GET", "/api/v1/events?scope=c1&after=0", ""))
	require.NoError(d, err)
	defer func() { _ = response.Body.Close() }()
	for frame, err := range sse.Read(response.Body, nil) {
		require.NoError(d, err)
		if strings.HasPrefix(frame.Type, "composition-") {
			if all = append(all, frame.Type+" "+frame.Data); strings.Contains(frame.Data, `"idle"`) {
				break
			}
		}
	}
	return all
}

const upsertWave = `tool upsert_item '{"type":"tool","content":{"name":"wave","scriptTemplate":"echo by the AI"}}'`

func TestAnAITurnEditsThroughItsToolsAndCanBeUndone(t *testing.T) {
	d := composeWith(t,
		`tool get_composition {} >"$NOTES/seen"; `+upsertWave+`; tool remove_item '{"type":"tool","name":"old"}'; add one; add two
		add one >"$NOTES/rejected"; hold; tool upsert_item '{"type":"tool","content":{"name":"mine"}}' >"$NOTES/refused" || echo All done.`,
		`true`)
	d.add("tool", "old")
	d.add("tool", "mine")
	sent := d.call("POST", "/messages", `{"message":"Add two ends.","nodeIds":["end-1"]}`)
	assert.Contains(t, sent.body, `"turnState":"ai-working","applyMode":"live","currentTurnId":"c1@1"`)
	d.note("at1")
	assert.Regexp(t, `(?s)Greet people\..*nodes \["end-1"\].*Add two ends\.`, d.note(".1"))
	assert.Contains(t, d.note("seen"), `"workflowRevision":"`+d.item(1).ContentRevision)
	assert.Contains(t, d.note("rejected"), `"applied":false,"problems":[],"error":{"code":"duplicate-id","opIndex":0`)

	assert.Equal(t, "409 turn-running", d.call("POST", "/messages", `{"message":"And more."}`).refusal())
	assert.Equal(t, "409 turn-running", d.call("POST", "/turns/c1@1/undo", "").refusal())
	assert.Equal(t, "409 item-locked", d.edit(4, "the AI", "me").refusal())
	assert.Equal(t, "409 item-locked", d.call("DELETE", "/items/4", "").refusal())
	assert.Equal(t, 200, d.edit(3, "Write the tool", "Mine").status)
	assert.Equal(t, 200, d.edit(1, `"id":"end-1"`, `"id":"end-1","position":{"x":7,"y":7}`).status)
	assert.Equal(t, []string{"Start", "End"}, d.nodes())
	d.signal("go1")
	d.awaitIdle()

	assert.Contains(t, d.note("refused"), "the person has edited tool/mine during your turn")
	assert.Equal(t, []string{"Start", "End", "one", "two"}, d.nodes())
	assert.Contains(t, string(d.item(1).Content), `"position":{"x":7,"y":7}`, "a move makes no change set stale, and is kept")
	assert.Equal(t, []string{"workflow/hello ai*", "tool/mine user*", "tool/wave ai*"}, d.drafts())
	assert.Equal(t, []string{"204 ", "409 changeset-resolved"}, []string{d.resolve(1, "applied"), d.resolve(1, "rejected")})
	assert.Regexp(t, `composition-turn {"compositionId":1,"turnId":"c1@1","state":"ai-working"}
composition-item-changed {"compositionId":1,"itemId":4,"contentRevision":"sha256:\w+","author":"ai","turnId":"c1@1"}
composition-item-changed {"compositionId":1,"itemId":2,"contentRevision":null,"author":"ai","turnId":"c1@1"}
composition-item-changed .*"itemId":3.*"author":"user","turnId":null}
composition-changeset {"compositionId":1,"turnId":"c1@1","changeSet":{"id":"c1@1","baseRevision":"sha256:\w+","author":"agent:axiom-workbench","summary":"Add one.\\nAdd two.","ops":\[{.*}\]}}
composition-item-changed .*"itemId":1.*"author":"ai","turnId":"c1@1"}
composition-turn {"compositionId":1,"turnId":"c1@1","state":"idle"}$`, strings.Join(d.frames(), "\n"))
	assert.Regexp(t, `"text":"Add two ends.".*All done\.`, d.call("GET", "/conversation", "").body)
	assert.Contains(t, d.call("GET", "?asOf="+sent.header.Get("Turnlog-Position"), "").body, "ai-working")

	d.edit(1, `"name":"two"`, `"name":"Second"`)
	d.turnlog(0, "stop")
	d.turnlog(0, "runs")
	d.turn("Anything else?")
	assert.Regexp(t, `(?s)Recap.*Add two ends\..*All done\..*c1@1 were applied.*name \(from "two" to "Second"\) of node "two".*tool/mine: changed scriptTemplate`, d.note(".2"))

	assert.Regexp(t, `removed +tool/wave\n +skipped +workflow/hello: in part, to keep node/two`, d.turnlog(0, "undo", "c1@1", "--dry-run"))
	undone := d.undo("c1@1")
	assert.Equal(t, [][]string{{"tool/old", "workflow/hello"}, {"tool/wave"}, {"workflow/hello"}, {"node/two"}},
		[][]string{undone.Restored, undone.Removed, undone.Skipped, undone.Kept})
	assert.False(t, undone.WorkflowRestorable)
	assert.NotContains(t, string(undone.WorkflowBefore), `"one"`)
	assert.Equal(t, []string{"Start", "End", "Second"}, d.nodes())
	assert.Contains(t, d.call("GET", "/turns", "").body, `"undoable":false,"undoneBy":"c1@u1"`)

	assert.True(t, d.undo(undone.ID).WorkflowRestorable)
	assert.Equal(t, []string{"Start", "End", "one", "Second"}, d.nodes())
	assert.Equal(t, []string{"workflow/hello user*", "tool/mine user*", "tool/wave user*"}, d.drafts())
	assert.NotContains(t, d.read(filepath.Join(d.home, "server.log")), "ERROR")
}

func TestAChangeSetInReviewIsResolvedExactlyOnce(t *testing.T) {
	d := composeWith(t, `add one`, `add two`, `add two`)
	require.Equal(t, 200, d.call("PATCH", "", `{"applyMode":"review"}`).status)
	base := d.item(1).ContentRevision
	d.turn("First.")
	d.turn("Second.")
	assert.Contains(t, d.note(".2"), "c1@1 still wait for the person's review")
	waiting := d.composition()
	assert.Equal(t, []string{"c1@1", "c1@1", base}, []string{waiting.PendingTurnID, waiting.PendingChangeSet.ID, d.item(1).ContentRevision})

	var tabs sync.WaitGroup
	for _, outcome := range []string{"applied", "accepted", "applied"} {
		tabs.Go(func() { assert.Equal(t, "204 ", d.resolve(1, outcome)) })
	}
	tabs.Wait()
	assert.Equal(t, 200, d.save(1, string(d.item(1).Content), base).status, "a client that applies the set itself may save it")
	assert.Len(t, decoded[[]client.CompositionRevision](t, d.call("GET", "/items/1/revisions", "")), 2)

	assert.Equal(t, "c1@2", d.composition().PendingTurnID)
	assert.Equal(t, []string{"409 changeset-stale", "204 "}, []string{d.resolve(2, "applied"), d.resolve(2, "stale")})
	d.awaitIdle()
	assert.Equal(t, []string{"204 ", "409 changeset-resolved"}, []string{d.resolve(3, "rejected"), d.resolve(3, "applied")})
	assert.Equal(t, []string{"completed applied", "completed stale", "completed rejected"}, d.turns())
	assert.Equal(t, []string{"Start", "End", "one"}, d.nodes())
	assert.Nil(t, d.composition().PendingChangeSet)
}

func TestAStaleChangeSetIsAskedForAgainOnce(t *testing.T) {
	d := composeWith(t, `add one; hold`, `add one; hold`)
	d.send("Add an end.")
	d.note("at1")
	d.edit(1, `"Start"`, `"Begin"`)
	d.signal("go1")
	d.note("at2")
	assert.Regexp(t, `(?s)from "Start" to "Begin".*was stale.*Add an end\.`, d.note(".2"))
	d.edit(1, `"End"`, `"Finish"`)
	d.signal("go2")
	d.awaitIdle()

	assert.Equal(t, []string{"completed stale", "completed stale"}, d.turns())
	assert.Equal(t, []string{"Begin", "Finish"}, d.nodes())
	assert.Contains(t, d.call("GET", "/conversation", "").body, "Ask again if you still want them.")
}

func TestATurnThatDoesNotCompleteKeepsItsItemsAndDropsItsOps(t *testing.T) {
	d := composeWith(t, upsertWave+`; add one; hold`, `add one; echo broken >&2; false`, `add one; hold`, `hold`)
	d.send("Interrupted.")
	agent := d.note("at1")
	require.NoError(t, d.api().InterruptComposition(t.Context(), d.id))
	d.awaitIdle()
	assert.False(t, alive(agent))
	assert.Equal(t, 200, d.edit(2, "the AI", "me").status)

	d.turn("Failing.")
	assert.Contains(t, d.note(".2"), "c1@1 were dropped")
	assert.Contains(t, d.call("GET", "/turns", "").body, "broken")

	d.send("Crashing.")
	d.note("at3")
	server := d.server().PID
	require.NoError(t, syscall.Kill(server, syscall.SIGKILL))
	d.until("the server to end", func() bool { return !alive(fmt.Sprint(server)) })
	d.turnlog(0, "runs")
	d.awaitIdle()
	assert.Equal(t, []string{"interrupted", "failed", "interrupted"}, d.turns())
	assert.Equal(t, []string{"Start", "End"}, d.nodes())

	d.send("Deleted.")
	agent = d.note("at4")
	require.NoError(t, d.api().DeleteComposition(t.Context(), d.id))
	d.until("the agent to end", func() bool { return !alive(agent) })
}

func TestARealAgentComposes(t *testing.T) {
	type object = map[string]any
	u := newUser(t)
	work := agenttest.Steps(
		agenttest.CallTool("get_composition", object{}),
		agenttest.CallTool("upsert_item", object{"type": "action-type", "content": object{"name": "greet", "codeTemplate": "export const run = () => ({greeting: 'hi'})"}}),
		agenttest.CallTool("propose_workflow_changes", object{"ops": []object{
			{"op": "addNode", "node": object{"id": "g", "type": "action", "name": "Greet", "config": object{"actionType": "greet"}}},
			{"op": "updateEdge", "id": "edge-1", "patch": object{"target": "g"}},
			{"op": "addEdge", "edge": object{"id": "e", "source": "g", "target": "end-1", "priority": 0, "isDefault": false}},
		}}),
		agenttest.CallTool("validate_composition", object{}),
		agenttest.Shell("mkdir -p made && sh -c 'echo ran > ran'"),
	)
	env := agenttest.Env(u, agenttest.Claude, agenttest.Serve(u, func(request agenttest.Request) agenttest.Reply {
		if strings.Contains(request.Prompt, "Comment: No shell.") {
			return agenttest.Say("Then I am done.")
		}
		return work(request)
	}))
	path := env[slices.IndexFunc(env, func(pair string) bool { return strings.HasPrefix(pair, "PATH=") })]
	u.env = slices.Concat(u.env, env, []string{path + ":" + os.Getenv("PATH")}) // The agent runs in the server's environment.
	d := u.compose("hello")

	d.send("Add a greeting.")
	asked := u.awaitDecision()
	assert.Equal(t, "permission", asked.Kind, "only Turnlog's own tools need no leave")
	assert.Contains(t, u.turnlog(0, "inbox"), "mkdir")
	require.Equal(t, 200, u.http("POST", "/api/v1/decisions/"+asked.ID+"/answer", `{"value":false,"comment":"No shell."}`).status)
	u.until("the turn that brings the comment", func() bool { return len(d.turns()) == 2 })
	d.awaitIdle()

	assert.Equal(t, []string{"completed applied", "completed"}, d.turns())
	assert.Equal(t, "Then I am done.", u.events("dispatch.done")[1].Body)
	assert.Equal(t, []string{"Start", "End", "Greet"}, d.nodes())
	assert.Contains(t, d.call("POST", "/publish", `{"itemIds":[1,2]}`).body, `"created":2`)
}
