package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Position is what git knows of a checkout, apart from its files.
type Position struct {
	Head, Index string // A commit and a tree.
	Shallow     []byte // Where a shallow clone's history ends.
	Excludes    []byte // The ignore rules that are not among the files.
}

// Original is a checkout of which another machine has a Replica.
type Original struct {
	Dir string
	Env []string
}

// Position returns where the checkout stands.
func (o Original) Position(ctx context.Context) (Position, error) {
	g := newGit(o.Dir, o.Env)
	out, err := g.text(ctx, "rev-parse", "HEAD", "HEAD^{tree}", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return Position{}, err
	}
	lines := strings.SplitN(out, "\n", 3)
	position, common := Position{Head: lines[0], Index: lines[1]}, lines[2]
	if staged, err := g.text(ctx, "write-tree"); err == nil { // An index in conflict has no tree.
		position.Index = staged
	}
	position.Shallow, _ = os.ReadFile(filepath.Join(common, "shallow"))
	for _, file := range []string{g.usersExcludes(ctx), filepath.Join(common, "info", "exclude")} {
		rules, _ := os.ReadFile(file)
		position.Excludes = slices.Concat(position.Excludes, rules, []byte("\n"))
	}
	return position, nil
}

func (g git) usersExcludes(ctx context.Context) string {
	fallback := "~/.config"
	for _, pair := range g.env {
		if dir, ok := strings.CutPrefix(pair, "XDG_CONFIG_HOME="); ok && dir != "" {
			fallback = dir
		}
	}
	file, _ := g.text(ctx, "config", "--type=path", "--default", fallback+"/git/ignore", "core.excludesFile")
	return file
}

var objectID = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

// Pack writes the history of a position, less what a replica says that it has. No other branch is in it.
func (o Original) Pack(ctx context.Context, to io.Writer, position Position, has []string) error {
	g := newGit(o.Dir, o.Env)
	for _, id := range has {
		if objectID.MatchString(id) {
			g.input += id + "\n" + id + "^{tree}\n"
		}
	}
	found, err := g.text(ctx, "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return err
	}
	g.input = position.Head + "\n" + position.Index + "\n"
	for id := range strings.SplitSeq(found, "\n") {
		if objectID.MatchString(id) {
			g.input += "^" + id + "\n"
		}
	}
	_, err = g.stream(ctx, to, "pack-objects", "--quiet", "--revs", "--delta-base-offset", "--stdout")
	return err
}

// Force stages files although they are ignored, as an agent has done in the replica.
func (o Original) Force(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return newGit(o.Dir, o.Env).reading(paths).do(ctx, "update-index", "--add", "--replace", "-z", "--stdin")
}
