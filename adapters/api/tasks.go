package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/projections/board"
)

func (r router) routeTasks() {
	route(r, past(get("/tasks/{id}", "getTask", "Get a task")), r.getTask)
	route(r, past(get("/tasks/{id}/prompt", "getTaskPrompt", "Get a task's latest prompt")), r.prompt)
	route(r, past(get("/tasks/{id}/transcript", "getTaskTranscript", "Get the output of a task's latest finished turn")), r.transcript)
	route(r, get("/tasks/{id}/diff", "getTaskDiff", "Get a task's change"), r.diff)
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
	route(r, create("/tasks", "addTask", "Run one task without a plan"), r.addTask)
	route(r, post("/tasks/preview", "previewTask", "Say what running one task would do"), func(ctx context.Context, in *struct{ Body client.AddTask }) (*reply[client.RunPreview], error) {
		start, err := r.bindTask(ctx, in.Body)
		return r.preview(ctx, start, err)
	})
	route(r, get("/tasks/{id}/conversation", "getTaskConversation", "List all that was said and done in a task"), func(ctx context.Context, in *pageOfID) (*page[client.Step], error) {
		if _, err := r.task(ctx, in.ID); err != nil {
			return nil, err
		}
		return r.conversation(ctx, in.ID, in.Paging)
	})
	route(r, post("/tasks/{id}/undo", "undoTask", "Take all of a task's work back"), r.undo)
	route(r, post("/tasks/{id}/open-folder", "openWorkspaceFolder", "Open a task's workspace on the server's screen"), func(ctx context.Context, in *byID) (*reply[client.TaskWorktree], error) {
		root, err := r.Tasks.OpenFolder(ctx, in.ID)
		return answer(client.TaskWorktree{Worktree: root}, err)
	})
	route(r, get("/tasks/{id}/files", "listTaskFiles", "List the paths of a task's files, as they were last saved"), func(ctx context.Context, in *byID) (*reply[[]string], error) {
		paths, err := r.Tasks.Files(ctx, in.ID)
		return answer(orEmpty(paths), err)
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

func (a *API) addTask(ctx context.Context, in *struct{ Body client.AddTask }) (*reply[client.TaskDetail], error) {
	start, err := a.bindTask(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	id, err := a.Runs.Start(ctx, start)
	return a.taskAfter(ctx, id+"."+start.Source.Tasks[0].ID, err)
}
