package api

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/workflow"
	"github.com/turnlog/turnlog/domain/workflowrun"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/workflowruns"
)

func (r router) routeWorkflowRuns() {
	route(r, create("/workflow-runs", "startWorkflow", "Run a published workflow"), func(ctx context.Context, in *struct{ Body client.StartWorkflow }) (*reply[client.WorkflowRun], error) {
		id, err := r.Workflows.Start(ctx, in.Body.Workflow, in.Body.Agent, in.Body.Inputs)
		return r.workflowRunAfter(ctx, id, err)
	})
	route(r, past(get("/workflow-runs", "listWorkflowRuns", "List workflow runs, the newest first")), func(ctx context.Context, in *struct {
		Paging
		Workflow string `query:"workflow" doc:"Only its runs. A page can then be short, and still have a next one."`
	},
	) (*page[client.WorkflowRunSummary], error) {
		return list(ctx, r.API, workflowruns.Table, in.Paging, projections.Query{NewestFirst: true}, func(_ context.Context, rows ...workflowrun.State) ([]client.WorkflowRunSummary, error) {
			return each(slices.DeleteFunc(rows, func(run workflowrun.State) bool { return in.Workflow != "" && run.Workflow != in.Workflow }), summarizeWorkflowRun), nil
		})
	})
	route(r, past(get("/workflow-runs/{id}", "getWorkflowRun", "Get a workflow run with its path")), r.workflowRun)
	route(r, post("/workflow-runs/{id}/cancel", "cancelWorkflowRun", "End a workflow run, unless it is over"), func(ctx context.Context, in *byID) (*reply[client.WorkflowRun], error) {
		return r.workflowRunAfter(ctx, in.ID, r.Workflows.Cancel(ctx, in.ID))
	})
	route(r, post("/workflow-runs/{id}/events", "sendWorkflowEvent", "Give a run an event, an object with a type, for its receivers"), func(ctx context.Context, in *struct {
		ID   string `path:"id"`
		Body map[string]any
	},
	) (*reply[client.WorkflowRun], error) {
		return r.workflowRunAfter(ctx, in.ID, r.Workflows.Send(ctx, in.ID, in.Body))
	})
}

func (a *API) workflowRunAfter(ctx context.Context, id string, err error) (*reply[client.WorkflowRun], error) {
	if err != nil {
		return nil, err
	}
	return a.workflowRun(ctx, &byID{id})
}

func (a *API) workflowRun(ctx context.Context, in *byID) (*reply[client.WorkflowRun], error) {
	run, err := find(ctx, a, workflowruns.Table, in.ID, workflowrun.ErrNotFound(in.ID))
	if err != nil {
		return nil, err
	}
	texts, err := a.Store.Texts(ctx, run.Quoted()...)
	view := client.WorkflowRun{
		WorkflowRunSummary: summarizeWorkflowRun(run), WorkflowPath: viewPath(run.Instance(texts)),
		Definition: json.RawMessage(texts[run.Definition]), Inputs: orEmptyObject(workflowrun.Texts(texts).Object(run.StartedAt)),
	}
	if !json.Valid(view.Definition) { // It was purged.
		view.Definition = nil
	}
	for i, visit := range run.Visits {
		view.History[i].Log = texts[visit.PrintedAt]
	}
	return answer(view, err)
}

func summarizeWorkflowRun(run workflowrun.State) client.WorkflowRunSummary {
	return client.WorkflowRunSummary{
		ID: run.ID, Workflow: run.Workflow, Version: run.Version, ContentRevision: run.Revision, Status: string(run.Standing()),
		CreatedOn: run.CreatedOn, UpdatedOn: run.UpdatedOn,
	}
}

func viewPath(i workflow.Instance) client.WorkflowPath {
	return client.WorkflowPath{
		Context: orEmptyObject(i.Context), EdgeIDs: orEmpty(i.EdgeIDs), FailureReason: i.FailureReason,
		ActiveBranches: each(i.ActiveBranches, func(b workflow.Branch) client.WorkflowBranch { return client.WorkflowBranch(b) }),
		History: each(i.History, func(v workflow.Visit) client.WorkflowVisit {
			return client.WorkflowVisit{
				NodeID: v.NodeID, NodeName: v.NodeName, EdgeID: v.EdgeID, BranchID: v.BranchID, EnteredOn: v.EnteredOn, CompletedOn: orNull(v.CompletedOn),
				Input: v.Input, Output: v.Output, Title: v.Title, Body: v.Body, Attempt: v.Attempt, RetryAt: orNull(v.RetryAt), Error: v.Error,
			}
		}),
	}
}
