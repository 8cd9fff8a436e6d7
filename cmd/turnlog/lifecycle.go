package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

// changeRun makes a command that changes a run, and shows it.
func (a *app) changeRun(name, short string, change func(*client.Client, context.Context, string) (client.Run, error)) *cobra.Command {
	return completeRuns(command(name+" RUN", short, func(ctx context.Context, args []string) error {
		run, err := fetch(ctx, a, change, args[0])
		if err != nil {
			return err
		}
		return a.print(run, console.Status(run))
	}))
}

func (a *app) lifecycleCommands() []*cobra.Command {
	return []*cobra.Command{
		a.changeRun("pause", "Let a run's turns finish, and start no more", (*client.Client).PauseRun),
		a.resumeCommand(),
		a.changeRun("kill", "Stop a run's agents and gates at once, and keep their files", (*client.Client).KillRun),
		a.changeRun("restart", "Resume a run, and retry its failed tasks even while others go on",
			func(api *client.Client, ctx context.Context, id string) (client.Run, error) {
				return api.RestartRun(ctx, id, client.ResumeRun{Environment: shell()})
			}),
	}
}

func (a *app) resumeCommand() *cobra.Command {
	var replan client.ReplanRun
	resume := client.ResumeRun{Environment: shell()}
	c := command("resume RUN", "Go on with a paused, killed or failed run, in this shell's environment", func(ctx context.Context, args []string) (err error) {
		var changed *client.ReplanRun
		if replan.Plan != "" {
			if replan.Plan, replan.PlanText, err = readPlan(replan.Plan); err != nil {
				return err
			}
			changed = &replan
		}
		run, resumed, err := a.resume(ctx, args[0], changed, resume)
		if err != nil || !resumed {
			return err
		}
		return a.print(run, console.Status(run))
	})
	c.PreRunE = func(*cobra.Command, []string) error {
		if replan.DryRun && replan.Plan == "" {
			return errors.New("--dry-run needs --plan")
		}
		return nil
	}
	c.Example = examples("turnlog resume r1", "turnlog resume r1 --plan plan.md --dry-run")
	c.Flags().StringVar(&replan.Plan, "plan", "", "apply a changed plan's `file` to the tasks that have not landed")
	c.Flags().BoolVar(&replan.DryRun, "dry-run", false, "show how the plan differs, and stop")
	c.Flags().BoolVar(&resume.AllowRedBase, "allow-red-base", false, "start agents although the set-up or a gate fails on the base")
	return completeRuns(c)
}

// resume first shows and applies a changed plan, if there is one.
func (a *app) resume(ctx context.Context, id string, changed *client.ReplanRun, resume client.ResumeRun) (run client.Run, resumed bool, err error) {
	if changed != nil {
		if applied, err := a.replan(ctx, id, *changed); err != nil || !applied {
			return run, false, err
		}
	}
	run, err = submit(ctx, a, (*client.Client).ResumeRun, id, resume)
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == "run-ended" && changed != nil { // The new plan left it nothing to do.
		run, err = fetch(ctx, a, (*client.Client).Run, id)
	}
	return run, true, err
}

func (a *app) replan(ctx context.Context, id string, replan client.ReplanRun) (applied bool, err error) {
	difference, err := submit(ctx, a, (*client.Client).ReplanRun, id, client.ReplanRun{Plan: replan.Plan, PlanText: replan.PlanText, DryRun: true})
	if err != nil {
		return false, err
	}
	if replan.DryRun {
		return false, a.print(difference, console.PlanDifference(difference))
	}
	a.say("%s", console.PlanDifference(difference))
	if len(difference.Changes) > 0 && a.canAsk() && !a.confirm(ctx, "Apply it?") {
		return false, errors.New("the run is as it was")
	}
	_, err = submit(ctx, a, (*client.Client).ReplanRun, id, replan)
	return true, err
}
