package api

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/planfile"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/plan"
)

func (a *API) bindPlan(ctx context.Context, request client.StartRun) (run.Start, error) {
	start, err := a.bindStart(ctx, request.RunOptions)
	if start.All = request.All; err == nil {
		start.Source, err = readPlan(start.Dir, request.Plan, request.PlanText)
	}
	return start, err
}

func (a *API) bindTask(ctx context.Context, request client.AddTask) (run.Start, error) {
	start, err := a.bindStart(ctx, request.RunOptions)
	if err == nil {
		start.Source.Plan, err = plan.Single(request.Title, request.Text)
	}
	return start, err
}

// readPlan parses text or, without any, the file that name leads to from dir.
func readPlan(dir, name, text string) (source run.Source, err error) {
	source = run.Source{Path: cmp.Or(name, "plan.md"), Text: text, Pasted: name == ""}
	switch {
	case text != "":
	case name == "":
		err = domain.Invalid("invalid-request", "give the plan's file as plan, or its text as planText")
	default:
		if !filepath.IsAbs(name) {
			source.Path = filepath.Join(dir, name)
		}
		if info, err := os.Stat(source.Path); err == nil && !info.Mode().IsRegular() { // A named pipe would hold the request for ever.
			return source, domain.Unusable("invalid-plan", "cannot read the plan: %s is not a plain file", source.Path)
		}
		source.Text, err = planfile.Text(source.Path)
	}
	if err == nil {
		source.Plan, err = planfile.Parse(source.Path, []byte(source.Text))
	}
	return source, err
}

func (a *API) bindStart(ctx context.Context, o client.RunOptions) (start run.Start, err error) {
	start = run.Start{
		Dir: o.Repo, Agent: o.Agent, Model: o.Model, Reviewer: o.Reviewer, Permissions: agent.Permissions(o.Permissions),
		Base: o.Base, Branch: o.Branch, AllowRedBase: o.AllowRedBase, Gates: o.Gates, Approve: o.Approve, Merge: o.Merge, Into: o.Into, Env: o.Env,
		Executor: o.Executor, Skills: o.Skills,
		Limits: run.Limits{
			Parallel: o.Parallel, Retries: o.Retries,
			MaxTokens: o.MaxTokens, MaxCost: o.MaxCost, TaskMaxTokens: o.TaskMaxTokens, TaskMaxCost: o.TaskMaxCost,
		},
	}
	if start.Limits.GateTimeout, err = duration("gateTimeout", o.GateTimeout); err != nil {
		return start, err
	}
	if start.Limits.IdleTimeout, err = duration("idleTimeout", o.IdleTimeout); err != nil {
		return start, err
	}
	if (o.Repo == "") == (o.Project == "") {
		return start, domain.Invalid("invalid-request", "give either repo or project")
	}
	if o.Repo != "" {
		return start, needAbsolute("repo", o.Repo)
	}
	projects, err := commands.Projects.State(ctx, a.Store, commands.All)
	if err != nil {
		return start, err
	}
	project, err := projects.Find(o.Project)
	start.Dir = project.Path
	return start, err
}

func duration(name, text string) (*time.Duration, error) {
	if text == "" {
		return nil, nil
	}
	length, err := time.ParseDuration(text)
	if err != nil {
		return nil, domain.Invalid("invalid-limit", "%s is %q; write a time such as 90s or 30m", name, text)
	}
	return &length, nil
}
