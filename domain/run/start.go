package run

import (
	"fmt"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Started pins all that a run depends on. Its body is the plan's shared text.
type Started struct {
	ID         string               `json:"id"`
	Title      string               `json:"title"`
	Plan       string               `json:"plan,omitempty"` // Its file, from the repository's root if it is inside; empty for a pasted plan or a single task.
	Repository workspace.Repository `json:"repository"`
	Base       string               `json:"base"`           // The commit that its branch starts from.
	From       string               `json:"from,omitempty"` // What named that commit: a branch, or whatever --base said.
	Into       string               `json:"into,omitempty"` // The branch that it merges into.
	Graph      []Node               `json:"graph"`
	Skipped    []string             `json:"skipped,omitempty"` // Keys that the plan has ticked.
	Warnings   []string             `json:"warnings,omitempty"`
	Settings
	Shared string `json:"-"`
}

// Settings are how a run works.
type Settings struct {
	Agent        agent.Binding  `json:"agent"`
	Reviewer     *agent.Binding `json:"reviewer,omitempty"`
	Setup        string         `json:"setup,omitempty"`
	Gates        []string       `json:"gates,omitempty"` // For every task, before its own.
	Parallel     int            `json:"parallel"`
	Retries      int            `json:"retries"`
	GateTimeout  time.Duration  `json:"gateTimeoutNs"`
	IdleTimeout  time.Duration  `json:"idleTimeoutNs"`
	AnswerWait   time.Duration  `json:"answerWaitNs"`
	Budget       agent.Budget   `json:"budget,omitzero"`
	TaskBudget   agent.Budget   `json:"taskBudget,omitzero"`
	All          bool           `json:"all,omitempty"`     // Ticked tasks run too.
	Approve      bool           `json:"approve,omitempty"` // Every task needs approval.
	AllowRedBase bool           `json:"allowRedBase,omitempty"`
	Merge        bool           `json:"merge,omitempty"`

	Executor workspace.Executor `json:"executor,omitzero"`
	Skills   []skill.Pin        `json:"skills,omitempty"`
	// TestOf is the skill whose test run this is. Such a run is hidden, and never lands.
	TestOf int `json:"testOf,omitempty"`
}

func (Started) Type() (string, int) { return "run.start", 1 }
func (e Started) Body() string      { return e.Shared }

// The limits of Settings.
const (
	MaxParallel = 64
	maxRetries  = 100
)

// Check refuses settings that no run could work with.
func (s Settings) Check() error {
	switch {
	case s.Parallel < 1 || s.Parallel > MaxParallel:
		return domain.Invalid("invalid-limit", "parallel is %d; it must be from 1 to %d", s.Parallel, MaxParallel)
	case s.Retries < 0 || s.Retries > maxRetries:
		return domain.Invalid("invalid-limit", "retries is %d; it must be from 0 to %d", s.Retries, maxRetries)
	case s.GateTimeout <= 0 || s.IdleTimeout <= 0 || s.AnswerWait < 0:
		return domain.Invalid("invalid-limit", "a time limit must be above zero")
	case s.Budget.Tokens < 0 || s.Budget.Cost < 0 || s.TaskBudget.Tokens < 0 || s.TaskBudget.Cost < 0:
		return domain.Invalid("invalid-limit", "a budget cannot be negative")
	}
	return nil
}

// Start begins a run.
type Start struct {
	Started
}

func (c Start) Decide(s State) ([]domain.Event, error) {
	if s.Exists() {
		return nil, domain.Conflict("run-exists", "another server has just started run %s; try again", c.ID)
	}
	if err := c.Check(); err != nil {
		return nil, err
	}
	return domain.Events(c.Started)
}

// Numbered records that a run's id is taken.
type Numbered struct {
	ID string `json:"id"`
}

func (Numbered) Type() (string, int) { return "run.numbered", 1 }

// NextID returns the id that the next run gets.
func NextID(taken domain.Counter) string { return fmt.Sprintf("r%d", taken+1) }

// Number takes the next id.
type Number struct{}

func (Number) Decide(taken domain.Counter) ([]domain.Event, error) {
	return domain.Events(Numbered{ID: NextID(taken)})
}
