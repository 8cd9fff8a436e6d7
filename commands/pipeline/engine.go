package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/domain/run"
)

// Engine is the reactor of the compound pipeline. It acts on the present state, so waking a session is all
// that recovery takes.
type Engine struct {
	*Handlers
	*commands.Supervisor
	logger *slog.Logger
	swept  time.Time
}

// The jobs that are no session's.
const (
	sweeper = "sweep"
	starter = "start-up"
)

// NewEngine returns an Engine that works until ctx ends. It begins with what an earlier server left undone.
func NewEngine(ctx context.Context, handlers *Handlers, logger *slog.Logger) *Engine {
	engine := &Engine{Handlers: handlers, logger: logger}
	engine.Supervisor = commands.NewSupervisor(ctx, engine.work, logger)
	engine.Wake(starter)
	return engine
}

// Wants reports whether an event may concern a session or a sweep.
func (*Engine) Wants(r domain.Recorded) bool {
	_, finished := r.Event.(run.Finished)
	return finished || pipeline.IsSession(r.Scope) && !r.IsActivity()
}

// Handle wakes the sessions that a batch concerns, and notes the runs that a sweep should see. It never blocks.
func (e *Engine) Handle(_ context.Context, batch []domain.Recorded) error {
	for _, r := range batch {
		switch r.Event.(type) {
		case pipeline.Started, pipeline.Resumed, pipeline.Discarded, conversation.DecisionAnswered, conversation.InterruptRequested:
			if pipeline.IsSession(r.Scope) {
				e.Wake(r.Scope)
			}
		case run.Finished:
			e.moved.Store(r.Scope, true)
			e.Wake(sweeper)
		}
	}
	return nil
}

func (e *Engine) wakeAll(ctx context.Context) error {
	e.Wake(sweeper)
	sessions, err := e.Sessions(ctx, false)
	for _, session := range sessions {
		due := session.Next(e.Runs.Imported) != pipeline.Rest
		if session.Next(e.Runs.Imported) == pipeline.Tidy {
			due, _ = e.workspace(session.State, nil).Exists(ctx)
		}
		if due {
			e.Wake(session.ID)
		}
	}
	return err
}

// work is a commands.Job. It makes a session's moves until there is none.
func (e *Engine) work(ctx context.Context, id string, changed <-chan struct{}) (again time.Time, err error) {
	switch id {
	case starter:
		return again, e.wakeAll(ctx)
	case sweeper:
		return e.sweepIfDue(ctx)
	}
	for ctx.Err() == nil && err == nil {
		var session pipeline.Session
		if session, err = e.look(ctx, id); err != nil {
			break
		}
		switch session.Next(e.Runs.Imported) {
		case pipeline.Rest:
			return again, nil
		case pipeline.Tidy:
			return again, e.tidy(ctx, session)
		case pipeline.SettleTurn:
			err = e.settleTurn(ctx, session)
		case pipeline.GoOn:
			err = e.decide(ctx, id, pipeline.Resume{})
		case pipeline.Shelve:
			err = e.decide(ctx, id, pipeline.Stop{Status: pipeline.Interrupted, Reason: "The session came unfinished with an import."})
		case pipeline.TakeTurn:
			err = e.stopOn(ctx, id, "The agent could not take its turn: ", e.takeTurn(ctx, session, changed))
		case pipeline.WriteArtifact:
			err = e.stopOn(ctx, id, "The artifact could not be written: ", e.writeArtifact(ctx, session))
		case pipeline.HandOver:
			err = e.stopOn(ctx, id, "The tasks could not be started: ", e.handOver(ctx, session))
		}
	}
	return again, err
}

// errOvertaken says that a person has changed a session since its move was chosen.
var errOvertaken = errors.New("the session has changed")

// stopOn shows a move's failure in its session, from where a person can resume.
func (e *Engine) stopOn(ctx context.Context, id, doing string, err error) error {
	switch {
	case errors.Is(err, errOvertaken):
		return nil
	case !commands.IsFinal(ctx, err):
		return err
	}
	return e.decide(ctx, id, pipeline.Stop{Status: pipeline.Failed, Reason: doing + err.Error()})
}

// tidy also withdraws what an agent asked as its session was being discarded.
func (e *Engine) tidy(ctx context.Context, session pipeline.Session) error {
	if _, err := commands.Conversations.Execute(ctx, e.Store, session.ID, conversation.Withdraw{}); err != nil {
		return err
	}
	environment, err := e.Runs.Vault.Environment(session.ID)
	if err != nil {
		return err
	}
	if _, err := e.workspace(session.State, environment.Shell).Remove(ctx); commands.IsFinal(ctx, err) {
		e.logger.Warn("a session's worktree stays", "session", session.ID, "error", err)
	}
	return nil
}
