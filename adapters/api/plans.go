package api

import (
	"context"
	"slices"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/git"
	"github.com/turnlog/turnlog/adapters/planfile"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/project"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/board"
	"github.com/turnlog/turnlog/projections/inbox"
	"github.com/turnlog/turnlog/projections/registry"
	"github.com/turnlog/turnlog/projections/runsummary"
)

type plansOf struct {
	Repo    string `query:"repo" doc:"The absolute path of any folder in a repository. Default: every project."`
	Project string `query:"project" doc:"A project's id, in place of repo."`
}

func (r router) routePlans() {
	shelf := planfile.NewShelf()
	route(r, get("/plans", "listPlans", "List the plans under docs/plans, each with its latest run"), func(ctx context.Context, in *plansOf) (*reply[[]client.Plan], error) {
		roots, err := r.roots(ctx, in)
		if err != nil {
			return nil, err
		}
		runs, err := allRows(ctx, r.API, runsummary.Listed, projections.Query{NewestFirst: true})
		if err != nil {
			return nil, err
		}
		plans := []client.Plan{}
		for _, root := range roots {
			for _, file := range shelf.List(root) {
				plan, err := r.viewPlan(ctx, root, file, runs)
				if err != nil {
					return nil, err
				}
				plans = append(plans, plan)
			}
		}
		return answer(plans, nil)
	})
}

func (a *API) roots(ctx context.Context, in *plansOf) ([]string, error) {
	switch {
	case in.Repo != "" && in.Project != "":
		return nil, domain.Invalid("invalid-request", "give either repo or project")
	case in.Project != "":
		found, err := a.project(ctx, &byID{in.Project})
		return []string{found.Body.Path}, err
	case in.Repo != "":
		if err := a.mayRead(ctx, "repo", in.Repo); err != nil {
			return nil, err
		}
		root, err := git.Root(ctx, in.Repo, a.Env)
		return []string{root}, err
	}
	projects, err := allRows(ctx, a, registry.Projects, projections.Query{OnlyOpen: true})
	return each(projects, func(p project.Project) string { return p.Path }), err
}

func (a *API) viewPlan(ctx context.Context, root string, file planfile.Summary, newestFirst []runsummary.Run) (client.Plan, error) {
	plan := client.Plan{
		Repo: root, Path: file.Path, Title: file.Title, State: client.PlanReady, Problem: file.Problem,
		Total: file.Tasks, Ticked: file.Ticked, Gated: orEmpty(file.Gated), ModifiedAt: file.Modified,
	}
	latest := slices.IndexFunc(newestFirst, func(row runsummary.Run) bool {
		return row.Repository.Path == root && row.Plan == file.Path
	})
	switch {
	case latest >= 0:
		return a.withRun(ctx, plan, newestFirst[latest])
	case file.Problem != "":
		plan.State = client.PlanInvalid
	case file.Ticked == file.Tasks:
		plan.State = client.RunDone
	}
	return plan, nil
}

// withRun adds a run to a plan, and what holds that run up.
func (a *API) withRun(ctx context.Context, plan client.Plan, row runsummary.Run) (client.Plan, error) {
	summary, err := only(a.viewSummaries(ctx, row))
	plan.Run, plan.State = &summary, summary.State
	if err == nil && row.PendingDecisions > 0 {
		plan.Decision, err = a.newestDecision(ctx, row.ID)
	}
	if err == nil && row.Status == run.Failed {
		plan.State = client.PlanStalled
		plan.Stopped, err = a.firstStopped(ctx, row.ID)
	}
	if err == nil && row.Status == run.Paused {
		plan.PausedAt, err = a.pausedAt(ctx, row.ID)
	}
	return plan, err
}

func (a *API) pausedAt(ctx context.Context, id string) (*time.Time, error) {
	paused, _ := run.WasPaused{}.Type()
	entries, err := a.Log.Read(ctx, postgres.Query{Scope: id, Types: []string{paused}, NewestFirst: true, Limit: 1})
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	return &entries[0].Time, nil
}

func (a *API) newestDecision(ctx context.Context, run string) (*client.Decision, error) {
	rows, err := allRows(ctx, a, inbox.Table, projections.Query{Scope: run, OnlyOpen: true, NewestFirst: true, Limit: 1})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	decision, err := only(a.viewDecisions(ctx, rows...))
	return &decision, err
}

func (a *API) firstStopped(ctx context.Context, run string) (*client.Task, error) {
	rows, err := allRows(ctx, a, board.Table, projections.Query{Scope: run, OnlyOpen: true})
	at := slices.IndexFunc(rows, func(row board.Task) bool { return row.Standing.Stopped() })
	if err != nil || at < 0 {
		return nil, err
	}
	task, err := only(a.viewTasks(ctx, rows[at]))
	return &task, err
}
