package run

import (
	"cmp"
	"time"

	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/run"
)

// ProjectFile is the name of a repository's configuration, at its root.
const ProjectFile = "turnlog.toml"

// Project is what a repository's turnlog.toml says.
type Project struct {
	Setup  string
	Gates  []string
	Copy   []string
	Limits Limits
	// Executor names where its agents and gates run.
	Executor string
	// Detected are the gates that the repository's other files suggest.
	Detected []string
}

// Limits are a run's numbers. Nil leaves one to the project, or else to its default.
type Limits struct {
	Parallel, Retries                    *int
	GateTimeout, IdleTimeout, AnswerWait *time.Duration
	MaxTokens, TaskMaxTokens             *int64
	MaxCost, TaskMaxCost                 *float64
}

const (
	defaultGateTimeout = 30 * time.Minute
	// defaultIdleTimeout is long enough for a silent build, and for the minutes in which an agent retries without a word.
	defaultIdleTimeout = 30 * time.Minute
	defaultAnswerWait  = 10 * time.Second
)

func (l Limits) over(project Limits) run.Settings {
	return run.Settings{
		Parallel:    first(l.Parallel, project.Parallel, 4),
		Retries:     first(l.Retries, project.Retries, 2),
		GateTimeout: first(l.GateTimeout, project.GateTimeout, defaultGateTimeout),
		IdleTimeout: first(l.IdleTimeout, project.IdleTimeout, defaultIdleTimeout),
		AnswerWait:  first(l.AnswerWait, project.AnswerWait, defaultAnswerWait),
		Budget:      agent.Budget{Tokens: first(l.MaxTokens, project.MaxTokens, 0), Cost: first(l.MaxCost, project.MaxCost, 0)},
		TaskBudget:  agent.Budget{Tokens: first(l.TaskMaxTokens, project.TaskMaxTokens, 0), Cost: first(l.TaskMaxCost, project.TaskMaxCost, 0)},
	}
}

func first[T any](asked, configured *T, otherwise T) T { return *cmp.Or(asked, configured, &otherwise) }
