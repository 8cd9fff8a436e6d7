package run

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pool"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

// Engine is the reactor that keeps runs going. An event only tells it which run to look at again;
// what to do comes from that run's state. So an event seen twice is harmless, and waking a run is
// all that recovery takes.
type Engine struct {
	*Handlers
	runs, baselines, tasks, line, seats *commands.Supervisor
	// whole holds the runs whose next look is to reach the tasks that wait for a person too. Those
	// otherwise wake only for their own events, or a hundred open questions would slow every step.
	whole     sync.Map
	equipping sync.Mutex
}

// NewEngine returns an Engine that works until ctx ends.
func NewEngine(ctx context.Context, handlers *Handlers, logger *slog.Logger) *Engine {
	engine := &Engine{Handlers: handlers}
	supervise := func(job commands.Job) *commands.Supervisor {
		return commands.NewSupervisor(ctx, engine.unlessDormant(job), logger)
	}
	engine.runs, engine.baselines, engine.tasks = supervise(engine.work), supervise(handlers.Tasks.TryBaseline), supervise(handlers.Tasks.Work)
	engine.line = commands.NewSupervisor(ctx, engine.moveLine, logger)
	engine.seats = commands.NewSupervisor(ctx, engine.reviewSeats, logger)
	engine.seats.Wake(commands.All)
	return engine
}

// Wants reports whether an event wakes anything.
func (e *Engine) Wants(r domain.Recorded) bool { return e.waking(r) != nil }

// Handle wakes the runs and tasks that a batch concerns. It never blocks.
func (e *Engine) Handle(_ context.Context, batch []domain.Recorded) error {
	for _, r := range batch {
		if wake := e.waking(r); wake != nil {
			wake()
		}
	}
	return nil
}

// waking returns what wakes all that an event concerns, or nil.
func (e *Engine) waking(r domain.Recorded) func() {
	if seat, ok := r.Event.(pool.Taken); ok {
		return func() { e.runs.Wake(domain.ScopeOf(seat.By)) }
	}
	if !domain.IsRun(r.Scope) {
		return nil
	}
	switch r.Event.(type) {
	case run.WasKilled, run.Restarted, run.Resumed, run.BaselineWaived:
		return func() { e.Wake(r.Scope) }
	case conversation.SteerRequested: // If it moves the task, that event wakes the run.
		return func() { e.wakeTask(r.Task()) }
	case conversation.InterruptRequested, conversation.DecisionAnswered, task.SourcesCancelled:
		return func() {
			e.wakeTask(r.Task())
			e.runs.Wake(r.Scope)
		}
	case run.Started, run.Replanned, run.TaskMoved, run.WasPaused, run.Held, run.BudgetRaised, run.BaselineEnded, run.Cleared,
		run.HostLost, conversation.UsageReported, task.WorkspaceRemoved:
		return func() { e.runs.Wake(r.Scope) }
	}
	return nil
}

func (e *Engine) wakeTask(id string) {
	if id != "" { // A run has a conversation of its own.
		e.tasks.Wake(id)
	}
}

// Wake has a run looked at, with all that is under way in it.
func (e *Engine) Wake(id string) {
	e.whole.Store(id, true)
	e.runs.Wake(id)
	e.baselines.Wake(id)
}

// Wait returns once the context has ended and all work has stopped.
func (e *Engine) Wait() {
	e.runs.Wait()
	e.baselines.Wait()
	e.tasks.Wait()
	e.line.Wait()
	e.seats.Wait()
}

func (e *Engine) work(ctx context.Context, id string, _ <-chan struct{}) (again time.Time, err error) {
	_, whole := e.whole.LoadAndDelete(id)
	now := time.Now()
	var state run.State
	_, err = e.Store.Execute(ctx, func(w *commands.Work) {
		stream := open(w, id)
		stream.Decide(run.Schedule{Now: now})
		keepBudget(w, stream)
		shareHosts(w, stream, now)
		state = stream.State
	})
	if err != nil {
		e.whole.Store(id, true)
		return again, err
	}
	for _, underway := range state.Tasks(func(s run.Standing) bool { return s.Active() || whole && s.Underway() }) {
		e.tasks.Wake(underway)
	}
	if state.Baseline == run.Untried || state.Baseline == run.Trying { // Either may have waited for a seat.
		e.baselines.Wake(id)
	}
	if state.Status.Ended() || state.Exhausted() {
		e.dropInstalls(state)
	}
	again = state.NextLook(now)
	if state.Exhausted() {
		err = e.end(ctx, state)
	}
	if state.IsTest() {
		e.line.Wake(commands.All)
	}
	return again, err
}

// end waits for the last worktrees to go and merges if asked to, so that an ended run is truly at rest.
func (e *Engine) end(ctx context.Context, state run.State) error {
	tidy := true
	for _, id := range state.Tasks(run.Standing.Succeeded) {
		landed, err := commands.Tasks.State(ctx, e.Store, id)
		if err != nil {
			return err
		}
		if landed.Step() == task.CleanUp {
			tidy = false
			e.tasks.Wake(id)
		}
	}
	if !tidy {
		return nil
	}
	if state.MergeDue && state.AllSettled() {
		// Any other error is a refusal, which the run now shows.
		if err := e.Merge(ctx, state.ID, run.StartMerge{}, nil); errors.Is(err, commands.ErrLogFailed) {
			return err
		}
	}
	_, err := commands.Runs.Execute(ctx, e.Store, state.ID, run.End{})
	return err
}

// dropInstalls frees disk space, which is no reason to hold a run's end up if it fails.
func (e *Engine) dropInstalls(state run.State) {
	if shared, err := e.Tasks.Workspace(state, state.ID); err == nil {
		_ = shared.DropInstalls()
	}
}
