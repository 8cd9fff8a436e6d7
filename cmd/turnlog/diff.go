package main

import (
	"context"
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
		if len(diff.Files) == 0 {
			a.say("%s has changed no file.\n", console.Safe(args[0]))
		}
		if diff.Truncated {
			a.say("warning: the patch is too large, and was cut\n")
		}
		return a.printVerbatim(diff, diff.Patch)
	}))
}
