package run

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	tasks "github.com/turnlog/turnlog/commands/task"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/domain/testrun"
)

// TestRun is a test run to start, without its ids.
type TestRun struct {
	testrun.Started
	Pin  skill.Pin
	Text string
}

// Tester is who does test runs, and what each may spend.
type Tester struct {
	Agent       agent.Binding
	Budget      agent.Budget
	Environment commands.Environment
}

// StartTestRuns queues test runs, all or none, and returns the id of the first, which is the Batch of each.
// Their repositories are made when their turn comes, so a refusal or a crash leaves nothing half made.
func (h *Handlers) StartTestRuns(ctx context.Context, tester Tester, tests []TestRun) (batch string, err error) {
	ctx, unlock, err := h.Locks.Lock(ctx, starting)
	if err != nil {
		return "", err
	}
	defer unlock()
	if first, done, err := h.Store.Replay(ctx); done || err != nil {
		return first.Scope, err
	}
	counter, err := commands.RunNumbers.State(ctx, h.Store, commands.All)
	if err != nil {
		return "", err
	}
	for i := range tests {
		tests[i].ID, tests[i].Batch = run.NextID(counter+domain.Counter(i)), run.NextID(counter)
		if err := h.keep(ctx, tests[i].ID, tester.Environment); err != nil {
			return "", err
		}
	}
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		for _, t := range tests {
			h.startTestRun(w, tester, t)
		}
	})
	return run.NextID(counter), err
}

func (h *Handlers) startTestRun(w *commands.Work, tester Tester, t TestRun) {
	settings := Limits{Parallel: new(1), Retries: new(0), GateTimeout: new(testrun.CheckTimeout)}.over(Limits{})
	settings.TestOf, settings.Agent, settings.TaskBudget, settings.Skills = t.Pin.ID, tester.Agent, tester.Budget, []skill.Pin{t.Pin}
	repository := h.Scratches.Repository(t.ID)
	created := task.Created{
		ID: testrun.TaskID(t.ID), Project: repository.ID, Title: testrun.Title(t.Pin), Order: 1, Wave: 1, Budget: tester.Budget, TestOf: t.Pin.ID, Text: t.Text,
	}
	t.Skill, t.Version = t.Pin.ID, t.Pin.Version

	commands.Runs.Open(w, t.ID).Decide(run.Start{Started: run.Started{
		ID: t.ID, Title: created.Title, Graph: []run.Node{created.Node()}, Settings: settings, Shared: testrun.Directive(t.Pin),
		Repository: repository, Base: repository.Branch, // Nothing lands, so the branch names one commit for good.
	}})
	commands.RunNumbers.Open(w, commands.All).Decide(run.Number{})
	tasks.Create(w, created, settings)
	commands.TestRuns.OpenNew(w, t.ID).Decide(testrun.Start(t.Started))
	commands.TestRunLine.Open(w, commands.All).Decide(run.Enqueue{ID: t.ID})
}
