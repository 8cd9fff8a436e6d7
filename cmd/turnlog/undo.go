package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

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
			return a.print(undone, console.Undone(undone)+"The undo has landed on "+console.Safe(run.Branch)+".\n")
		}
		a.say("The reverting commit has not landed: `turnlog task skip %s` gives it up.\n\n%s", undone.Task, console.Status(run))
		return errors.Join(errShown, a.print(undone, ""))
	})
	c.Example = examples("turnlog undo r1.3@2 --dry-run", "turnlog undo r1.3", "turnlog undo r1.3@u1")
	c.Flags().BoolVar(&undo.DryRun, "dry-run", false, "say what would change, and change nothing")
	return completeTasks(c)
}
