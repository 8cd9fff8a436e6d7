package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	runs "github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/board"
	"github.com/turnlog/turnlog/projections/runsummary"
)

func (r router) runs() {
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
}

func bindGoOn(resume client.ResumeRun) runs.GoOn {
	return runs.GoOn{Env: resume.Env, AllowRedBase: resume.AllowRedBase}
}

type optionalBody[T any] struct {
	ID   string `path:"id"`
	Body *T
}

func (o optionalBody[T]) body() (body T) {
	if o.Body != nil {
		body = *o.Body
	}
	return body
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

func (a *API) viewSummaries(ctx context.Context, rows ...runsummary.Run) ([]client.RunSummary, error) {
	var positions []domain.Position
	for _, row := range rows {
		if positions = append(positions, row.Merged.RefusalAt); row.Baseline == run.Red {
			positions = append(positions, row.BaselineAt)
		}
	}
	texts, err := a.Store.Texts(ctx, positions...)
	return each(rows, func(row runsummary.Run) client.RunSummary {
		last := row.LastEvent
		return client.RunSummary{
			ID: row.ID, State: string(row.Status), Title: row.Title, Plan: row.Plan,
			Project: row.Repository.ID, Repo: row.Repository.Path, Branch: row.Repository.Branch, Base: row.Base, Into: row.Into,
			Agent: *viewBinding(&row.Agent), Reviewer: viewBinding(row.Reviewer), Parallel: row.Parallel,
			Total: row.Tasks, Landed: row.Landed, Unverified: row.Unverified, PullRequest: row.PullRequest, TestOf: row.TestOf,
			Baseline: orNull(client.Baseline{State: string(row.Baseline), Failure: texts[row.BaselineAt]}),
			Skipped:  orEmpty(row.Skipped), Warnings: orEmpty(row.Warnings), LostHosts: row.LostHosts, Usage: (*client.Usage)(row.Usage),
			LastEvent:        &client.LastEvent{Time: last.Time, Kind: last.Kind, Task: orNull(domain.KeyOf(last.Task)), Text: last.Text},
			PendingDecisions: row.PendingDecisions,
			Merge:            orNull(client.Merge{Into: row.Merged.Into, Commit: row.Merged.Commit, Refusal: texts[row.Merged.RefusalAt]}),
			RateLimit:        orNull(client.RateLimit{Provider: row.Held.Provider, Until: row.Held.Until}),
			StartedAt:        row.StartedAt, EndedAt: orNull(row.EndedAt), Position: int64(row.Position),
		}
	}), err
}

func viewBinding(b *agent.Binding) *client.Binding {
	if b == nil {
		return nil
	}
	return &client.Binding{Name: b.Name, Command: b.Command, Protocol: string(b.Protocol), Model: b.Model, Permissions: string(b.Permissions)}
}
