package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

// moment reads a position in the log, or whatever pointInTime does, into the form that the API takes.
func moment(target *string) func(string) error {
	return func(text string) error {
		if _, err := strconv.ParseUint(text, 10, 63); err == nil {
			*target = text
			return nil
		}
		var t time.Time
		if err := pointInTime(&t)(text); err != nil {
			return fmt.Errorf("%w, or a position in the log", err)
		}
		*target = t.UTC().Format(time.RFC3339Nano)
		return nil
	}
}

const momentHelp = "`moment`: a position in the log, a time, or an age such as 10m"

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

func (a *app) checkoutCommand() *cobra.Command {
	var checkout client.CheckoutTask
	c := command("checkout TASK [DIR]", "Put a task's files of some moment into a new folder", func(ctx context.Context, args []string) (err error) {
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
	c.Flags().Func("as-of", "take them from this "+momentHelp, moment(&checkout.AsOf))
	return completeTasks(c)
}

// fileAndLine also takes the FILE:LINE:COLUMN of compilers.
var fileAndLine = regexp.MustCompile(`(?s)^(.+?):0*([1-9]\d{0,8})(?::\d+)?:?$`)

func (a *app) blameCommand() *cobra.Command {
	var repo, revision string
	c := command("blame FILE:LINE", "Lead from a line to the task and turn that wrote it", func(ctx context.Context, args []string) error {
		place := fileAndLine.FindStringSubmatch(args[0])
		file := place[1]
		if !filepath.IsAbs(file) {
			file = filepath.Join(repo, file)
		}
		file, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		line, _ := strconv.Atoi(place[2])
		blame, err := a.blame(ctx, file, line, revision)
		if err != nil {
			return err
		}
		return a.print(blame, console.Blame(blame))
	})
	c.PreRunE = func(_ *cobra.Command, args []string) error {
		if !fileAndLine.MatchString(args[0]) {
			return errors.New("name a file and a line, counted from 1, such as src/main.go:42")
		}
		return nil
	}
	c.Flags().StringVar(&revision, "rev", "", "read the file in this `branch` or commit, such as turnlog/r1 (default: as it is)")
	c.Flags().StringVar(&repo, "repo", ".", "the `folder` that FILE is relative to")
	return c
}

// blame tries the branch of the repository's latest run for a line that the checkout does not have yet.
func (a *app) blame(ctx context.Context, file string, line int, revision string) (client.Blame, error) {
	blame, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.Blame, error) {
		return api.Blame(ctx, file, line, revision)
	})
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Code != "line-not-found" || revision != "" {
		return blame, err
	}
	runs, _ := a.runs(ctx) // The first refusal stands, whatever fails from here on.
	if at := slices.IndexFunc(runs, func(run client.RunSummary) bool { return holds(run.Repo, file) }); at >= 0 {
		if blame, failed := a.blame(ctx, file, line, runs[at].Branch); failed == nil {
			a.say("The checkout has no such line, so this is from the branch %s.\n", console.Safe(runs[at].Branch))
			return blame, nil
		}
	}
	return blame, err
}

// holds reports whether a path, which need not exist, lies in a folder whose links are resolved.
func holds(folder, path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return holds(folder, parent)
	}
	return strings.HasPrefix(resolved+"/", folder+"/")
}
