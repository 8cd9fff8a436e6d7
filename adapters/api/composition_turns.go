package api

import (
	"context"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/revision"
)

var compositionMilestones = typeNames(
	composition.Created{}, composition.Updated{}, composition.ItemSaved{}, composition.ItemRemoved{}, composition.ItemPublished{},
	composition.TurnRequested{}, composition.ChangeSetResolved{}, composition.TurnFinished{}, composition.Undone{},
)

func (r router) compositionTurns() {
	const path = "/compositions/{id}"
	route(r, post(path+"/session", "ensureCompositionSession", "Give a composition its agent; 503 if that cannot be started"), func(ctx context.Context, in *byNumber) (*reply[client.Composition], error) {
		return r.compositionAfter(ctx, in.ID, r.Compositions.EnsureSession(ctx, in.ID))
	})
	route(r, post(path+"/messages", "sendCompositionMessage", "Begin a turn of the agent"), func(ctx context.Context, in *bodyFor[client.CompositionMessage]) (*reply[client.Composition], error) {
		send := composition.Send{Message: in.Body.Message, Selection: composition.Selection{NodeIDs: in.Body.NodeIDs, EdgeIDs: in.Body.EdgeIDs}}
		return r.compositionAfter(ctx, in.ID, r.Compositions.Send(ctx, in.ID, send))
	})
	route(r, post(path+"/interrupt", "interruptComposition", "Stop the running turn"), func(ctx context.Context, in *byNumber) (*struct{}, error) {
		return nil, r.Compositions.Interrupt(ctx, in.ID)
	})
	route(r, post(path+"/changeset-resolution", "resolveChangeSet", "Apply or discard a turn's change set, once"), func(ctx context.Context, in *bodyFor[client.ChangeSetResolution]) (*struct{}, error) {
		outcome := composition.Outcome(strings.Replace(in.Body.Outcome, "accepted", string(composition.Applied), 1))
		return nil, r.Compositions.Resolve(ctx, in.ID, in.Body.TurnID, outcome, !in.Body.FromPending)
	})
	route(r, past(get(path+"/turns", "listCompositionTurns", "List the agent's turns, the oldest first")), r.listCompositionTurns)
	route(r, post(path+"/turns/{turnId}/undo", "undoCompositionTurn", "Take a turn back; undoing an undo is redo"), r.undoCompositionTurn)
	route(r, get(path+"/conversation", "getCompositionConversation", "List all that was said and done in a composition"), func(ctx context.Context, in *pageOfNumber) (*page[client.Step], error) {
		if _, err := r.composition(ctx, in.ID); err != nil {
			return nil, err
		}
		return steps(in.Paging, func(after domain.Position, limit int) ([]domain.Entry, error) {
			return r.Log.ReadTask(ctx, composition.Scope(in.ID), after, limit, spoken)
		})
	})
	route(r, get(path+"/milestones", "getCompositionMilestones", "List the events at which a composition changed"), func(ctx context.Context, in *pageOfNumber) (*page[client.Step], error) {
		if _, err := r.composition(ctx, in.ID); err != nil {
			return nil, err
		}
		return steps(in.Paging, func(after domain.Position, limit int) ([]domain.Entry, error) {
			return r.Log.ReadTypes(ctx, composition.Scope(in.ID), after, limit, compositionMilestones)
		})
	})
}

func (a *API) listCompositionTurns(ctx context.Context, in *pageOfNumber) (*page[client.CompositionTurn], error) {
	row, err := a.composition(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return pageOf(ctx, in.Paging, row.Turns, func(ctx context.Context, turns ...composition.Turn) ([]client.CompositionTurn, error) {
		texts, err := a.Store.Texts(ctx, slices.Concat(each(turns, func(turn composition.Turn) []domain.Position {
			return []domain.Position{turn.RequestedAt, turn.EndedAt}
		})...)...)
		return each(turns, func(turn composition.Turn) client.CompositionTurn {
			undoneBy := row.UndoneBy(turn.ID)
			return client.CompositionTurn{
				ID: turn.ID, Message: texts[turn.RequestedAt], RetryOf: turn.RetryOf, State: string(turn.Status), Reason: texts[turn.EndedAt],
				ChangeSet: string(turn.Outcome), Undoable: turn.Wrote && undoneBy == "", UndoneBy: undoneBy, StartedAt: turn.Time,
			}
		}), err
	})
}

func (a *API) undoCompositionTurn(ctx context.Context, in *struct {
	ID   int    `path:"id"`
	Turn string `path:"turnId"`
},
) (*reply[client.CompositionUndoResult], error) {
	undone, err := a.Compositions.Undo(ctx, in.ID, in.Turn, false)
	if err != nil {
		return nil, err
	}
	before, err := a.content(ctx, undone.WorkflowBefore)
	return answer(client.CompositionUndoResult{
		ID: undone.ID, Restored: orEmpty(undone.Restored), Removed: orEmpty(undone.Removed), Skipped: orEmpty(undone.Skipped), Kept: orEmpty(undone.Kept),
		WorkflowBefore: before, WorkflowRestorable: undone.WorkflowRestored,
	}, err)
}

// undoDrafts is the undo of a composition's turn in the shape that every turn's undo has, with items for files.
func (a *API) undoDrafts(ctx context.Context, id int, turn string, dryRun bool) (*reply[client.UndoResult], error) {
	undone, err := a.Compositions.Undo(ctx, id, turn, dryRun)
	return answer(client.UndoResult{
		ID: undone.ID, Target: turn, Restored: orEmpty(undone.Restored), Removed: orEmpty(undone.Removed), Dependants: []string{}, DryRun: dryRun,
		Skipped: each(undone.Skipped, func(key string) client.SkippedFile {
			if slices.Contains(undone.Restored, key) {
				return client.SkippedFile{Path: key, Reason: "in part, to keep " + strings.Join(undone.Kept, ", ")}
			}
			return client.SkippedFile{Path: key, Reason: "it has changed since"}
		}),
	}, err)
}

// compositionFrame returns the frame that goes with an entry on the stream, or no name if none does.
func compositionFrame(entry domain.Entry) (name string, data any) {
	id, ours := composition.IDOf(entry.Scope)
	if !ours || entry.IsActivity() {
		return "", nil
	}
	changed := func(item int, stamp revision.Stamp) (string, any) {
		return "composition-item-changed", client.ItemChangedFrame{
			CompositionID: id, ItemID: item, ContentRevision: orNull(stamp.Hash), Author: string(stamp.Author), TurnID: orNull(stamp.Turn),
		}
	}
	recorded, _ := catalog.Decode(entry) // What cannot be read has no frame but its own.
	switch e := recorded.Event.(type) {
	case composition.ItemSaved:
		return changed(e.Item, e.Stamp)
	case composition.ItemRemoved:
		return changed(e.Item, e.Stamp)
	case composition.TurnRequested:
		return "composition-turn", client.TurnFrame{CompositionID: id, TurnID: e.Turn, State: aiWorking}
	case composition.TurnFinished:
		return "composition-turn", client.TurnFrame{CompositionID: id, TurnID: e.Turn, State: idle}
	case composition.ChangeSetOffered:
		return "composition-changeset", client.ChangeSetFrame{
			CompositionID: id, TurnID: e.Turn, ChangeSet: client.ChangeSet(composition.ReadChangeSet(string(entry.Body))),
		}
	}
	return "", nil
}
