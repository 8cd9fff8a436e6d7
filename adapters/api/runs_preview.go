package api

import (
	"cmp"
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	runs "github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/runsummary"
)

func (r router) routeRunsPreview() {
	route(r, post("/runs/preview", "previewRun", "Say what running a plan would do"), func(ctx context.Context, in *struct{ Body client.StartRun }) (*reply[client.RunPreview], error) {
		start, err := r.bindPlan(ctx, in.Body)
		return r.preview(ctx, start, err)
	})
}

// preview says what a start would do, unless binding it has failed.
func (a *API) preview(ctx context.Context, start runs.Start, err error) (*reply[client.RunPreview], error) {
	if err != nil {
		return nil, err
	}
	pinned, err := a.Runs.Preview(ctx, start)
	if err != nil {
		return nil, err
	}
	started := pinned.Run
	unfinished, err := a.unfinished(ctx, started)
	return answer(client.RunPreview{
		Title: started.Title, Plan: started.Plan, Repo: started.Repository.Path,
		Base: started.Base, From: started.From, Branch: started.Repository.Branch, Into: started.Into,
		Agent: *viewBinding(&started.Agent), Reviewer: viewBinding(started.Reviewer), Parallel: started.Parallel,
		Executor: viewExecutor(started.Executor), Budget: client.Budget(started.Budget), TaskBudget: client.Budget(started.TaskBudget),
		Setup: started.Setup, Gates: orEmpty(started.Gates), TriesBase: started.NeedsBaseline(), SuggestedGates: orEmpty(pinned.Suggested),
		Skipped: orEmpty(started.Skipped), Warnings: orEmpty(started.Warnings), Unfinished: unfinished,
		Documents: each(pinned.Documents, func(document run.DocumentPinned) string { return document.Path }),
		Tasks: each(pinned.Tasks, func(t task.Created) client.PlannedTask {
			return client.PlannedTask{
				Key: domain.KeyOf(t.ID), Title: t.Title, Deps: orEmpty(t.Deps), Wave: t.Wave,
				Files: orEmpty(t.Files), Gates: orEmpty(t.Gates), Approval: t.Approval, Grouping: viewGrouping(t),
			}
		}),
	}, err)
}

func viewExecutor(e space.Executor) client.Executor {
	return client.Executor{Name: cmp.Or(e.Name, string(space.Worktree)), Kind: string(cmp.Or(e.Kind, space.Worktree)), Where: e.Where()}
}

// recentRuns is how far back an earlier run of a plan is looked for.
const recentRuns = 200

// unfinished returns the latest run of the same plan, if it has work that is worth going on with.
func (a *API) unfinished(ctx context.Context, started run.Started) (*client.RunSummary, error) {
	rows, err := allRows(ctx, a, runsummary.Listed, projections.Query{NewestFirst: true, Limit: recentRuns})
	latest := slices.IndexFunc(rows, func(row runsummary.Run) bool {
		return started.Plan != "" && row.Plan == started.Plan && row.Repository.Path == started.Repository.Path
	})
	if err != nil || latest < 0 || rows[latest].Status == run.Done || rows[latest].Baseline == run.Red {
		return nil, err
	}
	summary, err := only(a.viewSummaries(ctx, rows[latest]))
	return &summary, err
}
