package main

import (
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/turnlog/turnlog/adapters/client"
)

// runFlags are the flags of whatever starts a run.
type runFlags struct {
	client.RunOptions
	detach, dryRun bool
}

func (f *runFlags) addTo(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&f.Repo, "repo", ".", "a `folder` of the repository")
	flags.StringVar(&f.Base, "base", "", "the branch or `commit` to start from (default: HEAD)")
	flags.StringVar(&f.Branch, "branch", "", "the `name` of the new branch (default: turnlog/RUN)")
	flags.StringVar(&f.Agent, "agent", "", "the agent's `name` (default: the configured one, or the first installed)")
	flags.StringVar(&f.Model, "model", "", "the `model` (default: the agent's own)")
	flags.StringVar(&f.Permissions, "permissions", "", "what the agent may do unasked: unattended (anything; the default), edits, ask, or a `mode` of its own")
	flags.StringVar(&f.Reviewer, "reviewer", "", "the `name` of a second agent, which reviews each change before it lands")
	flags.StringArrayVar(&f.Gates, "gate", nil, "a shell `command` that each task must pass; may be repeated")
	flags.StringArrayVar(&f.Skills, "skill", nil, "a skill for the agents, as `NAME` or NAME@VERSION; may be repeated")
	flags.StringVar(&f.Executor, "executor", "", "where agents and gates run: worktree, local, or a `name` from config.toml (default: the project's, or worktree)")
	flags.BoolVar(&f.AllowRedBase, "allow-red-base", false, "start agents without trying the set-up and gates on the base")
	flags.Func("parallel", "run up to `N` tasks at a time (default 4, or the executor's capacity)", optional(&f.Parallel, atLeast[int](1)))
	flags.Func("retries", "give a failing task up to `N` more turns to fix it (default 2)", optional(&f.Retries, atLeast[int](0)))
	flags.Func("gate-timeout", "the `time` that a gate or the set-up may take (default 30m)", duration(&f.GateTimeout))
	flags.Func("idle-timeout", "stop a turn whose agent is silent for this `time` (default 30m)", duration(&f.IdleTimeout))
	flags.Func("max-tokens", "pause and ask when the run has used `N` tokens", optional(&f.MaxTokens, atLeast[int64](0)))
	flags.Func("max-cost", "pause and ask when the run has cost `USD`", optional(&f.MaxCost, atLeast[float64](0)))
	flags.Func("task-max-tokens", "pause a task and ask when it has used `N` tokens", optional(&f.TaskMaxTokens, atLeast[int64](0)))
	flags.Func("task-max-cost", "pause a task and ask when it has cost `USD`", optional(&f.TaskMaxCost, atLeast[float64](0)))
	flags.BoolVar(&f.Approve, "approve", false, "ask for your approval before each task lands")
	flags.BoolVar(&f.Merge, "merge", false, "merge the branch once every task has landed, if that is safe")
	flags.StringVar(&f.Into, "into", "", "the `branch` to merge into (default: the one checked out)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what would be done, and stop")
	flags.BoolVar(&f.detach, "detach", false, "return at once, and leave the run going")
}

func (f *runFlags) options() (options client.RunOptions, err error) {
	options, options.Environment = f.RunOptions, shell()
	options.Repo, err = filepath.Abs(f.Repo)
	return options, err
}
