package main

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) attachCommand() *cobra.Command {
	var sources sourceFlags
	attach := command("attach TASK", "Add repositories and folders to a task's workspace, or list what it holds", func(ctx context.Context, args []string) error {
		held, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.WorkspaceSources, error) {
			if len(sources) == 0 {
				return api.WorkspaceSources(ctx, args[0])
			}
			return api.AttachSources(ctx, args[0], client.AttachSources{Sources: sources})
		})
		if err != nil {
			return err
		}
		return a.print(held, console.Sources(held))
	})
	attach.Example = "  turnlog attach r1.3 --repo ../api --base develop --folder '~/My Notes' --name notes"
	flags := attach.Flags()
	flags.SortFlags = false
	flags.Func("repo", "a git repository, as a `path`, a URL or a project's id; repeatable", sources.addRepository)
	flags.Func("base", "the `branch` to start from, in the --repo before it", sources.set(client.SourceRepository, func(s *client.Source) *string { return &s.BaseBranch }))
	flags.Func("branch", "a `branch` to start from or, if it is new, to land on, in the --repo before it",
		sources.set(client.SourceRepository, func(s *client.Source) *string { return &s.CheckoutBranch }))
	flags.Func("folder", "a plain folder to link to, by its `path`; repeatable", sources.addFolder)
	flags.Func("name", "the `name` in the workspace of the --folder before it", sources.set(client.SourceFolder, func(s *client.Source) *string { return &s.DisplayName }))
	return completeTasks(attach)
}

// sourceFlags are sources in the order of their flags.
type sourceFlags []client.Source

var (
	projectID = regexp.MustCompile(`^p\d+$`)
	address   = regexp.MustCompile(`^[^/]+:`) // As git tells a URL from a path.
)

func (f *sourceFlags) addRepository(where string) (err error) {
	source := client.Source{Kind: client.SourceRepository}
	switch {
	case projectID.MatchString(where):
		source.RepositoryID = where
	case address.MatchString(where):
		source.RemoteURL = where
	default:
		source.LocalPath, err = fromHere(where)
	}
	*f = append(*f, source)
	return err
}

func (f *sourceFlags) addFolder(path string) error {
	path, err := fromHere(path)
	*f = append(*f, client.Source{Kind: client.SourceFolder, LocalPath: path})
	return err
}

// fromHere leaves a quoted ~ to the server. An empty path, as from an unset variable, is not the current folder.
func fromHere(path string) (string, error) {
	if path == "" || strings.HasPrefix(path, "~/") {
		return path, nil
	}
	return filepath.Abs(path)
}

func (f *sourceFlags) set(kind string, field func(*client.Source) *string) func(string) error {
	return func(value string) error {
		if len(*f) == 0 || (*f)[len(*f)-1].Kind != kind {
			return errors.New("it must follow the " + kind + " that it is for")
		}
		*field(&(*f)[len(*f)-1]) = value
		return nil
	}
}
