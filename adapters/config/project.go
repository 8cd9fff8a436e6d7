package config

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/turnlog/turnlog/commands/run"
)

// projectFile is turnlog.toml.
type projectFile struct {
	Setup    string   `doc:"A shell command that prepares each worktree. What it writes does not land, unless a turn edits it"`
	Gates    []string `doc:"Shell commands that each task must pass"`
	Copy     []string `doc:"Untracked files, folders or patterns that a worktree needs. They do not land"`
	Executor string   `doc:"Where agents and gates run. Default: a worktree on this machine"`
	Limits   struct {
		Parallel      *int      `doc:"How many tasks run at a time. Default: 4, or the executor's capacity"`
		Retries       *int      `doc:"How many fix turns a failing task gets. Default: 2"`
		GateTimeout   *duration `toml:"gate_timeout" doc:"For a gate, the set-up or a commit hook. Default: 30m"`
		IdleTimeout   *duration `toml:"idle_timeout" doc:"How long a turn may show no sign of life. Default: 30m"`
		AnswerWait    *duration `toml:"answer_wait" doc:"How long a turn stays open for the answer to an agent's own question. Default: 10s"`
		MaxTokens     *int64    `toml:"max_tokens" doc:"A run's budget. Default: none"`
		MaxCost       *float64  `toml:"max_cost" doc:"A run's budget in US dollars. Default: none"`
		TaskMaxTokens *int64    `toml:"task_max_tokens" doc:"Each task's budget. Default: none"`
		TaskMaxCost   *float64  `toml:"task_max_cost" doc:"Each task's budget in US dollars. Default: none"`
	}
}

// Project reads the configuration of the repository at root.
func Project(root string) (run.Project, error) {
	var file projectFile
	err := read(filepath.Join(root, run.ProjectFile), &file)
	limits := file.Limits
	return run.Project{Setup: file.Setup, Executor: file.Executor, Gates: file.Gates, Copy: file.Copy, Detected: detect(root).gates, Limits: run.Limits{
		Parallel: limits.Parallel, Retries: limits.Retries,
		GateTimeout: limits.GateTimeout.value(), IdleTimeout: limits.IdleTimeout.value(), AnswerWait: limits.AnswerWait.value(),
		MaxTokens: limits.MaxTokens, MaxCost: limits.MaxCost, TaskMaxTokens: limits.TaskMaxTokens, TaskMaxCost: limits.TaskMaxCost,
	}}, err
}

// duration is a struct, so that a bare number is refused and not taken for nanoseconds.
type duration struct {
	length time.Duration
}

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.length, err = time.ParseDuration(string(text)); err != nil {
		return fmt.Errorf("%q is no length of time, such as \"90s\" or \"30m\"", text)
	}
	return nil
}

func (d *duration) value() *time.Duration {
	if d == nil {
		return nil
	}
	return &d.length
}
