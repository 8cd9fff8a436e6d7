package main

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) replayCommand() *cobra.Command {
	speed := new(0.0)
	var since, until string
	c := command("replay RUN", "Play a run back", func(ctx context.Context, args []string) error {
		first, err := fetch(ctx, a, (*client.Client).PositionAt, cmp.Or(since, "0"))
		if err != nil {
			return err
		}
		last, err := fetch(ctx, a, (*client.Client).PositionAt, until)
		if err != nil {
			return err
		}
		run, err := fetch(client.AsOf(ctx, strconv.FormatInt(last, 10)), a, (*client.Client).Run, args[0])
		if err != nil {
			return err
		}
		replay := console.Replay{Out: a.stdout, API: a.api, Speed: *speed}
		if a.json {
			replay.Out = a.stderr
		}
		if err := replay.Play(ctx, run, first, last); ctx.Err() != nil {
			return errShown
		} else if err != nil {
			return err
		}
		return a.print(run, "\n"+console.Status(run))
	})
	c.Flags().Func("speed", "play this many `times` faster than life (default: enough to take at most half a minute)", optional(&speed, atLeast(0.1)))
	c.Flags().Func("since", "begin at this "+momentHelp, moment(&since))
	c.Flags().Func("until", "end at this `moment`", moment(&until))
	return completeRuns(c)
}
