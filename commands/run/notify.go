package run

import (
	"context"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
)

// Notification tells a person that they are needed, or that a run has ended.
type Notification struct {
	Event    string          `json:"event"`
	Position domain.Position `json:"position"`
	Time     time.Time       `json:"time"`
	Run      string          `json:"run"`
	Title    string          `json:"title"`
	State    run.Status      `json:"state"`
	Branch   string          `json:"branch"`
	Task     string          `json:"task,omitempty"`
	Decision string          `json:"decision,omitempty"`
	Message  string          `json:"message"`
}

// Notifier is the reactor that sends notifications. After a crash it may send one again.
type Notifier struct {
	Store *commands.Store
	// Send delivers a notification, and deals with its own failures: one must not hold up the next.
	Send func(context.Context, Notification)
}

// Wants reports whether an event opens a decision or ends a run.
func (Notifier) Wants(r domain.Recorded) bool {
	_, isDecision := r.Event.(conversation.DecisionRequested)
	return isDecision || run.Running.After(r.Event).Ended()
}

// Handle notifies of each decision that opened, and each run that ended, but for skills' test runs.
func (n Notifier) Handle(ctx context.Context, batch []domain.Recorded) error {
	for _, r := range batch {
		if !n.Wants(r) {
			continue
		}
		asked, isDecision := r.Event.(conversation.DecisionRequested)
		ended := run.Running.After(r.Event)
		state, err := commands.Runs.State(ctx, n.Store, r.Scope)
		if err != nil {
			return err
		}
		if state.IsTest() && !isDecision {
			continue
		}
		note := Notification{
			Event: r.Type, Position: r.Position, Time: r.Time, Run: r.Scope, Title: state.Title, State: ended,
			Branch: state.Repository.Branch, Message: "Run " + r.Scope + " has ended as " + string(ended) + ".",
		}
		if isDecision {
			texts, err := n.Store.Texts(ctx, r.Position)
			if err != nil {
				return err
			}
			note.State, note.Task, note.Decision = state.Status, asked.Task, asked.ID
			note.Message = conversation.Texts(texts).Question(r.Position).Prompt
		}
		n.Send(ctx, note)
	}
	return nil
}
