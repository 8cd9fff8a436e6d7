package conversation

import (
	"slices"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

// SessionStarted records the agent's own session. Its body is the recap that the agent was given
// before the prompt, if it could not take up its earlier session.
type SessionStarted struct {
	Attempt int           `json:"attempt"`
	Session agent.Session `json:"session"`
	Model   string        `json:"model,omitempty"`
	Resumed bool          `json:"resumed"`
	Recap   string        `json:"-"`
}

// UsageReported records what was spent since the last report.
type UsageReported struct {
	Attempt int `json:"attempt"`
	agent.Usage
}

// Verdict is what an agent declares about its turn.
type Verdict string

// A reviewer's verdicts, and then an author's.
const (
	Pass Verdict = "pass"
	Fail Verdict = "fail"

	Done            Verdict = "done"
	Blocked         Verdict = "blocked"
	NothingToChange Verdict = "nothing-to-change"
)

// Reported records an agent's verdict. Its body gives the grounds.
type Reported struct {
	Attempt int     `json:"attempt"`
	Verdict Verdict `json:"verdict"`
	Grounds string  `json:"-"`
}

// Report is a verdict, with the position of its grounds.
type Report struct {
	Verdict Verdict
	At      domain.Position
}

func (SessionStarted) Type() (string, int) { return "dispatch.session", 1 }
func (UsageReported) Type() (string, int)  { return "task.usage", 1 }
func (Reported) Type() (string, int)       { return "dispatch.verdict", 1 }
func (e SessionStarted) Body() string      { return e.Recap }
func (e Reported) Body() string            { return e.Grounds }

// During records something that an agent reports, if its turn is still the running one.
type During struct {
	Attempt int
	Event   domain.Event
}

func (c During) Decide(s State) ([]domain.Event, error) {
	if err := s.inTurn(c.Attempt); err != nil {
		return nil, err
	}
	return domain.Events(c.Event)
}

// GiveVerdict is an agent's judgement of its turn. A later one in the same turn replaces it.
// An author that is blocked asks a person what to do.
type GiveVerdict Reported

func (c GiveVerdict) Decide(s State) ([]domain.Event, error) {
	allowed := []Verdict{Done, Blocked, NothingToChange}
	if s.Mode == Review {
		allowed = []Verdict{Pass, Fail}
	}
	switch {
	case !slices.Contains(allowed, c.Verdict):
		return nil, domain.Invalid("invalid-verdict", "give one of %q", allowed)
	case c.Verdict != Pass && c.Verdict != Done && strings.TrimSpace(c.Grounds) == "":
		return nil, domain.Invalid("invalid-verdict", "say why")
	case c.Verdict != Blocked:
		return During{c.Attempt, Reported(c)}.Decide(s)
	}
	question := agent.Question{Kind: agent.FreeText, Prompt: "The agent is blocked: " + c.Grounds + "\nWhat should it do?"}
	asked, err := Ask{Attempt: c.Attempt, Kind: Question, Questions: []agent.Question{question}}.Decide(s)
	if err != nil {
		return nil, err
	}
	return append([]domain.Event{Reported(c)}, asked...), nil
}
