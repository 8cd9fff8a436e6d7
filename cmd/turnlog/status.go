package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) statusCommand() *cobra.Command {
	var asOf string
	c := command("status [RUN]", "Show a run; by default this repository's latest", func(ctx context.Context, args []string) error {
		ctx, id := client.AsOf(ctx, asOf), args[0]
		if id == "" {
			runs, err := a.runs(ctx)
			if err != nil {
				return err
			}
			if len(runs) == 0 && asOf != "" {
				return a.print(nil, "No run had begun by then.\n")
			}
			if len(runs) == 0 {
				return a.print(nil, console.NoRuns)
			}
			latest := runs[max(0, slices.IndexFunc(runs, isHere))]
			if id = latest.ID; !isHere(latest) {
				a.say("This folder has no runs. The latest elsewhere is in %s:\n", console.Safe(latest.Repo))
			}
		}
		run, err := fetch(ctx, a, (*client.Client).Run, id)
		if err != nil {
			return err
		}
		if asOf != "" {
			a.say("As of %s, when the run's last step was at position %d:\n", asOf, run.Position)
		} else {
			defer a.warnIfDormant(ctx, run)
		}
		return a.print(run, console.Status(run))
	})
	c.Example = examples("turnlog status", "turnlog status r1 --as-of 2h")
	c.Flags().Func("as-of", "show it as it was at this "+momentHelp, moment(&asOf))
	return completeRuns(c)
}

// isHere reports whether the current folder is in a run's repository.
func isHere(run client.RunSummary) bool {
	dir, _ := os.Getwd()
	return holds(run.Repo, dir)
}

func (a *app) waitCommand() *cobra.Command {
	return completeRuns(command("wait RUN", "Follow a run until it ends", func(ctx context.Context, args []string) error {
		run, err := fetch(ctx, a, (*client.Client).Run, args[0])
		if err != nil {
			return err
		}
		if run.PendingDecisions > 0 || run.State == client.RunPaused {
			a.say("%s", console.Status(run))
		}
		a.warnIfDormant(ctx, run)
		return a.follow(ctx, run, run.Position)
	}))
}

func (a *app) runsCommand() *cobra.Command {
	return command("runs", "List runs, the newest first", func(ctx context.Context, _ []string) error {
		runs, err := a.runs(ctx)
		if err != nil {
			return err
		}
		return a.print(runs, console.Runs(runs))
	})
}

func (a *app) runs(ctx context.Context) ([]client.RunSummary, error) {
	return request(ctx, a, func(ctx context.Context, api *client.Client) ([]client.RunSummary, error) { return api.Runs(ctx) })
}
