package main

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
)

func (a *app) taskShellCommand() *cobra.Command {
	return completeTasks(command("shell TASK", "Open your shell in a task's worktree; with --json, only say where that is", func(ctx context.Context, args []string) error {
		task, err := fetch(ctx, a, (*client.Client).Task, args[0])
		if err != nil {
			return err
		}
		visit, err := fetch(ctx, a, (*client.Client).VisitTask, args[0])
		if err != nil {
			return err
		}
		if a.json {
			return a.print(visit, "")
		}
		program, err := exec.LookPath(cmp.Or(os.Getenv("SHELL"), "sh"))
		if err == nil {
			err = os.Chdir(visit.Worktree)
		}
		if err != nil {
			return err
		}
		if task.Active() {
			a.say("warning: %s is at work. Edits during a turn count as that turn's, and edits during its gates are set aside.\n", task.ID)
		}
		a.say("This is the worktree of %[1]s. When you are done, `turnlog task accept %[1]s` gates and lands its files.\n", task.ID)
		return syscall.Exec(program, []string{program}, withVariables(os.Environ(), "PWD="+visit.Worktree, "TURNLOG_TASK="+cmp.Or(task.Lead, task.Key)))
	}))
}

// withVariables sets variables as exec.Cmd would, where the later of two equal names wins.
func withVariables(env []string, pairs ...string) []string {
	return (&exec.Cmd{Env: append(env, pairs...)}).Environ()
}

func (a *app) taskAcceptCommand() *cobra.Command {
	return completeTasks(command("accept TASK", "Gate and land a task's files as they are, with your own edits", func(ctx context.Context, args []string) error {
		before, err := fetch(ctx, a, (*client.Client).Task, args[0])
		if err != nil {
			return err
		}
		task, err := fetch(ctx, a, (*client.Client).AcceptTask, args[0])
		if err != nil {
			return err
		}
		if slices.ContainsFunc(before.Steers, func(steer client.Steer) bool { return steer.State == "queued" }) {
			a.say("warning: a steer is queued for %s, so its agent gets one more turn on these files first.\n", task.ID)
		}
		return a.followTask(ctx, task.ID)
	}))
}

func (a *app) taskSkipCommand() *cobra.Command {
	return completeTasks(command("skip TASK", "Give a task up and let its dependants go on; its files are kept", func(ctx context.Context, args []string) error {
		task, err := fetch(ctx, a, (*client.Client).SkipTask, args[0])
		if err != nil {
			return err
		}
		return a.print(task, "skipped "+task.ID+"; `turnlog steer "+task.ID+" --restart` takes a planned task up again\n")
	}))
}
