package api

import (
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

var (
	// spoken are the events whose text a reader sees at once. Prompts and outputs wait to be asked for.
	spoken = typeNames(
		conversation.Said{}, conversation.Thought{}, conversation.ToolCalled{}, conversation.Noticed{}, conversation.SteerRequested{},
		task.ReviewPassed{}, task.ReviewFailed{}, task.WasStopped{},
		composition.TurnRequested{}, composition.ChangeSetResolved{}, composition.TurnFinished{},
	)
	milestones = typeNames(
		run.Started{}, run.TaskMoved{}, run.WasPaused{}, run.Resumed{}, run.WasKilled{}, run.Restarted{}, run.Finished{}, run.Stalled{}, run.Merged{},
		conversation.TurnStarted{}, conversation.TurnEnded{}, conversation.DecisionRequested{}, conversation.DecisionAnswered{},
		task.GateStarted{}, task.GateEnded{},
	)
)

func typeNames(events ...domain.Event) []string {
	return each(events, func(event domain.Event) string {
		name, _ := event.Type()
		return name
	})
}

type pageOfID struct {
	ID string `path:"id"`
	Paging
}

func (r router) outlines() {
	route(r, get("/tasks/{id}/conversation", "getTaskConversation", "List all that was said and done in a task"), func(ctx context.Context, in *pageOfID) (*page[client.Step], error) {
		if _, err := r.task(ctx, in.ID); err != nil {
			return nil, err
		}
		return steps(in.Paging, func(after domain.Position, limit int) ([]domain.Entry, error) {
			return r.Log.ReadTask(ctx, in.ID, after, limit, spoken)
		})
	})
	route(r, get("/runs/{id}/milestones", "getRunMilestones", "List the events at which a run or one of its tasks moved on"), func(ctx context.Context, in *pageOfID) (*page[client.Step], error) {
		if _, err := r.summary(ctx, in.ID); err != nil {
			return nil, err
		}
		return steps(in.Paging, func(after domain.Position, limit int) ([]domain.Entry, error) {
			return r.Log.ReadTypes(ctx, in.ID, after, limit, milestones)
		})
	})
}

func steps(p Paging, read func(after domain.Position, limit int) ([]domain.Entry, error)) (*page[client.Step], error) {
	entries, err := read(domain.Position(p.After), p.Limit)
	if err != nil || len(entries) == 0 {
		return newPage[client.Step](p, nil, 0), err
	}
	last := entries[len(entries)-1].Position
	more, err := read(last, 1)
	if len(more) == 0 {
		last = 0
	}
	return newPage(p, each(entries, func(e domain.Entry) client.Step {
		step := client.Step{Position: int64(e.Position), Type: e.Type, Time: e.Time, Task: domain.TaskOf(e.Subject()), Turn: e.Turn, Data: e.Data, Text: string(e.Body)}
		if !slices.Contains(spoken, e.Type) {
			step.Folded = e.BodyHash != ""
		} else if e.IsPurged() {
			step.Text = domain.PurgedText
		}
		return step
	}), last), err
}
