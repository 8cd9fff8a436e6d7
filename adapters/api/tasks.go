package api

import (
	"context"
	"mime"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/activity"
	"github.com/turnlog/turnlog/projections/board"
)

func (r router) tasks() {
	route(r, past(get("/board", "getBoard", "List the tasks of all runs, the newest first")), r.board)
	route(r, past(get("/tasks/{id}", "getTask", "Get a task")), r.getTask)
	route(r, past(get("/tasks/{id}/activity", "getTaskActivity", "List a task's tool calls")), r.activity)
	route(r, past(get("/tasks/{id}/prompt", "getTaskPrompt", "Get a task's latest prompt")), r.prompt)
	route(r, past(get("/tasks/{id}/transcript", "getTaskTranscript", "Get the output of a task's latest finished turn")), r.transcript)
	route(r, get("/tasks/{id}/diff", "getTaskDiff", "Get a task's change"), r.diff)
	route(r, past(get("/tasks/{id}/documents/{name}", "getTaskDocument", "Get what an agent wrote or attached")), r.document)
	route(r, post("/tasks/{id}/steer", "steerTask", "Queue an instruction for a task, or restart it"), r.steer)
	route(r, post("/tasks/{id}/shell", "visitTask", "Enter a task's worktree"), func(ctx context.Context, in *byID) (*reply[client.TaskWorktree], error) {
		root, err := r.Tasks.Visit(ctx, in.ID)
		return answer(client.TaskWorktree{Worktree: root}, err)
	})
	route(r, post("/tasks/{id}/accept", "acceptTask", "Gate and land a task's files as they are"), func(ctx context.Context, in *byID) (*reply[client.TaskDetail], error) {
		return r.taskAfter(ctx, in.ID, r.Tasks.Accept(ctx, in.ID))
	})
	route(r, post("/tasks/{id}/skip", "skipTask", "Give a task up, and let its dependants go on"), func(ctx context.Context, in *byID) (*reply[client.TaskDetail], error) {
		return r.taskAfter(ctx, in.ID, r.Tasks.Skip(ctx, in.ID))
	})
}

// worker returns the task that does a task's work: itself, or the first item of its phase.
func (a *API) worker(ctx context.Context, id string) (board.Task, error) {
	row, err := a.task(ctx, id)
	if err != nil || row.Lead == "" {
		return row, err
	}
	return a.task(ctx, row.Node().Lead)
}

func (a *API) task(ctx context.Context, id string) (board.Task, error) {
	return find(ctx, a, board.Table, id, task.ErrNotFound(id))
}

func (a *API) board(ctx context.Context, in *struct {
	Paging
	Run      string `query:"run"`
	Unlanded bool   `query:"unlanded" doc:"Leave out the tasks that have landed."`
},
) (*page[client.Task], error) {
	return list(ctx, a, board.Listed, in.Paging, projections.Query{Scope: in.Run, OnlyOpen: in.Unlanded, NewestFirst: true}, a.viewTasks)
}

// taskAfter answers with a task, unless the command before it failed.
func (a *API) taskAfter(ctx context.Context, id string, err error) (*reply[client.TaskDetail], error) {
	if err != nil {
		return nil, err
	}
	return a.getTask(ctx, &byID{id})
}

func (a *API) getTask(ctx context.Context, in *byID) (*reply[client.TaskDetail], error) {
	row, err := a.task(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return answer(a.viewTaskDetail(ctx, row))
}

func (a *API) activity(ctx context.Context, in *struct {
	ID    string `path:"id"`
	Since int    `query:"since" minimum:"0" doc:"The nextSince of the page before."`
	Limit int    `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
},
) (*reply[client.Activity], error) {
	row, err := a.worker(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	a.await(ctx, activity.Model.Name, 0)
	calls, total, err := activity.Since(ctx, a.Log.DB(), row.ID, in.Since, in.Limit)
	entries := each(calls, func(call activity.Call) client.ActivityEntry { return client.ActivityEntry(call) })
	return answer(client.Activity{TaskID: in.ID, Entries: entries, NextSince: min(in.Since+len(calls), total), Total: total}, err)
}

func (a *API) prompt(ctx context.Context, in *byID) (*reply[client.Prompt], error) {
	row, err := a.worker(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if row.Attempt == 0 {
		return nil, domain.NotFound("no-prompt", "task %s has not had a turn yet", in.ID)
	}
	texts, err := a.Store.Texts(ctx, row.PromptAt)
	return answer(client.Prompt{TaskID: in.ID, Attempt: row.Attempt, Prompt: texts[row.PromptAt]}, err)
}

func (a *API) transcript(ctx context.Context, in *byID) (*reply[client.Transcript], error) {
	row, err := a.worker(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	output := row.Output
	if output.Attempt == 0 {
		return nil, domain.NotFound("no-transcript", "task %s has not finished a turn yet", in.ID)
	}
	texts, err := a.Store.Texts(ctx, output.StdoutAt, output.StderrAt, output.ReplyAt)
	return answer(client.Transcript{
		TaskID: in.ID, Attempt: output.Attempt,
		Stdout: orNull(texts[output.StdoutAt]), Stderr: orNull(texts[output.StderrAt]), Reply: orNull(texts[output.ReplyAt]),
	}, err)
}

func (a *API) diff(ctx context.Context, in *byID) (*reply[client.Diff], error) {
	diff, err := a.Tasks.Diff(ctx, in.ID)
	return answer(viewDiff(in.ID, diff), err)
}

// download is never rendered by a browser, whatever an agent put into it.
type download struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (a *API) document(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Name string `path:"name"`
},
) (*download, error) {
	row, err := a.worker(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(row.Documents, func(d board.Document) bool { return d.Name == in.Name })
	if at < 0 {
		return nil, domain.NotFound("document-not-found", "task %s has no document %q", in.ID, in.Name)
	}
	document, contentType := row.Documents[at], "text/plain; charset=utf-8"
	if document.IsFile {
		contentType = "application/octet-stream"
	}
	texts, err := a.Store.Texts(ctx, document.At)
	return &download{contentType, mime.FormatMediaType("attachment", map[string]string{"filename": in.Name}), []byte(texts[document.At])}, err
}

func (a *API) steer(ctx context.Context, in *optionalBody[client.SteerTask]) (*reply[client.SteerResult], error) {
	steer := in.body()
	id, err := a.Tasks.Steer(ctx, in.ID, steer.Text, steer.Restart)
	if err != nil {
		return nil, err
	}
	// The steer is stored, so a failure to learn more must not make the caller send it again.
	late, _ := a.Tasks.Missed(ctx, in.ID, id)
	redactor, err := a.Store.Redactor(domain.ScopeOf(in.ID))
	masked := err == nil && redactor.String(steer.Text) != steer.Text
	return answer(client.SteerResult{OK: true, ID: orNull(id), Queued: id != "", Restart: steer.Restart, Redacted: masked, Undelivered: late}, nil)
}
