package main

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

// fileAndLine also takes the FILE:LINE:COLUMN of compilers.
var fileAndLine = regexp.MustCompile(`(?s)^(.+?):0*([1-9]\d{0,8})(?::\d+)?:?$`)

func (a *app) blameCommand() *cobra.Command {
	var repo, revision string
	c := command("blame FILE:LINE", "Show the task, turn and prompt that wrote a line", func(ctx context.Context, args []string) error {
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
	c.Example = examples("turnlog blame src/export.go:42")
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
