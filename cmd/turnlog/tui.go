package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/git"
	"github.com/turnlog/turnlog/adapters/launcher"
	"github.com/turnlog/turnlog/adapters/tui"
)

func (a *app) tuiCommand() *cobra.Command {
	var flags runFlags
	c := command("tui [RUN]", "Start, watch and steer runs in the terminal", func(ctx context.Context, args []string) (err error) {
		if !console.IsTerminal(a.stdout) || a.json {
			return errors.New("`turnlog tui` needs a terminal; for a script, use `turnlog status --json`")
		}
		options := tui.Options{Reconnect: launcher.Reconnect}
		if options.Start, err = flags.options(); err != nil {
			return err
		}
		// Outside a repository, every project's plans are listed.
		if options.Start.Repo, err = git.Root(ctx, options.Start.Repo, os.Environ()); err != nil && flags.Repo != "." {
			return err
		}
		if options.Run, err = a.runToAttach(ctx, args[0], options.Start.Repo); err != nil {
			return err
		}
		options.API = a.api
		return tui.Run(ctx, options)
	})
	c.Long = c.Short + ".\n\nWithout RUN, it attaches to the repository's newest unfinished run, or else lists what can be started.\n" +
		"The flags apply to the plans that you start in it. `?` shows the keys."
	ofRun := pflag.NewFlagSet("run", pflag.ContinueOnError)
	flags.addTo(ofRun)
	c.Flags().SortFlags = false
	ofRun.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "detach" && flag.Name != "dry-run" {
			c.Flags().AddFlag(flag)
		}
	})
	completeRunFlags(c)
	return completeRuns(c)
}

// runToAttach checks the run that was named, or else finds the newest that is still going, if any.
func (a *app) runToAttach(ctx context.Context, named, repo string) (string, error) {
	if named != "" {
		run, err := fetch(ctx, a, (*client.Client).Run, named)
		return run.ID, err
	}
	runs, err := request(ctx, a, func(ctx context.Context, api *client.Client) ([]client.RunSummary, error) { return api.Runs(ctx) })
	if at := slices.IndexFunc(runs, func(r client.RunSummary) bool { return !r.Ended() && (repo == "" || r.Repo == repo) }); at >= 0 {
		return runs[at].ID, nil
	}
	return "", err
}
