package conversation

import (
	"fmt"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Mode is what a turn is for.
type Mode string

// The modes.
const (
	Implement Mode = "implement"
	Fix       Mode = "fix"
	Review    Mode = "review"
	Act       Mode = "act" // An action of a workflow.
	Compose   Mode = "compose"
	Stage     Mode = "stage" // A stage of the compound pipeline.
)

// TurnID returns the id of a conversation's nth turn.
func TurnID(conversation string, attempt int) string {
	return fmt.Sprintf("%s@%d", conversation, attempt)
}

// TurnStarted records the intent to run an agent. Its body is the prompt.
type TurnStarted struct {
	Task     string             `json:"task,omitempty"`
	Attempt  int                `json:"attempt"`
	Adapter  string             `json:"adapter"`
	Mode     Mode               `json:"mode"`
	AgentLog string             `json:"agentLog"`
	Before   workspace.Snapshot `json:"before"`
	Prompt   string             `json:"-"`
}

// TurnEnded records how a turn went. Its body is the agent's last message.
type TurnEnded struct {
	Task         string        `json:"task,omitempty"`
	Attempt      int           `json:"attempt"`
	ExitCode     int           `json:"rc"`
	Outcome      agent.Outcome `json:"outcome"`
	Interruption Interruption  `json:"interruption,omitempty"`
	Session      agent.Session `json:"session,omitzero"`
	// Mute says that an agent which reports its work reported none, so it may not have read the prompt.
	Mute bool `json:"mute,omitempty"`
	// After is empty if the files could not be saved.
	After workspace.Snapshot `json:"after,omitzero"`
	Reply string             `json:"-"`
}

// OutputKept holds, as its body, the end of what a turn printed on one channel.
type OutputKept struct {
	Attempt int    `json:"attempt"`
	Channel string `json:"channel"`
	Text    string `json:"-"`
}

// The channels of OutputKept.
const (
	Stdout = "stdout"
	Stderr = "stderr"
)

func (TurnStarted) Type() (string, int) { return "dispatch.start", 1 }
func (TurnEnded) Type() (string, int)   { return "dispatch.done", 1 }
func (OutputKept) Type() (string, int)  { return "dispatch.output", 1 }
func (e TurnStarted) Body() string      { return e.Prompt }
func (e TurnEnded) Body() string        { return e.Reply }
func (e OutputKept) Body() string       { return e.Text }

// heard reports whether the prompt can be taken to have reached the agent.
func (e TurnEnded) heard() bool {
	return e.Outcome == agent.Completed || e.Interruption == ByQuestion ||
		!e.Mute && (e.Outcome == agent.Failed || e.Interruption == ByRestart)
}

// Why a turn's command can be refused.
var (
	ErrTurnRunning = domain.Conflict("turn-running", "a turn is running; wait for its end, or stop the run with `turnlog kill`")
	ErrTurnEnded   = domain.Conflict("turn-ended", "that turn has ended")
)

// Turn returns the id of the latest turn.
func (s State) Turn() string { return TurnID(s.ID, s.Attempt) }

// CheckRunning refuses what comes from any turn but the running one.
func (s State) CheckRunning(turn string) error {
	if turn != s.Turn() {
		return ErrTurnEnded
	}
	return s.inTurn(s.Attempt)
}

// inTurn drops whatever comes from a superseded attempt.
func (s State) inTurn(attempt int) error {
	if !s.Running || s.Attempt != attempt {
		return ErrTurnEnded
	}
	return nil
}

// StartTurn begins the next turn.
type StartTurn struct {
	Mode     Mode
	AgentLog string
	Before   workspace.Snapshot
	Prompt   string
}

// Decide consumes steers and answers in the append that starts the turn, so no crash can fall between.
func (c StartTurn) Decide(s State) ([]domain.Event, error) {
	if s.Running {
		return nil, ErrTurnRunning
	}
	attempt := s.Attempt + 1
	events := []domain.Event{TurnStarted{
		Task: s.task(), Attempt: attempt, Adapter: s.Agent.Name, Mode: c.Mode, AgentLog: c.AgentLog, Before: c.Before, Prompt: c.Prompt,
	}}
	for _, steer := range s.Steers {
		events = append(events, SteerConsumed{ID: steer.ID, Task: s.task(), Attempt: attempt})
	}
	for _, decision := range s.Decisions {
		if decision.isNews() {
			events = append(events, DecisionDelivered{ID: decision.ID, InPrompt: true})
		}
	}
	return events, nil
}

// EndTurn reports a turn's end.
type EndTurn struct {
	TurnEnded
	Stdout, Stderr string
}

func (c EndTurn) Decide(s State) ([]domain.Event, error) {
	if err := s.inTurn(c.Attempt); err != nil {
		return nil, err
	}
	var events []domain.Event
	for _, output := range []OutputKept{{c.Attempt, Stdout, c.Stdout}, {c.Attempt, Stderr, c.Stderr}} {
		if output.Text != "" {
			events = append(events, output)
		}
	}
	c.Task = s.task()
	return append(events, c.TurnEnded), nil
}
