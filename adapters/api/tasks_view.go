package api

import (
	"context"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/projections/board"
)

func (a *API) viewTasks(ctx context.Context, rows ...board.Task) ([]client.Task, error) {
	texts, err := a.Store.Texts(ctx, each(rows, func(row board.Task) domain.Position { return row.FailureAt })...)
	return each(rows, func(row board.Task) client.Task { return viewTask(row, texts, now(ctx)) }), err
}

func viewTask(row board.Task, texts map[domain.Position]string, now time.Time) client.Task {
	view := client.Task{
		ID: row.ID, Key: domain.KeyOf(row.ID), Run: domain.ScopeOf(row.ID), Project: row.Project, Title: row.Title,
		State: string(row.Standing.State), Reason: string(row.Standing.Reason), Failure: texts[row.FailureAt],
		Wave: row.Wave, Deps: orEmpty(row.Deps), Files: orEmpty(row.Files), Gates: orEmpty(row.Gates),
		Agent: row.Agent, Model: row.Model, Mode: string(row.Mode), Attempt: row.Attempt,
		Usage: (*client.Usage)(row.Usage), AgentLog: orNull(row.AgentLog),
		Host: row.Host, Worktree: row.Root, Commit: row.Commit, Empty: row.Empty, Unverified: row.Unverified, Warnings: row.Warnings,
		StartedAt: orNull(row.StartedAt), EndedAt: orNull(row.EndedAt), UndoneBy: row.Undos.InEffect()[row.ID].ID, Grouping: viewGrouping(row.Created),
	}
	for _, landing := range row.Elsewhere {
		view.Landings = append(view.Landings, client.Landing(landing))
	}
	if row.Attempt > 0 {
		view.ToolCalls, view.IdleSeconds = &row.ToolCalls, new(max(0, int(now.Sub(row.ActiveAt).Seconds())))
	}
	for _, steer := range row.Steers {
		if row.Missed(steer) {
			view.Undelivered++
		}
	}
	return view
}

func viewGrouping(t task.Created) client.Grouping {
	return client.Grouping{Phase: t.Phase, Items: t.Items, Lead: t.Lead}
}

func viewTurns(row board.Task) []client.Turn {
	views, undone := make([]client.Turn, len(row.Turns)), row.Undos.InEffect()
	for i, turn := range row.Turns {
		id := conversation.TurnID(row.ID, i+1)
		views[i] = client.Turn{
			ID: id, Attempt: i + 1, Mode: string(turn.Mode), Outcome: string(turn.Outcome),
			PromptAt: int64(turn.PromptAt), StartedAt: turn.StartedAt, EndedAt: orNull(turn.EndedAt), UndoneBy: undone[id].ID,
		}
	}
	return views
}

func (a *API) viewTaskDetail(ctx context.Context, row board.Task) (client.TaskDetail, error) {
	positions := []domain.Position{row.FailureAt, row.ReviewAt}
	positions = append(positions, each(row.Results, func(gate board.Gate) domain.Position { return gate.At })...)
	positions = append(positions, each(row.Steers, func(steer board.Steer) domain.Position { return steer.At })...)
	texts, err := a.Store.Texts(ctx, positions...)
	return client.TaskDetail{
		Task:      viewTask(row, texts, now(ctx)),
		TestOf:    row.TestOf,
		Turns:     viewTurns(row),
		Review:    orNull(client.Review{Verdict: string(row.Verdict), Findings: texts[row.ReviewAt]}),
		Documents: each(row.Documents, func(document board.Document) string { return document.Name }),
		GateResults: each(row.Results, func(gate board.Gate) client.GateResult {
			result := client.GateResult{Command: gate.Command, Output: texts[gate.At]}
			if gate.Exit != nil {
				result.ExitCode, result.TimedOut = &gate.Exit.Code, gate.Exit.TimedOut
			}
			return result
		}),
		Steers: each(row.Steers, func(steer board.Steer) client.Steer {
			view := client.Steer{ID: steer.ID, Text: texts[steer.At], By: steer.By, Time: steer.Time, State: "queued", Attempt: steer.Attempt}
			if steer.Attempt > 0 {
				view.State = "delivered"
			} else if row.Missed(steer) {
				view.State = "undelivered"
			}
			return view
		}),
	}, err
}
