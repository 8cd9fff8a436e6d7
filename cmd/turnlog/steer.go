package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) steerCommand() *cobra.Command {
	var steer client.SteerTask
	c := command("steer TASK [TEXT]", "Queue an instruction for a task's next turn; - reads it from standard input", func(ctx context.Context, args []string) (err error) {
		if steer.Text, err = textOrStdin(args[1]); err != nil {
			return err
		}
		result, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.SteerResult, error) {
			return api.Steer(ctx, args[0], steer)
		})
		if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == "task-not-restartable" && steer.Text != "" {
			return fmt.Errorf("%w; the steer is queued", err)
		}
		if err != nil {
			return err
		}
		if result.Redacted {
			a.say("warning: part of the steer looks like a secret, so the agent gets it as [redacted]; put it in the environment or a copied file instead\n")
		}
		if result.Queued && !result.Restart && !result.Undelivered {
			defer a.warnIfStopped(ctx, args[0])
		}
		return a.print(result, steered(args[0], result))
	})
	c.Example = examples(`turnlog steer r1.3 "use the existing parser"`, `turnlog steer r1.3 "the test is right; fix the code" --restart`)
	c.Flags().BoolVar(&steer.Restart, "restart", false, "cut a working task's turn short, or retry a failed task; its files are kept")
	return completeTasks(c)
}

// warnIfStopped keeps a person from waiting for a turn that will not come by itself.
func (a *app) warnIfStopped(ctx context.Context, id string) {
	if task, err := a.api.Task(ctx, id); err == nil && console.HasFailed(task.Task) {
		a.say("%[1]s is %[2]s, so it gets no turn until `turnlog steer %[1]s --restart`.\n", task.ID, task.State)
	}
}

func steered(task string, result client.SteerResult) string {
	switch {
	case result.Undelivered:
		return fmt.Sprintf("steer %s is undelivered: %s has already landed. `turnlog task add` starts new work.\n", *result.ID, task)
	case !result.Queued:
		return fmt.Sprintf("restarting %s\n", task)
	case result.Restart:
		return fmt.Sprintf("steer queued + restarting %s\n", task)
	}
	return fmt.Sprintf("steer queued (%s)\n", *result.ID)
}
