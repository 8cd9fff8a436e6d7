package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	runs "github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/board"
	"github.com/turnlog/turnlog/projections/runsummary"
)

func (r router) routeRuns() {
	route(r, past(get("/runs", "listRuns", "List runs, the newest first")), func(ctx context.Context, in *struct{ Paging }) (*page[client.RunSummary], error) {
		return list(ctx, r.API, runsummary.Listed, in.Paging, projections.Query{NewestFirst: true}, r.viewSummaries)
	})
	route(r, past(get("/runs/{id}", "getRun", "Get a run with its tasks")), func(ctx context.Context, in *byID) (*reply[client.Run], error) {
		return r.runAfter(ctx, in.ID, nil)
	})
	route(r, post("/runs/{id}/pause", "pauseRun", "Let running turns finish and start no more"), func(ctx context.Context, in *byID) (*reply[client.Run], error) {
		return r.runAfter(ctx, in.ID, r.Runs.Pause(ctx, in.ID))
	})
	route(r, post("/runs/{id}/kill", "killRun", "Stop all work at once, and keep the files"), func(ctx context.Context, in *byID) (*reply[client.Run], error) {
		return r.runAfter(ctx, in.ID, r.Runs.Kill(ctx, in.ID))
	})
	route(r, post("/runs/{id}/resume", "resumeRun", "End a pause, or restart a run that has ended"), func(ctx context.Context, in *optionalBody[client.ResumeRun]) (*reply[client.Run], error) {
		return r.runAfter(ctx, in.ID, r.Runs.Resume(ctx, in.ID, bindGoOn(in.body())))
	})
	route(r, post("/runs/{id}/restart", "restartRun", "Go on, and retry the failed tasks"), func(ctx context.Context, in *optionalBody[client.ResumeRun]) (*reply[client.Run], error) {
		return r.runAfter(ctx, in.ID, r.Runs.Restart(ctx, in.ID, bindGoOn(in.body())))
	})
	route(r, post("/runs/{id}/merge", "mergeRun", "Merge the run's branch, if that is safe"), func(ctx context.Context, in *optionalBody[client.MergeRun]) (*reply[client.Run], error) {
		merge := in.body()
		return r.runAfter(ctx, in.ID, r.Runs.Merge(ctx, in.ID, run.StartMerge{Into: merge.Into, Partial: merge.Partial}, merge.Env))
	})
	route(r, create("/runs", "startRun", "Run a plan"), r.startRun)
	route(r, get("/runs/{id}/diff", "getRunDiff", "Get all that a run's branch has gained"), func(ctx context.Context, in *byID) (*reply[client.Diff], error) {
		diff, err := r.Runs.Diff(ctx, in.ID)
		return answer(viewDiff("", diff), err)
	})
	route(r, get("/runs/{id}/report", "getRunReport", "Get Markdown fit for a pull request"), func(ctx context.Context, in *byID) (*reply[client.Report], error) {
		markdown, err := r.Runs.Report(ctx, in.ID)
		return answer(client.Report{Run: in.ID, Markdown: markdown}, err)
	})
	route(r, post("/runs/{id}/sync", "syncRun", "Merge a moved base, and gate again"), func(ctx context.Context, in *optionalBody[client.SyncRun]) (*reply[client.SyncResult], error) {
		id, err := r.Runs.Sync(ctx, in.ID, in.body().From, in.body().Env)
		return answer(client.SyncResult{Task: orNull(id)}, err)
	})
	route(r, post("/runs/{id}/pr", "proposeRun", "Push the branch, and open a pull request"), func(ctx context.Context, in *optionalBody[client.ProposeRun]) (*reply[client.Run], error) {
		propose := in.body()
		return r.runAfter(ctx, in.ID, r.Runs.Propose(ctx, in.ID, propose.Into, propose.Draft, propose.Env))
	})
	route(r, get("/runs/{id}/milestones", "getRunMilestones", "List the events at which a run or one of its tasks moved on"), func(ctx context.Context, in *pageOfID) (*page[client.Step], error) {
		if _, err := r.summary(ctx, in.ID); err != nil {
			return nil, err
		}
		return r.milestones(ctx, in.ID, runMilestones, in.Paging)
	})
}

func bindGoOn(resume client.ResumeRun) runs.GoOn {
	return runs.GoOn{Env: resume.Env, AllowRedBase: resume.AllowRedBase}
}

// runAfter answers with a run, unless the command before it failed.
func (a *API) runAfter(ctx context.Context, id string, err error) (*reply[client.Run], error) {
	if err != nil {
		return nil, err
	}
	summary, err := a.summary(ctx, id)
	if err != nil {
		return nil, err
	}
	a.await(ctx, board.Table.Name, domain.Position(summary.Position)) // The tasks are never older than their run.
	rows, _, err := board.Table.List(ctx, a.Log.DB(), projections.Query{Scope: id})
	if err != nil {
		return nil, err
	}
	tasks, err := a.viewTasks(ctx, rows...)
	return answer(client.Run{RunSummary: summary, Tasks: tasks}, err)
}

func (a *API) summary(ctx context.Context, id string) (client.RunSummary, error) {
	row, err := find(ctx, a, runsummary.Table, id, run.ErrNotFound(id))
	if err != nil {
		return client.RunSummary{}, err
	}
	return only(a.viewSummaries(ctx, row))
}

func (a *API) startRun(ctx context.Context, in *struct{ Body client.StartRun }) (*reply[client.Run], error) {
	if first, done, err := a.Store.Replay(ctx); done || err != nil { // The plan's file may be gone by now.
		return a.runAfter(ctx, first.Scope, err)
	}
	start, err := a.bindPlan(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	id, err := a.Runs.Start(ctx, start)
	return a.runAfter(ctx, id, err)
}
