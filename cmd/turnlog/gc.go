package main

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) gcCommand() *cobra.Command {
	var yes, dryRun bool
	before := time.Now().AddDate(0, 0, -30)
	c := command("gc", "Free the worktrees, snapshots, agent logs and large bodies of old runs' landed tasks", func(ctx context.Context, _ []string) error {
		collect := func(dryRun bool) (client.Garbage, error) {
			garbage, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.Garbage, error) {
				return api.CollectGarbage(ctx, client.CollectGarbage{EndedBefore: before, DryRun: dryRun})
			})
			if err != nil {
				return garbage, err
			}
			return garbage, a.print(garbage, console.Garbage(garbage))
		}
		garbage, err := collect(!yes)
		switch {
		case err != nil || yes || dryRun || len(garbage.Runs) == 0:
		case !a.canAsk():
			a.say("Nothing was removed; --yes removes it.\n")
		case slices.Contains([]string{"y", "yes"}, a.ask(ctx, "Remove it? [y/N]")):
			_, err = collect(false)
		}
		return err
	})
	c.Flags().Func("older-than", "only runs that ended more than this `age` ago, or before a date (default 30d)", pointInTime(&before))
	c.Flags().BoolVar(&yes, "yes", false, "remove it without showing it first")
	c.Flags().BoolVar(&dryRun, "dry-run", false, "only show what would be freed")
	c.MarkFlagsMutuallyExclusive("yes", "dry-run")
	return c
}
