package api

import (
	"context"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
)

func (r router) routeCompositionsTurns() {
	route(r, past(get("/compositions/{id}/turns", "listCompositionTurns", "List the agent's turns, the oldest first")), r.listCompositionTurns)
	route(r, post("/compositions/{id}/turns/{turnId}/undo", "undoCompositionTurn", "Take a turn back; undoing an undo is redo"), r.undoCompositionTurn)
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
