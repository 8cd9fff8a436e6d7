package api

import (
	"cmp"
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/projections/runsummary"
)

func (r router) routeRunsReplan() {
	route(r, post("/runs/{id}/replan", "replanRun", "Apply a changed plan to the tasks that have not landed"), r.replan)
}

func (a *API) replan(ctx context.Context, in *optionalBody[client.ReplanRun]) (*reply[client.PlanDifference], error) {
	row, err := find(ctx, a, runsummary.Table, in.ID, run.ErrNotFound(in.ID))
	if err != nil {
		return nil, err
	}
	request := in.body()
	source, err := readPlan(row.Repository.Path, cmp.Or(request.Plan, row.Plan), request.PlanText)
	if err != nil {
		return nil, err
	}
	difference, err := a.Runs.Replan(ctx, in.ID, source, request.DryRun)
	changes := each(difference.Changes, func(change task.Change) client.TaskChange {
		return client.TaskChange{Key: domain.KeyOf(change.Task.ID), Title: change.Task.Title, Effect: string(change.Effect), Parts: orEmpty(change.Parts)}
	})
	return answer(client.PlanDifference{Shared: difference.Shared, Changes: changes, Warnings: orEmpty(difference.Warnings)}, err)
}
