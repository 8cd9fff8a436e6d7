package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/turnlog/turnlog/commands/composition"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/workflow"
)

// benchTools are those of a composition's agent.
type benchTools struct {
	bench composition.Bench
}

func (t benchTools) addTo(server *mcp.Server) {
	addJSONTool(server, "get_composition", "Read the goal, your working copy of the workflow, every draft with its problems, and the names of what is published.", t.getComposition)
	addJSONTool(server, "validate_composition", "List the problems of every draft, with your working copy as the workflow.", t.validateComposition)
	addJSONTool(server, "get_item", "Read a draft's content, or else that of the published item of its name.", t.getItem)
	addJSONTool(server, "upsert_item", "Save an action type or a tool, whole, under the name in its content. It takes a workflow only if there is none yet.", t.upsertItem)
	addJSONTool(server, "remove_item", "Remove the draft of an action type or a tool.", t.removeItem)
	addJSONTool(server, "propose_workflow_changes", "Edit your working copy of the workflow. The ops apply in order, all or none. "+
		"Each has an `op` and its fields: addNode {node: {id, type, name, config}}; updateNode {id, patch: {name, config}, unset: [config keys]}; "+
		"renameNode {id, newId}; removeNode {id}; addEdge {edge: {id, source, target, priority, isDefault, condition}}; updateEdge {id, patch, unset}; "+
		"removeEdge {id}; metadata {patch: {name, description}}. Give nodes no position.", t.proposeChanges)
}

// addJSONTool adds a tool whose result is JSON. Its handler also gets the arguments as they were
// sent, since decoding them would reorder keys and round long numbers.
func addJSONTool[In any](server *mcp.Server, name, description string, handle func(context.Context, In, json.RawMessage) (any, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description}, func(ctx context.Context, call *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		result, err := handle(ctx, in, call.Params.Arguments)
		if err != nil {
			return nil, nil, err
		}
		text, err := domain.EncodeJSON(result)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil, err
	})
}

type itemView struct {
	published.Key
	ContentRevision string            `json:"contentRevision"`
	Valid           bool              `json:"valid"`
	Problems        workflow.Problems `json:"problems"`
}

func viewDraft(draft composition.Draft) itemView {
	return itemView{draft.Key, draft.Hash, draft.Problems.Valid(), append(workflow.Problems{}, draft.Problems...)}
}

type compositionView struct {
	CompositionID    int             `json:"compositionId"`
	TurnID           string          `json:"turnId"`
	Goal             string          `json:"goal"`
	WorkflowName     string          `json:"workflowName,omitempty"`
	Workflow         json.RawMessage `json:"workflow,omitempty"`
	WorkflowRevision string          `json:"workflowRevision,omitempty"`
	Valid            bool            `json:"valid"`
	Items            []itemView      `json:"items"`
	Published        []string        `json:"published,omitempty"`
}

func (t benchTools) look(ctx context.Context) (compositionView, error) {
	view, err := t.bench.Look(ctx)
	flow, _ := view.Find(published.Key{Kind: published.Workflow})
	result := compositionView{
		CompositionID: view.ID, TurnID: view.Turn, Goal: view.Goal, Valid: true, Items: []itemView{},
		WorkflowName: flow.Name, Workflow: json.RawMessage(flow.Content), WorkflowRevision: flow.Hash,
	}
	for _, draft := range view.Drafts {
		result.Items, result.Valid = append(result.Items, viewDraft(draft)), result.Valid && draft.Problems.Valid()
	}
	for key := range view.Catalog {
		if key.Kind != published.Workflow {
			result.Published = append(result.Published, key.String())
		}
	}
	slices.Sort(result.Published)
	return result, err
}

func (t benchTools) getComposition(ctx context.Context, _ struct{}, _ json.RawMessage) (any, error) {
	return t.look(ctx)
}

func (t benchTools) validateComposition(ctx context.Context, _ struct{}, _ json.RawMessage) (any, error) {
	view, err := t.look(ctx)
	view.Workflow, view.Published = nil, nil
	return view, err
}

func keyOf(kind, name string) (published.Key, error) {
	if !slices.Contains(published.Kinds, published.Kind(kind)) {
		return published.Key{}, fmt.Errorf("type must be one of %q", published.Kinds)
	}
	return published.Key{Kind: published.Kind(kind), Name: name}, nil
}

func (t benchTools) getItem(ctx context.Context, in struct {
	Type string `json:"type" jsonschema:"workflow, action-type or tool"`
	Name string `json:"name"`
}, _ json.RawMessage,
) (any, error) {
	key, err := keyOf(in.Type, in.Name)
	if err != nil {
		return nil, err
	}
	content, err := t.bench.Content(ctx, key)
	return json.RawMessage(content), err
}

func (t benchTools) upsertItem(ctx context.Context, in struct {
	Type         string         `json:"type" jsonschema:"workflow, action-type or tool"`
	Content      map[string]any `json:"content"`
	BaseRevision string         `json:"baseRevision,omitempty" jsonschema:"Only when a refusal asks for it."`
}, arguments json.RawMessage,
) (any, error) {
	var sent struct{ Content json.RawMessage }
	key, err := keyOf(in.Type, "")
	if err = errors.Join(err, json.Unmarshal(arguments, &sent)); err != nil {
		return nil, err
	}
	draft, err := t.bench.Upsert(ctx, key.Kind, sent.Content, in.BaseRevision)
	return viewDraft(draft), err
}

func (t benchTools) removeItem(ctx context.Context, in struct {
	Type         string `json:"type" jsonschema:"action-type or tool"`
	Name         string `json:"name"`
	BaseRevision string `json:"baseRevision,omitempty" jsonschema:"Only when a refusal asks for it."`
}, _ json.RawMessage,
) (any, error) {
	key, err := keyOf(in.Type, in.Name)
	if err != nil {
		return nil, err
	}
	return map[string]string{"removed": key.String()}, t.bench.Remove(ctx, key, in.BaseRevision)
}

type proposalView struct {
	Applied         bool                `json:"applied"`
	ContentRevision string              `json:"contentRevision,omitempty"`
	Problems        workflow.Problems   `json:"problems"`
	Error           *workflow.Rejection `json:"error,omitempty"`
}

func (t benchTools) proposeChanges(ctx context.Context, _ struct {
	Ops          []map[string]any `json:"ops"`
	Summary      string           `json:"summary,omitempty" jsonschema:"One sentence for the person."`
	BaseRevision string           `json:"baseRevision,omitempty" jsonschema:"The revision of the working copy that the ops are for. Default: its latest."`
	ID           string           `json:"id,omitempty" jsonschema:"Ignored."`
	Author       string           `json:"author,omitempty" jsonschema:"Ignored."`
}, arguments json.RawMessage,
) (any, error) {
	var sent workflow.ChangeSet
	if err := json.Unmarshal(arguments, &sent); err != nil {
		return nil, err
	}
	draft, err := t.bench.Propose(ctx, workflow.ChangeSet{BaseRevision: sent.BaseRevision, Summary: sent.Summary, Ops: sent.Ops})
	if rejection, rejected := errors.AsType[*workflow.Rejection](err); rejected {
		return proposalView{Problems: workflow.Problems{}, Error: rejection}, nil
	}
	return proposalView{Applied: true, ContentRevision: draft.Hash, Problems: viewDraft(draft).Problems}, err
}
