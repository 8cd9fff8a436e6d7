package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/domain"
)

func (a *app) diffCommand() *cobra.Command {
	return completeTasks(command("diff RUN|TASK|TURN", "Print the change of a run, a task or a turn", func(ctx context.Context, args []string) error {
		get := (*client.Client).TaskDiff
		if strings.Contains(args[0], "@") {
			get = (*client.Client).TurnDiff
		} else if domain.TaskOf(args[0]) == "" {
			get = (*client.Client).RunDiff
		}
		diff, err := fetch(ctx, a, get, args[0])
		if err != nil {
			return err
		}
		if diff.Truncated {
			a.say("warning: the patch is too large, and was cut\n")
		}
		return a.printVerbatim(diff, diff.Patch)
	}))
}

func (a *app) undoCommand() *cobra.Command {
	var undo client.Undo
	c := command("undo TASK|TURN", "Take back a turn or a task, and keep later edits; undoing an undo is redo", func(ctx context.Context, args []string) error {
		undone, err := submit(ctx, a, (*client.Client).Undo, args[0], undo)
		if err != nil {
			return err
		}
		if undone.Task == "" {
			return a.print(undone, console.Undone(undone))
		}
		run, landed, err := a.seeLanded(ctx, undone.Task)
		if err != nil {
			return err
		}
		if landed {
			return a.print(undone, console.Undone(undone)+"It has landed on "+console.Safe(run.Branch)+".\n")
		}
		a.say("The reverting commit has not landed: `turnlog task skip %s` gives it up.\n\n%s", undone.Task, console.Status(run))
		return errors.Join(errShown, a.print(undone, ""))
	})
	c.Flags().BoolVar(&undo.DryRun, "dry-run", false, "say what would change, and change nothing")
	return completeTasks(c)
}
