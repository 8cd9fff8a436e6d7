package conversation

import (
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

// Reply is a person's answer: a value, a value with a comment, or feedback in place of a value.
type Reply struct {
	Value    any    `json:"value,omitempty"`
	Comment  string `json:"comment,omitempty"`
	Feedback string `json:"feedback,omitempty"`
}

// DecisionAnswered records the one answer that a decision gets. Its body is the Reply, as JSON.
type DecisionAnswered struct {
	ID      string `json:"id"`
	Task    string `json:"task,omitempty"`
	Granted bool   `json:"granted,omitempty"` // The value was yes.
	Reply   Reply  `json:"-"`
}

func (DecisionAnswered) Type() (string, int) { return "decision.answered", 1 }
func (e DecisionAnswered) Body() string      { return domain.JSON(e.Reply) }

// Why an answer can come too late.
var (
	errAnswered  = domain.Conflict("decision-answered", "that decision already has an answer")
	errWithdrawn = domain.Conflict("decision-withdrawn", "that decision was withdrawn: what it was about has changed or ended")
)

// Answer settles a decision. The first answer wins.
type Answer struct {
	ID       string
	Question agent.Question // What was asked; a state holds no text.
	Reply    Reply
}

func (c Answer) Decide(s State) ([]domain.Event, error) {
	decision, err := s.Decision(c.ID)
	reply := c.Reply
	switch {
	case err != nil:
		return nil, err
	case decision.Answered:
		return nil, errAnswered
	case decision.Withdrawn:
		return nil, errWithdrawn
	case len(domain.JSON(reply)) > maxSteerSize:
		return nil, domain.Invalid("invalid-answer", "an answer holds at most %d KiB", maxSteerSize>>10)
	case strings.TrimSpace(reply.Feedback) == "":
		if reply.Value, err = decision.Kind.Shape(c.Question).Accept(reply.Value); err != nil {
			return nil, err
		}
	case reply.Value != nil || reply.Comment != "":
		return nil, domain.Invalid("invalid-answer", "feedback stands in place of a value; to give both, use a comment")
	case decision.Kind == Budget:
		return nil, domain.Invalid("invalid-answer", "a budget needs a yes or a no")
	}
	return domain.Events(DecisionAnswered{ID: c.ID, Task: s.task(), Granted: reply.Value == true, Reply: reply})
}

// Shape returns a question as a decision of this kind asks it. Only an agent's own question and a human task
// can be other than a yes or no, so the rest can be settled even when their words were purged.
func (k Kind) Shape(question agent.Question) agent.Question {
	if k != Question && k != HumanTask {
		question.Kind = agent.Confirm
	}
	return question
}

// Remark returns what the person wrote beside or in place of a value.
func (r Reply) Remark() string { return r.Comment + r.Feedback }

// words puts a reply to a question as an agent should read it.
func (r Reply) words(question agent.Question) string {
	switch {
	case r.Value == domain.PurgedText:
		return domain.PurgedText
	case r.Feedback != "":
		return "No answer was chosen. Feedback: " + r.Feedback
	case r.Comment != "":
		return fmt.Sprintf("%s\nComment: %s", question.Describe(r.Value), r.Comment)
	}
	return question.Describe(r.Value)
}
