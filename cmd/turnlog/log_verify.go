package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/api"
	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/git"
	"github.com/turnlog/turnlog/adapters/logfile"
	"github.com/turnlog/turnlog/domain/audit"
)

func (a *app) logVerifyCommand() *cobra.Command {
	var repo string
	c := command("verify [FILE]", "Check that the log, or an export, is as it was written", func(ctx context.Context, args []string) (err error) {
		if repo != "" {
			if repo, err = filepath.Abs(repo); err != nil {
				return err
			}
		}
		var verdict client.LogVerdict
		if args[0] == "" {
			verdict, err = fetch(ctx, a, (*client.Client).VerifyLog, repo)
		} else {
			verdict, err = verifyExport(ctx, args[0], repo)
		}
		if err != nil {
			return err
		}
		if err := a.print(verdict, console.Verdict(verdict, repo != "")); err != nil || verdict.OK {
			return err
		}
		if a.json {
			a.say("%s", console.Verdict(verdict, repo != ""))
		}
		return errShown
	})
	c.Flags().StringVar(&repo, "repo", "", "also check it against the heads that the commits in this `folder` recorded")
	return c
}

// verifyExport needs no home, server or database.
func verifyExport(ctx context.Context, path, repo string) (client.LogVerdict, error) {
	file, err := openOrStdin(ctx, path)
	if err != nil {
		return client.LogVerdict{}, err
	}
	defer file.Close()
	var anchors []audit.Anchor
	if repo != "" {
		if anchors, err = git.Anchors(ctx, repo, os.Environ()); err != nil {
			return client.LogVerdict{}, err
		}
	}
	verdict, err := audit.Verify(logfile.Read(file), anchors)
	if err != nil {
		return client.LogVerdict{}, fmt.Errorf("check %s: %w", path, cmp.Or(ctx.Err(), err))
	}
	return api.ViewVerdict(verdict), nil
}

// openOrStdin takes "-" for standard input. Ctrl-C ends the reading.
func openOrStdin(ctx context.Context, path string) (_ io.ReadCloser, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	context.AfterFunc(ctx, func() { _ = file.Close() })
	return file, nil
}
