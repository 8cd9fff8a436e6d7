package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// bench is a workspace of a run, with what it takes to run that run's commands there.
type bench struct {
	Handlers
	spec        space.Spec
	pinned      run.Started
	workspace   workspace.Workspace
	environment commands.Environment
}

func (h Handlers) newBench(state run.State, id string) (bench, error) {
	environment, err := h.Vault.Environment(state.ID)
	spec := state.Spec(id)
	return bench{h, spec, state.Started, h.Workspaces(spec, environment.Shell), environment}, err
}

// create makes the workspace, and learns the secrets of its copied files, which may be newer than the run.
func (b bench) create(ctx context.Context, base space.Commits) (warnings []string, err error) {
	if warnings, err = b.workspace.Create(ctx, base); err != nil {
		return nil, fmt.Errorf("make the worktree: %w", err)
	}
	for _, repository := range b.spec.Repositories {
		pairs, err := b.CopiedPairs(repository)
		if err = cmp.Or(err, b.Vault.Learn(b.pinned.ID, pairs)); err != nil {
			return nil, err
		}
	}
	return warnings, nil
}

// install sets the workspace up for the lockfiles that a fingerprint stands for. Only one that no
// agent has touched lends or borrows the result.
func (b bench) install(ctx context.Context, fingerprint string, untouched bool) (ended task.SetupEnded, err error) {
	if ended.Reused = untouched && b.workspace.BorrowInstall(ctx, fingerprint); !ended.Reused {
		if ended.Exit, err = b.shell(ctx, b.pinned.Setup); err != nil || !ended.Passed() {
			return ended, err
		}
		if untouched {
			b.workspace.ShareInstall(ctx, b.pinned.Setup, fingerprint)
		}
	}
	ended.Installed = fingerprint
	return ended, b.workspace.DisownChanges(ctx)
}

// shell runs a gate or a set-up command, with pipefail and the run's time limit.
func (b bench) shell(ctx context.Context, command string) (task.Exit, error) {
	return b.pipe(ctx, nil, command)
}

// pipe is shell with something to read.
func (b bench) pipe(ctx context.Context, stdin io.Reader, command string) (task.Exit, error) {
	return b.gate(ctx, stdin, task.Gate{Command: command, Folder: b.spec.Repositories[0].Folder})
}

// gate is pipe in the folder of any repository.
func (b bench) gate(ctx context.Context, stdin io.Reader, gate task.Gate) (task.Exit, error) {
	args := []string{"bash", "-o", "pipefail", "-c", "--", gate.Command}
	if gate.Folder != "" {
		args = append([]string{"sh", "-c", `cd -P "./$0" && exec "$@"`, gate.Folder}, args...)
	}
	redactor, err := b.Store.Redactor(b.pinned.ID)
	if err != nil {
		return task.Exit{}, err
	}
	output := redactor.Capture()
	var code int
	err = commands.Within(ctx, b.pinned.GateTimeout, func(ctx context.Context) (err error) {
		code, err = b.workspace.Run(ctx, workspace.Command{Args: args, Env: b.env(), Stdin: stdin, Stdout: output, Stderr: output})
		return err
	})
	timedOut := errors.Is(err, commands.ErrTooSlow)
	if err != nil && !timedOut {
		return task.Exit{}, fmt.Errorf("run `%s`: %w", gate, err)
	}
	return task.Exit{Code: code, TimedOut: timedOut, Output: output.String()}, nil
}

// env returns the environment of the shell that started the run, with the task's key.
func (b bench) env() []string {
	return slices.Concat(b.environment.Shell, []string{"PWD=" + b.workspace.Root(), "TURNLOG_TASK=" + domain.KeyOf(b.spec.ID)})
}
