package composition

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/turnlog/turnlog/commands"
	turns "github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/conversation"
)

const (
	idleTimeout = 10 * time.Minute
	answerWait  = 5 * time.Minute
)

// Engine is the reactor that runs the turns which compositions ask for. Like that of runs, it acts
// on the present state, so waking a composition is all that recovery takes.
type Engine struct {
	*commands.Supervisor
}

// NewEngine returns an Engine that works until ctx ends.
func NewEngine(ctx context.Context, h *Handlers, logger *slog.Logger) Engine {
	return Engine{commands.NewSupervisor(ctx, h.work, logger)}
}

// Wants reports whether an event gives a composition something to do.
func (Engine) Wants(r domain.Recorded) bool {
	switch r.Event.(type) {
	case composition.TurnRequested, conversation.InterruptRequested, conversation.DecisionAnswered:
		_, ours := composition.IDOf(r.Scope)
		return ours
	}
	return false
}

// Handle wakes the compositions that a batch concerns. It never blocks.
func (e Engine) Handle(_ context.Context, batch []domain.Recorded) error {
	for _, r := range batch {
		if e.Wants(r) {
			e.Wake(r.Scope)
		}
	}
	return nil
}

// work is a commands.Job.
func (h *Handlers) work(ctx context.Context, scope string, changed <-chan struct{}) (never time.Time, err error) {
	var state composition.State
	var talk conversation.State
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		drafts := commands.Compositions.Open(w, scope)
		talk = commands.Conversations.Open(w, scope).State
		if _, answered := talk.Find(conversation.Decision.Due); answered && !talk.Waits() && stoppedToAsk(drafts.State, talk) {
			w.Turn = nextTurn(w, drafts)
			drafts.Decide(composition.GoOn{Turn: w.Turn})
		}
		state = drafts.State
	})
	turn, working := state.Working()
	switch {
	case err != nil || !working:
		return never, err
	case talk.Running: // With no job in hand, it is a dead server's.
		return never, h.Conversations.SettleTurn(ctx, turns.Request{ID: scope, Workspace: turns.Scratch{}, AfterEnd: afterEnd(scope)})
	case turn.RequestedAt == 0: // Just asked for, which wakes the job again.
		return never, nil
	case turn.RequestedAt <= h.Imported:
		return never, h.giveUp(ctx, scope, turn, "The turn came with an import, and was not started.")
	}
	err = h.takeTurn(ctx, state, talk.Agent.Name, changed)
	if !commands.IsFinal(ctx, err) {
		return never, err
	}
	return never, h.giveUp(ctx, scope, turn, "The agent could not be started: "+err.Error())
}

// stoppedToAsk reports whether the latest turn ran and ended well, so that an answer is all that the agent lacks.
func stoppedToAsk(state composition.State, talk conversation.State) bool {
	return !talk.Running && len(state.Turns) > 0 && state.Turns[len(state.Turns)-1].Status == composition.Completed
}

// giveUp fails a turn whose agent has not started, unless it has ended otherwise.
func (h *Handlers) giveUp(ctx context.Context, scope string, turn composition.Turn, reason string) error {
	_, err := h.Store.Execute(ctx, func(w *commands.Work) {
		drafts := commands.Compositions.Open(w, scope)
		if now, _ := drafts.State.Working(); talkOf(w, drafts).State.Running {
			w.Fail(errors.New(reason)) // The next look settles it.
		} else if w.Turn = turn.ID; now.RequestedAt == turn.RequestedAt {
			drafts.Decide(composition.Finish{Status: composition.Failed, Reason: reason})
		}
	})
	return err
}

func (h *Handlers) takeTurn(ctx context.Context, state composition.State, agentName string, changed <-chan struct{}) error {
	scope := composition.Scope(state.ID)
	turn, _ := state.Working()
	if _, err := h.equip(ctx, state); err != nil {
		return err
	}
	environment, err := h.Vault.Environment(scope)
	if err != nil {
		return err
	}
	folder, err := h.Scratch(scope)
	if err != nil {
		return err
	}
	brief, err := h.brief(ctx, state)
	if err != nil {
		return err
	}
	running, stop := commands.WatchInterrupt(ctx, h.Store, scope, changed)
	defer stop()
	return h.Conversations.TakeTurn(running, turns.Request{
		ID: scope, Mode: conversation.Compose, Brief: brief, Workspace: turns.Scratch{Runner: folder},
		Env: slices.Concat(environment.Shell, environment.Agents[agentName]), IdleTimeout: idleTimeout, AnswerWait: answerWait,
		BeforeStart: func(w *commands.Work) {
			if now, _ := commands.Compositions.Open(w, scope).State.Working(); now.RequestedAt != turn.RequestedAt {
				w.Fail(conversation.ErrTurnEnded)
			}
		},
		AfterEnd: afterEnd(scope),
	})
}

func (h *Handlers) brief(ctx context.Context, state composition.State) (conversation.Brief, error) {
	past, err := commands.Conversations.Events(ctx, h.Store, composition.Scope(state.ID))
	if err != nil {
		return conversation.Brief{}, err
	}
	briefing := composition.Briefing{State: state, Replies: map[string]domain.Position{}}
	for _, r := range past {
		if _, ended := r.Event.(conversation.TurnEnded); ended {
			briefing.Replies[r.Turn] = r.Position
		}
	}
	texts, err := h.Store.Texts(ctx, briefing.Quoted()...)
	return briefing.Brief(texts), err
}

// afterEnd ends the composition's turn in the append that ends the conversation's.
func afterEnd(scope string) func(*commands.Work, turns.Result) {
	return func(w *commands.Work, result turns.Result) {
		drafts := commands.Compositions.Open(w, scope)
		turn, _ := drafts.State.Working()
		finish := composition.Finish{Status: composition.Failed, Reason: result.Reason, Next: nextTurn(w, drafts), Texts: textsOf(w, drafts.State, turn)}
		switch last := talkOf(w, drafts).State.Last; {
		case last.Outcome == agent.Completed || last.Interruption == conversation.ByQuestion:
			finish.Status, finish.Reason = composition.Completed, ""
		case last.Outcome == agent.Interrupted:
			finish.Status, finish.Reason = composition.Interrupted, cmp.Or(last.Interruption.Explanation(), result.Reason)
			talkOf(w, drafts).Decide(conversation.Withdraw{})
		}
		drafts.Decide(finish)
	}
}
