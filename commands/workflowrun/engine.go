package workflowrun

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/workflow"
	"github.com/turnlog/turnlog/domain/workflowrun"
)

// Engine is the reactor that does the work of every visit that a run waits for. What to do comes from the run's state, so
// waking a run is all that recovery takes.
type Engine struct {
	*Handlers
	*commands.Supervisor
}

// NewEngine returns an Engine that works until ctx ends.
func NewEngine(ctx context.Context, handlers *Handlers, logger *slog.Logger) *Engine {
	engine := &Engine{Handlers: handlers}
	engine.Supervisor = commands.NewSupervisor(ctx, engine.work, logger)
	return engine
}

// Wants reports whether an event may concern a workflow's run.
func (*Engine) Wants(r domain.Recorded) bool { return workflowrun.IsRun(r.Scope) && !r.IsActivity() }

// Handle wakes the runs and visits that a batch concerns. It never blocks.
func (e *Engine) Handle(_ context.Context, batch []domain.Recorded) error {
	for _, r := range batch {
		if !e.Wants(r) {
			continue
		}
		switch event := r.Event.(type) {
		case workflowrun.Entered:
			e.Wake(workflowrun.VisitID(r.Scope, event.Visit))
		case workflowrun.Moved:
			if event.NewContext { // An event that has already come may match a receiver now.
				e.Wake(r.Scope)
			}
		case workflowrun.Faulted, workflowrun.Signalled, workflowrun.Ended:
			e.Wake(r.Scope)
		case conversation.DecisionAnswered, conversation.TurnEnded:
			e.Wake(r.Subject())
		}
	}
	return nil
}

func (e *Engine) work(ctx context.Context, id string, changed <-chan struct{}) (again time.Time, err error) {
	run, err := commands.WorkflowRuns.State(ctx, e.Store, domain.ScopeOf(id))
	if err != nil || run.StartedAt <= e.Imported {
		return again, err
	}
	number, isVisit := workflowrun.VisitOf(id)
	if !isVisit {
		for _, visit := range run.Incomplete() {
			e.Wake(visit)
		}
		return again, nil
	}
	j := job{Handlers: e.Handlers, id: id, run: run, visit: run.Visits[number]}
	if !run.Awaits(number) {
		_, err = commands.Conversations.Execute(ctx, e.Store, id, conversation.Withdraw{}) // What an agent asked as it was being stopped.
		return again, err
	}
	if j.definitions, err = e.load(ctx, run.Started); commands.IsFinal(ctx, err) {
		return again, e.execute(ctx, run.ID, workflowrun.End{Status: workflow.Failed, Reason: err.Error()})
	} else if err != nil {
		return again, err
	}
	working, stop := commands.Watch(ctx, changed, func(interrupt context.CancelCauseFunc) {
		if now, err := commands.WorkflowRuns.State(ctx, e.Store, run.ID); err == nil && !now.Awaits(number) {
			interrupt(conversation.ByKill)
		}
	})
	defer stop()
	if again, err = j.do(working); commands.IsFinal(working, err) {
		err = j.report(ctx, workflowrun.Result{Err: err})
	} else if working.Err() != nil {
		err = nil
	}
	return again, err
}

// job is one look at a visit.
type job struct {
	*Handlers
	definitions
	id    string
	run   workflowrun.State
	visit workflowrun.Visit
}

func (j job) do(ctx context.Context) (again time.Time, err error) {
	node, _ := j.graph.Node(j.visit.Node)
	switch node.Type {
	case workflow.Action:
		return j.act(ctx, j.ActionTypes[node.ActionType()])
	case workflow.HumanTask:
		return again, j.ask(ctx, node)
	}
	return j.wait(ctx, node)
}

// wait serves a wait, which no event matches, and a receiver.
func (j job) wait(ctx context.Context, node workflow.Node) (again time.Time, err error) {
	candidates := j.run.Candidates(j.visit, node)
	texts, err := j.texts(ctx, append(candidates, j.run.ContextAt)...)
	if err != nil {
		return again, err
	}
	data := texts.Object(j.run.ContextAt)
	for _, at := range candidates {
		if event := texts.Object(at); node.Matches(data, event) {
			return again, j.report(ctx, workflowrun.Result{Output: event, Signal: at})
		}
	}
	if due := node.Due(j.visit.EnteredOn); due.IsZero() || due.After(time.Now()) {
		return due, nil
	}
	return again, j.report(ctx, workflowrun.Result{TimedOut: node.Type == workflow.ReceiveEvent})
}

func (j job) texts(ctx context.Context, positions ...domain.Position) (workflowrun.Texts, error) {
	return j.Store.Texts(ctx, positions...)
}

func (j job) report(ctx context.Context, result workflowrun.Result) error {
	_, err := j.Store.Execute(ctx, func(w *commands.Work) { j.settle(w, result) })
	return err
}

// settle adds the visit's result, and the step that follows from it, to an append.
func (j job) settle(w *commands.Work, result workflowrun.Result) {
	decide(w, j.run.ID, workflowrun.Report{
		Result: result, Visit: j.visit.Visit, Attempt: j.visit.Attempt, Graph: j.graph, Now: time.Now(), Chance: rand.Float64(),
		Texts: w.Texts(commands.WorkflowRuns.Open(w, j.run.ID).State.ContextAt),
	})
}

// stillAwaited fails an append that would begin something for a run that has ended meanwhile.
func (j job) stillAwaited(w *commands.Work) {
	if !commands.WorkflowRuns.Open(w, j.run.ID).State.Awaits(j.visit.Visit) {
		w.Fail(domain.Conflict("workflow-run-ended", "%s has ended", j.run.ID))
	}
}
