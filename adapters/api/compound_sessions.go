package api

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	stages "github.com/turnlog/turnlog/commands/pipeline"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/pipelines"
)

type sessionAnswer struct {
	QuestionID string    `json:"questionId,omitempty" doc:"Feedback needs none, and is then also taken while the agent works."`
	Response   anyAnswer `json:"response"`
	ProjectID  string    `json:"projectId,omitempty" doc:"Not needed: a session's id is unique across projects."`
}

func (r router) routeCompoundSessions() {
	route(r, create("/compound/sessions", "startSession", "Begin a stage; it returns before the agent has started"), r.startSession)
	route(r, past(get("/compound/sessions", "listSessions", "List sessions without their histories, the last updated first")), r.listSessions)
	route(r, past(get("/compound/sessions/{id}", "getSession", "Get a session with its history and its live activity")), func(ctx context.Context, in *byID) (*reply[client.SessionReply], error) {
		return r.sessionAfter(ctx, in.ID, nil)
	})
	route(r, post("/compound/sessions/{id}/answer", "answerSession", "Answer a session's question, or send guidance"), func(ctx context.Context, in *struct {
		ID   string `path:"id"`
		Body sessionAnswer
	},
	) (*reply[client.SessionReply], error) {
		return r.sessionAfter(ctx, in.ID, r.Pipelines.Answer(ctx, in.ID, in.Body.QuestionID, conversation.Reply(in.Body.Response)))
	})
	route(r, post("/compound/sessions/{id}/resume", "resumeSession", "Take a stopped session back to its question, or give it a new turn"), func(ctx context.Context, in *byID) (*reply[client.SessionReply], error) {
		return r.sessionAfter(ctx, in.ID, r.Pipelines.Resume(ctx, in.ID))
	})
	route(r, post("/compound/sessions/{id}/cancel", "cancelSession", "Interrupt a session; one that has settled stays as it is"), func(ctx context.Context, in *byID) (*reply[client.SessionReply], error) {
		return r.sessionAfter(ctx, in.ID, r.Pipelines.Cancel(ctx, in.ID))
	})
	route(r, remove("/compound/sessions/{id}", "discardSession", "Hide a session; its artifact, tasks and links stay"), func(ctx context.Context, in *byID) (*reply[client.Discarded], error) {
		return answer(client.Discarded{Deleted: true}, r.Pipelines.Discard(ctx, in.ID))
	})
	route(r, get("/compound/sessions/{id}/links", "listSessionLinks", "List the tasks that came from a session, even a discarded one"), func(ctx context.Context, in *byID) (*reply[client.LinkList], error) {
		row, err := find(ctx, r.API, pipelines.Table, in.ID, pipeline.ErrNotFound(in.ID))
		return answer(client.LinkList{Links: viewLinks(row)}, err)
	})
}

func (a *API) startSession(ctx context.Context, in *struct{ Body client.StartSession }) (*reply[client.SessionReply], error) {
	b := in.Body
	start := stages.Start{
		Stage: b.Stage, Message: b.Message, Dir: b.Repo, SourceSession: b.SourceSessionID, SourceArtifact: b.SourceArtifactID,
		Agent: b.Agent, Model: b.Model, Permissions: agent.Permissions(b.Permissions), IdleTimeout: time.Duration(b.TurnIntervalMs) * time.Millisecond, Env: b.Env,
	}
	if b.Repo != "" {
		if err := needAbsolute("repo", b.Repo); err != nil {
			return nil, err
		}
	} else if b.SourceSessionID == "" {
		project, err := a.projectOr(ctx, b.ProjectID)
		if err != nil {
			return nil, err
		}
		start.Dir = project.Path
	}
	id, err := a.Pipelines.Start(ctx, start)
	return a.sessionAfter(ctx, id, err)
}

func (a *API) sessionAfter(ctx context.Context, id string, err error) (*reply[client.SessionReply], error) {
	if err != nil {
		return nil, err
	}
	row, err := find(ctx, a, pipelines.Table, id, pipeline.ErrNotFound(id))
	if err != nil || !row.Visible() {
		return nil, cmp.Or(err, pipeline.ErrNotFound(id))
	}
	view, err := only(a.viewSessions(ctx, row))
	if err == nil {
		view.History, view.LiveActivity, err = a.viewHistory(ctx, row)
	}
	return answer(client.SessionReply{Session: view}, err)
}

type pageOfSessions struct {
	Link string `header:"Link" doc:"The next page, if there is one."`
	Body client.SessionList
}

func (a *API) listSessions(ctx context.Context, in *struct {
	Paging
	Status  string `query:"status" doc:"One that is unknown is ignored."`
	Stage   string `query:"stage"`
	Project string `query:"projectId"`
},
) (*pageOfSessions, error) {
	rows, err := allRows(ctx, a, pipelines.Table, projections.Query{})
	if err != nil {
		return nil, err
	}
	status := pipeline.Status(in.Status)
	rows = slices.DeleteFunc(rows, func(row pipelines.Row) bool {
		return !row.Visible() || slices.Contains(pipeline.Statuses, status) && row.Status() != status ||
			in.Stage != "" && row.Stage.ID != in.Stage || in.Project != "" && row.Repository.ID != in.Project
	})
	slices.SortFunc(rows, func(a, b pipelines.Row) int { return cmp.Compare(b.Through, a.Through) })
	page, err := pageOf(ctx, in.Paging, rows, a.viewSessions)
	return &pageOfSessions{page.Link, client.SessionList{Sessions: page.Body}}, err
}
