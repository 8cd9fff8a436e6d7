package api

import (
	"context"
	"errors"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/commands/retention"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/pipelines"
	"github.com/turnlog/turnlog/projections/runsummary"
)

func (r router) routeGC() {
	route(r, post("/gc", "collectGarbage", "Free what the landed tasks of old runs have left"), r.collectGarbage)
}

func (a *API) collectGarbage(ctx context.Context, in *struct{ Body client.CollectGarbage }) (*reply[client.Garbage], error) {
	runs, err := allRows(ctx, a, runsummary.Table, projections.Query{})
	if err != nil {
		return nil, err
	}
	all := client.Garbage{DryRun: in.Body.DryRun, Runs: []client.RunGarbage{}, Kept: []client.KeptGarbage{}}
	for _, summary := range runs {
		if !summary.Status.Ended() || summary.EndedAt.After(in.Body.EndedBefore) {
			continue
		}
		g, err := a.Retention.Collect(ctx, summary.ID, in.Body.DryRun)
		if err != nil && !errors.Is(err, run.ErrNotAtRest) {
			return nil, err
		}
		addGarbage(&all, summary.ID, g)
	}
	err = a.collectSessions(ctx, in.Body, &all)
	return answer(all, err)
}

func (a *API) collectSessions(ctx context.Context, collect client.CollectGarbage, all *client.Garbage) error {
	rows, err := allRows(ctx, a, pipelines.Table, projections.Query{})
	for _, row := range rows {
		if !row.IsSpent() || row.UpdatedAt.After(collect.EndedBefore) {
			continue
		}
		place, err := a.Pipelines.Leftovers(row.State)
		if err != nil {
			return err
		}
		g, err := a.Retention.CollectSession(ctx, row.ID, place, collect.DryRun)
		if err != nil {
			return err
		}
		addGarbage(all, row.ID, g)
	}
	return err
}

func addGarbage(all *client.Garbage, id string, g retention.Garbage) {
	for _, kept := range g.Kept {
		all.Kept = append(all.Kept, client.KeptGarbage(kept))
	}
	if all.Bytes += g.Bytes; len(g.Tasks) > 0 {
		all.Runs = append(all.Runs, client.RunGarbage{
			Run: id, Worktrees: g.Worktrees, Snapshots: g.Snapshots, AgentLogs: g.AgentLogs, Bodies: g.Bodies, Bytes: g.Bytes,
		})
	}
}
