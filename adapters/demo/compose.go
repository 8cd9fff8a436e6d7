package demo

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/turnlog/turnlog/domain/workflow"
)

// The demo's composition, and what its agent is asked first.
const (
	CompositionName = "Greeter"
	CompositionGoal = "Greet whoever starts the workflow."
	FirstMessage    = "Add an action type that returns a greeting, and call it between Start and End."
)

type object = workflow.Object

var (
	greeting = []object{{"name": "greeting", "type": "string", "required": true}}
	greet    = object{
		"name": "greet", "description": "Returns a greeting.", "executionMode": "script",
		"inputs": []object{}, "outputs": greeting, "scriptTemplate": `echo '{"greeting": "hi"}'` + "\n",
	}
)

// compose acts out a turn in the workbench, through Turnlog's real tools. Whatever it is asked, it
// puts one more step before the end: first the greeting, and then pauses.
func (a *agent) compose(ctx context.Context) error {
	var seen struct{ Workflow json.RawMessage }
	if err := a.query(ctx, "get_composition", object{}, &seen); err != nil {
		return err
	}
	flow, last, found := lastEdge(seen.Workflow)
	if !found {
		return a.say(ctx, "I only know how to add a step to a workflow with an edge to its end.")
	}
	id, summary := "greet", "I added the action type greet, and call it before the end."
	node := object{"type": workflow.Action, "name": "Greet", "config": object{"actionType": "greet", "inputs": object{}, "outputs": greeting}}
	for n := 1; hasNode(flow, id); n++ {
		id, summary = fmt.Sprint("pause-", n), "I cannot read your message, so I added a pause before the end. Try to undo that, or to review my next change."
		node = object{"type": workflow.Wait, "name": fmt.Sprint("Pause ", n), "config": object{"duration": "PT1S"}}
	}
	if node["id"] = id; id == "greet" {
		if err := a.query(ctx, "upsert_item", object{"type": "action-type", "content": greet}, new(any)); err != nil {
			return err
		}
	}
	var proposed struct{ Error *workflow.Rejection }
	err := a.query(ctx, "propose_workflow_changes", object{"summary": "Add " + id + " before the end.", "ops": []object{
		{"op": "addNode", "node": node},
		{"op": "updateEdge", "id": last.ID, "patch": object{"target": id}},
		{"op": "addEdge", "edge": object{"id": "after-" + id + "-" + last.ID, "source": id, "target": last.Target, "priority": 0, "isDefault": false}},
	}}, &proposed)
	if err != nil {
		return err
	} else if proposed.Error != nil {
		return proposed.Error
	}
	return a.say(ctx, summary)
}

// query calls a tool that answers in JSON.
func (a *agent) query(ctx context.Context, name string, arguments object, answer any) error {
	text, err := a.callTurnlog(ctx, name, arguments)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

func lastEdge(document []byte) (*workflow.Workflow, workflow.Edge, bool) {
	if flow, err := workflow.Parse(document); err == nil {
		for _, edge := range flow.Edges {
			if target, _ := flow.Node(edge.Target); target.Type == workflow.End {
				return flow, edge, true
			}
		}
	}
	return nil, workflow.Edge{}, false
}

func hasNode(flow *workflow.Workflow, id string) bool {
	_, found := flow.Node(id)
	return found
}
