package conversation

import (
	"fmt"
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/workspace"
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

// DecisionRequested records a question for a person. Its body is the agent.Question, as JSON.
type DecisionRequested struct {
	ID       string          `json:"id"`
	Task     string          `json:"task,omitempty"`
	Kind     Kind            `json:"kind"`
	Call     string          `json:"call,omitempty"`
	Trees    workspace.Trees `json:"trees,omitempty"` // For an approval: what it is asked for.
	Question agent.Question  `json:"-"`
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

// PermissionUsed records that a call was made on a permission from an earlier turn.
type PermissionUsed struct {
	ID string `json:"id"`
}

func (DecisionRequested) Type() (string, int) { return "decision.requested", 1 }
func (DecisionWithdrawn) Type() (string, int) { return "decision.withdrawn", 1 }
func (DecisionDelivered) Type() (string, int) { return "decision.delivered", 1 }
func (PermissionUsed) Type() (string, int)    { return "permission.used", 1 }
func (e DecisionRequested) Body() string      { return domain.JSON(e.Question) }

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

const maxOpenDecisions = 50

// Ask opens one decision for each question. An agent's questions need its turn to be running.
type Ask struct {
	Attempt   int
	Kind      Kind
	Call      string
	Trees     workspace.Trees
	Questions []agent.Question
	// Closing says that the questions were read from the last message of the turn that has just ended.
	Closing bool
}

func (c Ask) Decide(s State) ([]domain.Event, error) {
	if (Decision{Kind: c.Kind}).ForAgent() && !c.Closing {
		if err := s.inTurn(c.Attempt); err != nil {
			return nil, err
		}
	}
	if len(c.Questions) == 0 || len(s.open())+len(c.Questions) > maxOpenDecisions {
		return nil, domain.Invalid("invalid-question", "ask at least one question, and leave at most %d open", maxOpenDecisions)
	}
	var events []domain.Event
	for i, question := range c.Questions {
		if err := question.Check(); err != nil {
			return nil, err
		}
		events = append(events, DecisionRequested{
			ID: fmt.Sprintf("%s@d%d", s.ID, len(s.Decisions)+i+1), Task: s.task(), Kind: c.Kind, Call: c.Call, Trees: c.Trees, Question: question,
		})
	}
	return events, nil
}

func (s State) open() []Decision {
	return slices.DeleteFunc(slices.Clone(s.Decisions), func(d Decision) bool { return !d.Open() })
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

// UsePermission spends a permission that a person gave for this very call between two turns.
// It decides nothing if there is none.
type UsePermission struct {
	Call string
}

func (c UsePermission) Decide(s State) ([]domain.Event, error) {
	granted, ok := s.Find(func(d Decision) bool { return d.Call == c.Call && d.Granted && d.Delivered && !d.Spent })
	if !ok {
		return nil, nil
	}
	return domain.Events(PermissionUsed{granted.ID})
}
