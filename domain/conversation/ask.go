package conversation

import (
	"fmt"
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/workspace"
)

// DecisionRequested records a question for a person. Its body is the agent.Question, as JSON.
type DecisionRequested struct {
	ID       string          `json:"id"`
	Task     string          `json:"task,omitempty"`
	Kind     Kind            `json:"kind"`
	Call     string          `json:"call,omitempty"`
	Trees    workspace.Trees `json:"trees,omitempty"` // For an approval: what it is asked for.
	Question agent.Question  `json:"-"`
}

func (DecisionRequested) Type() (string, int) { return "decision.requested", 1 }
func (e DecisionRequested) Body() string      { return domain.JSON(e.Question) }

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
