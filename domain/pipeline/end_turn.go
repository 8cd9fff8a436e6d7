package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/workflowrun"
)

// Concluded records that what the agent handed in stands, since nothing is left open.
type Concluded struct{}

func (Concluded) Type() (string, int) { return "session.concluded", 1 }

// Closing is what an agent's last message amounts to. At most one of its fields is set.
type Closing struct {
	Question *agent.Question
	Outcome  *Outcome
}

var closingStart = regexp.MustCompile("(?:```(?:json)?\\s*)?" + `\{\s*"type"\s*:\s*"(?:question|complete)"`)

// WithoutClosing returns what a message says before its closing object.
func WithoutClosing(message string) string {
	if at := closingStart.FindStringIndex(message); at != nil {
		return strings.TrimSpace(message[:at[0]])
	}
	return message
}

const maxChat = 60 << 10

// Closing reads the last message of a turn that has just ended. An agent without tools ends it with one
// object, {type, data}. Any other message is plain chat, which waits for an answer in free text.
func (s Session) Closing(reply string) (Closing, error) {
	_, asked := s.Talk.Find(func(d conversation.Decision) bool { return !d.Delivered })
	if asked || s.submitted() || s.Discarded || s.Talk.Last.Outcome != agent.Completed {
		return Closing{}, nil
	}
	object := workflowrun.LastObject(reply)
	data, _ := json.Marshal(object["data"]) // It was JSON before.
	switch {
	case object["type"] == "question":
		question, err := readQuestion(data)
		return Closing{Question: &question}, err
	case object["type"] == "complete":
		var outcome Outcome
		return Closing{Outcome: &outcome}, malformed(json.Unmarshal(data, &outcome))
	case closingStart.MatchString(reply):
		return Closing{}, domain.Invalid("invalid-closing", "the closing object is not valid JSON, or is not the last one")
	case s.Talk.HasNews() || strings.TrimSpace(reply) == "":
		return Closing{}, nil
	}
	return Closing{Question: &agent.Question{Kind: agent.FreeText, Prompt: conversation.Shorten(reply, maxChat)}}, nil
}

func readQuestion(data []byte) (agent.Question, error) {
	var asked struct {
		ID, Question, Description string
		Type                      agent.QuestionKind
		Options                   []agent.Option
	}
	if err := json.Unmarshal(data, &asked); err != nil {
		return agent.Question{}, malformed(err)
	}
	question := agent.Question{ID: asked.ID, Kind: agent.FreeText, Prompt: conversation.Paragraphs(asked.Question, asked.Description)}
	switch {
	case asked.Type == agent.Confirm:
		question.Kind = agent.Confirm
	case (asked.Type == agent.SingleChoice || asked.Type == agent.MultiChoice) && len(asked.Options) > 0:
		question.Kind = asked.Type
		for _, option := range asked.Options {
			option.ID, option.Label = cmp.Or(option.ID, option.Label), cmp.Or(option.Label, option.ID)
			question.Options = append(question.Options, option)
		}
	}
	return question, question.Check()
}

func malformed(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return domain.Invalid("invalid-closing", "the data of the closing object has the wrong shape: %s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	return err
}

func (s Session) submitted() bool {
	return s.Submission.Turn == s.Talk.Turn()
}

// EndTurn decides what comes of a turn, once its Closing has been acted on.
type EndTurn struct {
	Talk   conversation.State
	Reason string // Why it did not complete.
}

// Decide lets no guidance slip past an artifact: with any unheard, the agent gets another turn.
func (c EndTurn) Decide(s State) ([]domain.Event, error) {
	session, last := Session{s, c.Talk}, c.Talk.Last
	_, asking := session.Question()
	goesOn := asking || c.Talk.HasNews()
	switch {
	case session.submitted() && !goesOn:
		return domain.Events(Concluded{})
	case last.Interruption == conversation.ByKill, // Whoever asked for that has stopped the session.
		last.Interruption == conversation.ByQuestion, last.Outcome == agent.Completed && goesOn:
		return nil, nil
	case last.Outcome == agent.Interrupted:
		return Stop{Status: Interrupted, Reason: cmp.Or(last.Interruption.Explanation(), c.Reason)}.Decide(s)
	}
	return Stop{Status: Failed, Reason: cmp.Or(c.Reason, "The agent ended its turn with neither a question nor an artifact.")}.Decide(s)
}
