package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) mergeCommand() *cobra.Command {
	merge := client.MergeRun{Environment: shell()}
	c := a.changeRun("merge", "Merge a run's branch into yours; a conflict changes nothing",
		func(api *client.Client, ctx context.Context, id string) (client.Run, error) {
			return api.MergeRun(ctx, id, merge)
		})
	c.Flags().StringVar(&merge.Into, "into", "", "the `branch` to merge into (default: the one that the run started from)")
	c.Flags().BoolVar(&merge.Partial, "partial", false, "merge what has landed, although other tasks have not")
	return c
}

func (a *app) syncCommand() *cobra.Command {
	sync := client.SyncRun{Environment: shell()}
	c := command("sync RUN", "Merge the new commits of a run's base into its branch, and gate again", func(ctx context.Context, args []string) error {
		synced, err := submit(ctx, a, (*client.Client).SyncRun, args[0], sync)
		if err != nil {
			return err
		}
		run, err := fetch(ctx, a, (*client.Client).Run, args[0])
		if err != nil {
			return err
		}
		a.say("%s", console.LeftOut(run, "synced"))
		if synced.Task != nil {
			return a.followTask(ctx, *synced.Task)
		}
		return a.print(run, console.Safe(run.Branch)+" is up to date with its base.\n")
	})
	c.Example = examples("git fetch && turnlog sync r1 --from origin/main")
	c.Flags().StringVar(&sync.From, "from", "", "the `branch` or commit to merge, such as origin/main (default: the one that the run started from)")
	return completeRuns(c)
}

func (a *app) reportCommand() *cobra.Command {
	return completeRuns(command("report RUN", "Print Markdown fit for a run's pull request", func(ctx context.Context, args []string) error {
		report, err := fetch(ctx, a, (*client.Client).Report, args[0])
		if err != nil {
			return err
		}
		return a.printVerbatim(report, report.Markdown)
	}))
}

func (a *app) prCommand() *cobra.Command {
	propose := client.ProposeRun{Environment: shell()}
	c := command("pr RUN", "Push a run's branch, and open a pull request with its report through gh", func(ctx context.Context, args []string) error {
		before, err := fetch(ctx, a, (*client.Client).Run, args[0])
		if err != nil {
			return err
		}
		run, err := submit(ctx, a, (*client.Client).ProposeRun, args[0], propose)
		if err != nil {
			return err
		}
		for _, warning := range run.Warnings[len(before.Warnings):] {
			a.say("warning: %s\n", console.Safe(warning))
		}
		a.say("%s", console.LeftOut(run, "pushed"))
		return a.print(run, console.Safe(run.PullRequest)+"\n")
	})
	c.Flags().StringVar(&propose.Into, "into", "", "the `branch` that it is for (default: the one that the run started from)")
	c.Flags().BoolVar(&propose.Draft, "draft", false, "open it as a draft, as for an unfinished run")
	return completeRuns(c)
}
