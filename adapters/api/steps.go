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
	runMilestones = typeNames(
		run.Started{}, run.TaskMoved{}, run.WasPaused{}, run.Resumed{}, run.WasKilled{}, run.Restarted{}, run.Finished{}, run.Stalled{}, run.Merged{},
		conversation.TurnStarted{}, conversation.TurnEnded{}, conversation.DecisionRequested{}, conversation.DecisionAnswered{},
		task.GateStarted{}, task.GateEnded{},
	)
	compositionMilestones = typeNames(
		composition.Created{}, composition.Updated{}, composition.ItemSaved{}, composition.ItemRemoved{}, composition.ItemPublished{},
		composition.TurnRequested{}, composition.ChangeSetResolved{}, composition.TurnFinished{}, composition.Undone{},
	)
)

func typeNames(events ...domain.Event) []string {
	return each(events, func(event domain.Event) string {
		name, _ := event.Type()
		return name
	})
}

// conversation pages all that was said and done in a task or a composition.
func (a *API) conversation(ctx context.Context, id string, p Paging) (*page[client.Step], error) {
	return pageOfLog(p, viewStep, func(after domain.Position, limit int) ([]domain.Entry, error) {
		return a.Log.ReadTask(ctx, id, after, limit, spoken)
	})
}

// milestones pages a scope's events of some types.
func (a *API) milestones(ctx context.Context, scope string, types []string, p Paging) (*page[client.Step], error) {
	return pageOfLog(p, viewStep, func(after domain.Position, limit int) ([]domain.Entry, error) {
		return a.Log.ReadTypes(ctx, scope, after, limit, types)
	})
}

func viewStep(e domain.Entry) client.Step {
	step := client.Step{Position: int64(e.Position), Type: e.Type, Time: e.Time, Task: domain.TaskOf(e.Subject()), Turn: e.Turn, Data: e.Data, Text: string(e.Body)}
	if !slices.Contains(spoken, e.Type) {
		step.Folded = e.BodyHash != ""
	} else if e.IsPurged() {
		step.Text = domain.PurgedText
	}
	return step
}
