package main

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) checkoutCommand() *cobra.Command {
	var checkout client.CheckoutTask
	c := command("checkout TASK [DIR]", "Copy a task's files, as they are or were, into a new folder", func(ctx context.Context, args []string) (err error) {
		name := args[0] + "-at-" + strings.ReplaceAll(cmp.Or(checkout.AsOf, time.Now().UTC().Format(time.RFC3339)), ":", "")
		if checkout.Dir, err = filepath.Abs(cmp.Or(args[1], name)); err != nil {
			return err
		}
		made, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.Checkout, error) {
			return api.Checkout(ctx, args[0], checkout)
		})
		if err != nil {
			return err
		}
		a.say("%s", console.Checkout(made))
		return a.printVerbatim(made, made.Dir+"\n")
	})
	c.Example = examples("turnlog checkout r1.3 ../before --as-of 2h")
	c.Flags().Func("as-of", "take them from this "+momentHelp, moment(&checkout.AsOf))
	return completeTasks(c)
}
