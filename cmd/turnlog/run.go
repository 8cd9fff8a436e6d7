package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/planfile"
)

func (a *app) runCommand() *cobra.Command {
	var start client.StartRun
	var flags runFlags
	var goOn, anew bool
	c := command("run PLAN", "Run a plan's tasks, and land them on a new branch", func(ctx context.Context, args []string) (err error) {
		if start.Plan, start.PlanText, err = readPlan(args[0]); err != nil {
			if _, missing := os.Stat(args[0]); missing != nil && strings.Contains(args[0], " ") {
				return fmt.Errorf("%w; `turnlog task add TEXT` runs one task without a plan", err)
			}
			return err
		}
		if start.RunOptions, err = flags.options(); err != nil {
			return err
		}
		preview, err := fetch(ctx, a, (*client.Client).PreviewRun, start)
		if err != nil {
			return err
		}
		if earlier := preview.Unfinished; goOn && earlier == nil {
			return fmt.Errorf("%s has no unfinished run to continue", preview.Plan)
		} else if earlier != nil && !anew && (goOn || a.offerToContinue(ctx, *earlier, flags.dryRun)) {
			return a.continueRun(ctx, earlier.ID, client.ReplanRun{Plan: start.Plan, PlanText: start.PlanText, DryRun: flags.dryRun}, flags)
		}
		if stop, err := a.announce(ctx, preview, &start.RunOptions, flags.dryRun); stop {
			return err
		}
		run, err := fetch(ctx, a, (*client.Client).StartRun, start)
		if err != nil {
			return err
		}
		return a.attend(ctx, run, 0, flags.detach)
	})
	c.Long = c.Short + ".\n\nPLAN is a Markdown file with a heading such as \"### Task 1: Title\" or an item such as \"- [ ] Title\" for each task.\n" +
		"Tasks run in order, unless they say \"Depends on: none\" or \"Depends on: 1, 2\". Ctrl-C only detaches."
	c.Example = examples("turnlog run plan.md --dry-run", "turnlog run plan.md --agent claude --gate 'make test' --max-cost 20")
	flags.addTo(c.Flags())
	completeRunFlags(c)
	c.Flags().BoolVar(&start.All, "all", false, "also run the tasks that the plan marks as done")
	c.Flags().BoolVar(&goOn, "continue", false, "go on with this plan's unfinished run, in that run's own settings")
	c.Flags().BoolVar(&anew, "new", false, "start a new run, although this plan has an unfinished one")
	c.Flags().VisitAll(func(flag *pflag.Flag) { // A run that goes on keeps its settings, so none must seem to apply.
		if !slices.Contains([]string{"continue", "repo", "allow-red-base", "dry-run", "detach"}, flag.Name) {
			c.MarkFlagsMutuallyExclusive("continue", flag.Name)
		}
	})
	return c
}

// readPlan checks a plan here too, so that a bad one starts no server.
func readPlan(name string) (path, text string, err error) {
	if text, err = planfile.Text(name); err != nil {
		return "", "", err
	}
	if _, err = planfile.Parse(name, []byte(text)); err != nil {
		return "", "", err
	}
	path, err = filepath.Abs(name)
	return path, text, err
}

func (a *app) continueRun(ctx context.Context, id string, replan client.ReplanRun, flags runFlags) error {
	run, resumed, err := a.resume(ctx, id, &replan, client.ResumeRun{AllowRedBase: flags.AllowRedBase, Environment: shell()})
	if err != nil || !resumed {
		return err
	}
	return a.attend(ctx, run, run.Position, flags.detach)
}
