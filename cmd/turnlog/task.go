package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) taskCommand() *cobra.Command {
	return family("task", "Work with single tasks",
		a.taskAddCommand(), a.taskShowCommand(), a.taskDocumentCommand(), a.taskShellCommand(), a.taskAcceptCommand(), a.taskSkipCommand())
}

func (a *app) taskAddCommand() *cobra.Command {
	var add client.AddTask
	var flags runFlags
	c := command("add TEXT", "Run one task without a plan; - reads it from standard input", func(ctx context.Context, args []string) (err error) {
		if add.Text, err = textOrStdin(args[0]); err != nil {
			return err
		}
		if add.RunOptions, err = flags.options(); err != nil {
			return err
		}
		preview, err := fetch(ctx, a, (*client.Client).PreviewTask, add)
		if err != nil {
			return err
		}
		if stop, err := a.announce(ctx, preview, &add.RunOptions, flags.dryRun); stop {
			return err
		}
		task, err := fetch(ctx, a, (*client.Client).AddTask, add)
		if err != nil {
			return err
		}
		run, err := fetch(ctx, a, (*client.Client).Run, task.Run)
		if err != nil {
			return err
		}
		return a.attend(ctx, run, 0, flags.detach)
	})
	c.Example = examples(`turnlog task add "Fix the typo in the README" --agent claude`)
	c.Flags().StringVar(&add.Title, "title", "", "its `title` (default: the first line of its text)")
	flags.addTo(c.Flags())
	completeRunFlags(c)
	return c
}

func (a *app) taskShowCommand() *cobra.Command {
	return completeTasks(command("show TASK", "Show a task: its gates, review, steers and failure", func(ctx context.Context, args []string) error {
		task, err := fetch(ctx, a, (*client.Client).Task, args[0])
		if err != nil {
			return err
		}
		return a.print(task, console.Task(task))
	}))
}

func (a *app) taskDocumentCommand() *cobra.Command {
	return completeTasks(command("document TASK NAME", "Print what a task's agent wrote or attached for you", func(ctx context.Context, args []string) error {
		content, err := request(ctx, a, func(ctx context.Context, api *client.Client) ([]byte, error) {
			return api.Document(ctx, args[0], args[1])
		})
		if err != nil {
			return err
		}
		return a.printVerbatim(map[string]any{"name": args[1], "base64": content}, string(content))
	}))
}
