package api

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/commands/history"
	"github.com/turnlog/turnlog/domain"
)

func (r router) routeBlame() {
	route(r, get("/blame", "getBlame", "Lead from a line of a file to the task and turn that wrote it"), r.blame)
}

func (a *API) blame(ctx context.Context, in *struct {
	File     string `query:"file" required:"true" doc:"Its absolute path."`
	Line     int    `query:"line" required:"true" minimum:"1" maximum:"2147483647"`
	Revision string `query:"rev" doc:"The branch or commit to read it in. Default: the file as it is."`
},
) (*reply[client.Blame], error) {
	if err := a.mayRead(ctx, "file", filepath.Clean(in.File)); err != nil {
		return nil, err
	}
	if strings.ContainsRune(in.File+in.Revision, 0) {
		return nil, domain.Invalid("invalid-request", "no file or revision has a NUL in its name")
	}
	found, err := a.History.Blame(ctx, filepath.Clean(in.File), in.Line, in.Revision)
	if err != nil {
		return nil, err
	}
	return answer(a.viewBlame(ctx, found))
}

func (a *API) viewBlame(ctx context.Context, found history.Blame) (client.Blame, error) {
	subject, _, _ := strings.Cut(found.Commit.Message, "\n")
	view := client.Blame{
		File: found.Path, Line: found.Number, Text: found.Text, WrittenBy: string(found.Source), Note: found.Note,
		Commit: orNull(client.Commit{ID: found.Commit.ID, Subject: subject, Author: found.Commit.Author, Time: found.Commit.Time}),
		Task:   found.Task, Approver: found.Approver, Steers: []client.Steer{}, Gates: []client.GateResult{},
	}
	if found.Task == "" {
		return view, nil
	}
	shown, err := a.getTask(ctx, &byID{found.Task})
	if err != nil {
		return view, err
	}
	task, turn := shown.Body, found.Turn
	view.Title, view.Agent, view.Model, view.Gates, view.Review = task.Title, task.Agent, cmp.Or(turn.Model, task.Model), task.GateResults, task.Review
	view.Steers = slices.DeleteFunc(task.Steers, func(s client.Steer) bool { return s.Attempt == 0 || s.Attempt > cmp.Or(turn.Attempt, task.Attempt) })
	texts, err := a.Store.Texts(ctx, turn.PromptAt)
	view.Turn, view.Mode, view.Prompt, view.PromptAt = turn.ID, string(turn.Mode), texts[turn.PromptAt], int64(turn.PromptAt)
	return view, err
}
