package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) initCommand() *cobra.Command {
	var wish client.InitProject
	c := command("init", "Write turnlog.toml, with the set-up command and the gates (checks) found in the repository", func(ctx context.Context, _ []string) (err error) {
		if wish.Path, err = filepath.Abs(wish.Path); err != nil {
			return err
		}
		file, err := fetch(ctx, a, (*client.Client).InitProject, wish)
		if err != nil {
			return err
		}
		for _, warning := range file.Warnings {
			a.say("warning: %s\n", console.Safe(warning))
		}
		if !wish.DryRun {
			a.say("Wrote %s. Look it over: a run reads it from your checkout, committed or not.\n\n", console.Safe(file.Path))
		}
		return a.printVerbatim(file, file.Content)
	})
	c.Flags().StringVar(&wish.Path, "repo", ".", "a `folder` of the repository")
	c.Flags().BoolVar(&wish.Force, "force", false, "replace a turnlog.toml that exists")
	c.Flags().BoolVar(&wish.DryRun, "dry-run", false, "print it, and write nothing")
	return c
}
