package conversation

import (
	"slices"

	"github.com/turnlog/turnlog/domain"
)

// Kind is what a decision is about.
type Kind string

// The kinds. The agent gets the answers to the first two, and Turnlog acts on the others.
const (
	Question   Kind = "question"
	Permission Kind = "permission"
	Approval   Kind = "approval"
	Budget     Kind = "budget"
	HumanTask  Kind = "human-task" // One field of a workflow's form.
)

// Decision is something that waits, or waited, for a person.
type Decision struct {
	ID         string
	Kind       Kind
	Call       string // For a permission: the fingerprint of the call.
	AskedAt    domain.Position
	AnsweredAt domain.Position
	Answered   bool
	Granted    bool
	Withdrawn  bool
	Delivered  bool
	Unheard    bool // It went into a prompt which the agent may never have read.
	Spent      bool // The call that it allowed has been made.
}

// Open reports whether it still waits for a person.
func (d Decision) Open() bool { return !d.Answered && !d.Withdrawn }

// ForAgent reports whether the agent asked it.
func (d Decision) ForAgent() bool { return d.Kind == Question || d.Kind == Permission }

// Due reports whether it has an answer that nothing has acted on.
func (d Decision) Due() bool { return d.Answered && !d.Delivered }

// A withdrawn question is news too: the agent stopped for it, so its work is not finished.
func (d Decision) isNews() bool { return d.ForAgent() && !d.Open() && !d.Delivered }

// Find returns the first decision that matches.
func (s State) Find(matches func(Decision) bool) (Decision, bool) {
	if at := slices.IndexFunc(s.Decisions, matches); at >= 0 {
		return s.Decisions[at], true
	}
	return Decision{}, false
}

// Decision returns the decision with an id.
func (s State) Decision(id string) (Decision, error) {
	if decision, ok := s.Find(func(d Decision) bool { return d.ID == id }); ok {
		return decision, nil
	}
	return Decision{}, ErrNoDecision(id)
}

// Waits reports whether any decision is open.
func (s State) Waits() bool { return slices.ContainsFunc(s.Decisions, Decision.Open) }

// ErrNoDecision refuses an unknown decision.
func ErrNoDecision(id string) error {
	return domain.NotFound("decision-not-found", "there is no decision %q; `turnlog inbox` lists the open ones", id)
}

// DecisionWithdrawn records that no answer is wanted any more.
type DecisionWithdrawn struct {
	ID string `json:"id"`
}

// DecisionDelivered records that an answer went to whoever asked.
type DecisionDelivered struct {
	ID       string `json:"id"`
	InPrompt bool   `json:"inPrompt,omitempty"`
}

func (DecisionWithdrawn) Type() (string, int) { return "decision.withdrawn", 1 }
func (DecisionDelivered) Type() (string, int) { return "decision.delivered", 1 }

func (s State) evolveDecisions(r domain.Recorded) []Decision {
	change := func(id string, apply func(*Decision)) []Decision {
		return s.withDecisions(func(d *Decision) {
			if d.ID == id {
				apply(d)
			}
		})
	}
	switch e := r.Event.(type) {
	case DecisionRequested:
		return append(slices.Clip(s.Decisions), Decision{ID: e.ID, Kind: e.Kind, Call: e.Call, AskedAt: r.Position})
	case DecisionAnswered:
		return change(e.ID, func(d *Decision) { d.Answered, d.AnsweredAt, d.Granted = true, r.Position, e.Granted })
	case DecisionWithdrawn:
		return change(e.ID, func(d *Decision) { d.Withdrawn = true })
	case DecisionDelivered:
		return change(e.ID, func(d *Decision) { d.Delivered, d.Unheard, d.Spent = true, e.InPrompt, !e.InPrompt })
	case PermissionUsed:
		return change(e.ID, func(d *Decision) { d.Spent = true })
	}
	return s.Decisions
}

func (s State) withDecisions(apply func(*Decision)) []Decision {
	decisions := slices.Clone(s.Decisions)
	for i := range decisions {
		apply(&decisions[i])
	}
	return decisions
}

// Withdraw takes back the open decisions of one kind or, without a kind, all of them.
type Withdraw struct {
	Kind Kind
}

func (c Withdraw) Decide(s State) ([]domain.Event, error) {
	var events []domain.Event
	for _, decision := range s.open() {
		if c.Kind == "" || c.Kind == decision.Kind {
			events = append(events, DecisionWithdrawn{decision.ID})
		}
	}
	return events, nil
}

// Dismiss closes every decision without the agent hearing of it, because a person has taken over.
type Dismiss struct{}

func (Dismiss) Decide(s State) ([]domain.Event, error) {
	events, err := Withdraw{}.Decide(s)
	for _, decision := range s.Decisions {
		if !decision.Delivered {
			events = append(events, DecisionDelivered{ID: decision.ID})
		}
	}
	return events, err
}

// Deliver hands an answer over outside a prompt: to a call that waited for it, or to Turnlog itself.
type Deliver struct {
	ID string
}

func (c Deliver) Decide(s State) ([]domain.Event, error) {
	if decision, err := s.Decision(c.ID); err != nil || !decision.Due() {
		return nil, err
	}
	return domain.Events(DecisionDelivered{ID: c.ID})
}
