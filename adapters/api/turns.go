package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/pipeline"
	space "github.com/turnlog/turnlog/domain/workspace"
)

func (r router) routeTurns() {
	route(r, get("/turns/{id}/diff", "getTurnDiff", "Get what one turn, or one undo, changed"), func(ctx context.Context, in *byID) (*reply[client.Diff], error) {
		turnDiff := r.Tasks.TurnDiff
		if pipeline.IsSession(domain.ScopeOf(in.ID)) {
			turnDiff = r.Pipelines.Diff
		}
		diff, err := turnDiff(ctx, in.ID)
		return answer(viewDiff(domain.TaskOf(in.ID), diff), err)
	})
	route(r, post("/turns/{id}/undo", "undoTurn", "Take a turn back; undoing an undo is redo"), r.undo)
}

func (a *API) undo(ctx context.Context, in *optionalBody[client.Undo]) (*reply[client.UndoResult], error) {
	dryRun := in.body().DryRun
	if id, composes := composition.IDOf(domain.ScopeOf(in.ID)); composes {
		return a.undoDrafts(ctx, id, in.ID, dryRun)
	}
	undo := a.Tasks.Undo
	if pipeline.IsSession(domain.ScopeOf(in.ID)) {
		undo = a.Pipelines.Undo
	}
	undone, err := undo(ctx, in.ID, dryRun)
	return answer(client.UndoResult{
		ID: undone.ID, Target: undone.Target, Restored: orEmpty(undone.Restored), Removed: orEmpty(undone.Removed),
		Skipped:    each(undone.Skipped, func(skip space.Skip) client.SkippedFile { return client.SkippedFile(skip) }),
		Dependants: orEmpty(undone.Dependants), Uncovered: undone.Uncovered, Task: undone.Task, DryRun: dryRun, Repeat: undone.Repeat,
	}, err)
}
