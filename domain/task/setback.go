package task

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
)

// Cause is what sent a task back.
type Cause string

// The causes.
const (
	AgentFailed Cause = "agent"
	Silent      Cause = "inactivity"
	GateFailed  Cause = "gate"
	Conflicted  Cause = "conflict"
	Findings    Cause = "review"
	NoVerdict   Cause = "no-verdict" // The review is repeated; the author gets no turn.
	HookFailed  Cause = "hook"
	NoChange    Cause = "no-change"
	Unsaved     Cause = "unsaved"
	Rejected    Cause = "rejected"
)

func (c Cause) ofTurn() bool { return c == AgentFailed || c == Silent }

// Why a task can stop, beside a Cause or an agent's Outcome.
const (
	SetupFailed run.Reason = "setup"
	Faulted     run.Reason = "workspace" // Git or the file system failed.
)

// SetBack records why a task needs another try. Its body is what the agent is told.
type SetBack struct {
	Cause   Cause  `json:"cause"`
	Counted bool   `json:"counted"` // It uses up a retry.
	Details string `json:"-"`
}

// WasStopped records that a task goes no further until it is retried. Its body says why.
type WasStopped struct {
	run.Standing
	Details string `json:"-"`
}

// Retried records that a stopped task goes on where it was, with all its retries again.
type Retried struct{}

func (SetBack) Type() (string, int)    { return "task.setback", 1 }
func (WasStopped) Type() (string, int) { return "task.stopped", 1 }
func (Retried) Type() (string, int)    { return "task.retried", 1 }
func (e SetBack) Body() string         { return e.Details }
func (e WasStopped) Body() string      { return e.Details }

// fail uses up a retry, and quarantines the task if none was left.
func (s State) fail(cause Cause, details string) []domain.Event {
	events := []domain.Event{SetBack{cause, true, details}}
	if s.Failures >= s.Retries || s.byHand || s.rewound {
		events = append(events, quarantined(run.Reason(cause), details))
	}
	return events
}

func quarantined(reason run.Reason, details string) WasStopped {
	return WasStopped{run.Standing{State: run.Quarantined, Reason: reason}, details}
}

func broken(reason run.Reason, details string) WasStopped {
	return WasStopped{run.Standing{State: run.Errored, Reason: reason}, details}
}

// Fault stops a task because git or the file system failed.
type Fault struct {
	Details string
}

func (c Fault) Decide(s State) ([]domain.Event, error) {
	if s.landed || s.finished {
		return s.at(CleanUp, WorkspaceRemoved{Kept: true, Reason: c.Details})
	}
	if s.Stopped != nil {
		return nil, nil
	}
	return domain.Events(broken(Faulted, c.Details))
}

// Retry lets a stopped or skipped task go on.
type Retry struct{}

func (Retry) Decide(s State) ([]domain.Event, error) {
	if s.Stopped == nil && s.Skip == nil {
		return nil, nil
	}
	return domain.Events(Retried{})
}

// Setback is a SetBack, with the position of its details.
type Setback struct {
	SetBack
	At domain.Position
}

// replacedBy keeps a gate's or a reviewer's findings through a turn that failed before mending them.
func (old *Setback) replacedBy(next Setback) *Setback {
	if old != nil && !old.Cause.ofTurn() && next.Cause.ofTurn() {
		return old
	}
	return &next
}
