package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) purgeCommand() *cobra.Command {
	var purge client.PurgeText
	c := command("purge [TEXT]", "Erase a text, such as a pasted secret, from the log's bodies and the agents' logs", func(ctx context.Context, args []string) (err error) {
		if args[0] == "" && a.canAsk() {
			a.say("Paste the text, then press Enter and Ctrl-D.\n")
		}
		if purge.Text, err = textOrStdin(cmp.Or(args[0], "-")); err != nil {
			return err
		}
		found, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.Purge, error) { return api.Purge(ctx, purge) })
		if err != nil {
			return err
		}
		if err := a.print(found, console.Purge(found)); err != nil || found.DryRun || len(found.Running) == 0 {
			return err
		}
		return errShown
	})
	c.Long = c.Short + ".\nWithout TEXT it reads standard input, which keeps the text out of the shell's history. A purge cannot be undone."
	c.Flags().BoolVar(&purge.DryRun, "dry-run", false, "only say where the text is")
	return c
}
