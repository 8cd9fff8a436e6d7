package client

import (
	"context"
	"encoding/json"
	"net/url"
	"time"
)

// CompositionMessage is what a person says to a composition's agent, with what is selected on the canvas.
type CompositionMessage struct {
	Message string   `json:"message"`
	NodeIDs []string `json:"nodeIds,omitempty"`
	EdgeIDs []string `json:"edgeIds,omitempty"`
}

// CompositionTurn is one of the agent's turns in a composition.
type CompositionTurn struct {
	ID        string    `json:"id"`
	Message   string    `json:"message,omitempty" doc:"Absent if Turnlog began the turn: to retry, or to bring an answer."`
	RetryOf   string    `json:"retryOf,omitempty" doc:"The turn whose stale change set it makes again."`
	State     string    `json:"state" enum:"running,completed,interrupted,failed"`
	Reason    string    `json:"reason,omitempty" doc:"Why it did not complete."`
	ChangeSet string    `json:"changeSet,omitempty" enum:"pending,applied,rejected,stale" doc:"What became of its change set, if it had one."`
	Undoable  bool      `json:"undoable" doc:"It has written something, and is not undone."`
	UndoneBy  string    `json:"undoneBy,omitempty" doc:"The undo in effect. To undo that is to redo the turn."`
	StartedAt time.Time `json:"startedAt"`
}

// ChangeSetResolution settles a turn's change set.
type ChangeSetResolution struct {
	TurnID      string `json:"turnId"`
	Outcome     string `json:"outcome" enum:"applied,accepted,rejected,stale" doc:"accepted is the same as applied."`
	FromPending bool   `json:"fromPending,omitempty" doc:"The set was found waiting when the page opened, so a stale one starts no turn."`
}

// CompositionUndoResult says what an undo did, by type/name.
type CompositionUndoResult struct {
	ID                 string          `json:"id" doc:"To undo this is to redo."`
	Restored           []string        `json:"restored"`
	Removed            []string        `json:"removed"`
	Skipped            []string        `json:"skipped" doc:"Left alone, wholly or in part, because they have changed since."`
	Kept               []string        `json:"kept" doc:"What was left alone inside the workflow, such as node/greet or edge/e1."`
	WorkflowBefore     json.RawMessage `json:"workflowBefore,omitempty" doc:"The workflow as the turn found it, if the turn changed it."`
	WorkflowRestorable bool            `json:"workflowRestorable" doc:"The workflow now has the content revision of workflowBefore."`
}

// ItemChangedFrame is the stream's composition-item-changed.
type ItemChangedFrame struct {
	CompositionID   int     `json:"compositionId"`
	ItemID          int     `json:"itemId"`
	ContentRevision *string `json:"contentRevision" doc:"Null if the item was removed."`
	Author          string  `json:"author" enum:"user,ai"`
	TurnID          *string `json:"turnId"`
}

// TurnFrame is the stream's composition-turn.
type TurnFrame struct {
	CompositionID int    `json:"compositionId"`
	TurnID        string `json:"turnId"`
	State         string `json:"state" enum:"idle,ai-working"`
}

// ChangeSetFrame is the stream's composition-changeset.
type ChangeSetFrame struct {
	CompositionID int       `json:"compositionId"`
	TurnID        string    `json:"turnId"`
	ChangeSet     ChangeSet `json:"changeSet"`
}

// EnsureCompositionSession gives a composition its agent, or says why that cannot be started.
func (c *Client) EnsureCompositionSession(ctx context.Context, id int) (Composition, error) {
	return post[Composition](ctx, c, compositionPath(id, "/session"), nil)
}

// SendCompositionMessage begins a turn, and returns at once.
func (c *Client) SendCompositionMessage(ctx context.Context, id int, message CompositionMessage) (Composition, error) {
	return post[Composition](ctx, c, compositionPath(id, "/messages"), message)
}

// InterruptComposition stops the running turn, if there is one.
func (c *Client) InterruptComposition(ctx context.Context, id int) error {
	_, err := post[struct{}](ctx, c, compositionPath(id, "/interrupt"), nil)
	return err
}

// CompositionTurns lists a composition's turns, the oldest first.
func (c *Client) CompositionTurns(ctx context.Context, id int) ([]CompositionTurn, error) {
	return all[CompositionTurn](ctx, c, compositionPath(id, "/turns"))
}

// ResolveChangeSet applies or discards a turn's change set.
func (c *Client) ResolveChangeSet(ctx context.Context, id int, resolution ChangeSetResolution) error {
	_, err := post[struct{}](ctx, c, compositionPath(id, "/changeset-resolution"), resolution)
	return err
}

// UndoCompositionTurn takes back a turn, or an earlier undo.
func (c *Client) UndoCompositionTurn(ctx context.Context, id int, turn string) (CompositionUndoResult, error) {
	return post[CompositionUndoResult](ctx, c, compositionPath(id, "/turns/%s/undo", url.PathEscape(turn)), nil)
}
