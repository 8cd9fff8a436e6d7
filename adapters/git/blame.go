package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/turnlog/turnlog/commands/history"
	"github.com/turnlog/turnlog/domain"
)

// Blame implements history.Archive.
func (a Archive) Blame(ctx context.Context, file string, number int, revision string) (history.Line, error) {
	dir := filepath.Dir(file)
	for !isFolder(dir) { // A revision may have folders that the checkout lacks.
		dir = filepath.Dir(dir)
	}
	g, path := newGit(dir, a.Env), strings.TrimLeft(strings.TrimPrefix(file, dir), "/")
	root, err := findRoot(ctx, g)
	if err != nil {
		return history.Line{}, err
	}
	var from []string
	if revision != "" {
		commit, _, err := Checkouts{}.Resolve(ctx, root, revision, a.Env)
		if err != nil {
			return history.Line{}, err
		}
		from = []string{commit}
	}
	line, err := g.blame(ctx, path, number, from...)
	if failed, ok := errors.AsType[*failure](err); ok {
		return line, domain.NotFound("line-not-found", "%s has no line %d of %s: %s", cmp.Or(revision, "the checkout"), number, path, gist(failed.said))
	}
	if line.Repository = root; err != nil || strings.Trim(line.Commit.ID, "0") == "" {
		line.Commit = history.Commit{}
		return line, err
	}
	line.Commit.Message, err = g.text(ctx, "log", "-1", "--no-show-signature", "--format=%B", line.Commit.ID, "--")
	return line, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// blame returns a line as it stands in the commit that last changed it.
func (g git) blame(ctx context.Context, path string, number int, options ...string) (line history.Line, err error) {
	out, err := g.text(ctx, slices.Concat([]string{"blame", "--porcelain", "--no-textconv", fmt.Sprintf("-L%d,+1", number)}, options, []string{"--", path})...)
	if err != nil {
		return line, err
	}
	headers, text, _ := strings.Cut(out, "\n\t")
	if _, err := fmt.Sscan(headers, &line.Commit.ID, &line.Number); err != nil {
		return line, fmt.Errorf("read git's blame: %w", err)
	}
	line.Text = strings.TrimSuffix(text, "\r")
	for header := range strings.SplitSeq(headers, "\n") {
		switch name, value, _ := strings.Cut(header, " "); name {
		case "author":
			line.Commit.Author = value
		case "author-time":
			seconds, _ := strconv.ParseInt(value, 10, 64)
			line.Commit.Time = time.Unix(seconds, 0).UTC()
		case "filename":
			if line.Path = value; strings.HasPrefix(value, `"`) {
				line.Path, err = unquote(value)
			}
		}
	}
	return line, err
}

// unquote reads a path as git quotes it. Given a byte that is not UTF-8, strconv would replace it.
func unquote(quoted string) (string, error) {
	var ascii []byte
	for _, b := range []byte(quoted) {
		if b < utf8.RuneSelf {
			ascii = append(ascii, b)
		} else {
			ascii = fmt.Appendf(ascii, `\%o`, b)
		}
	}
	return strconv.Unquote(string(ascii))
}

// Trace implements history.Archive. It chains the versions into commits, so that git's own blame
// follows the line through edits and renames. Those commits never enter the repository.
func (a Archive) Trace(ctx context.Context, trace history.Trace) (version int, there history.Line, err error) {
	scratch, err := os.MkdirTemp("", "turnlog-trace")
	if err != nil {
		return -1, there, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	g, err := a.borrowing(ctx, scratch, trace.Line.Repository, trace.Repository)
	if err != nil {
		return -1, there, err
	}
	var chain, parent []string
	for _, object := range append(slices.Clip(trace.Versions), trace.Line.Commit.ID) {
		commit, err := g.with(ownIdentity...).text(ctx, slices.Concat([]string{"commit-tree", "-m", "version"}, parent, []string{object + "^{tree}"})...)
		if err != nil {
			return -1, there, cmp.Or(g.needObjects(ctx, object), err)
		}
		chain, parent = append(chain, commit), []string{"-p", commit}
	}
	options := []string{"--no-ignore-revs-file", chain[len(chain)-1]}
	if trace.IgnoreSpace {
		options = append(options, "-w")
	}
	there, err = g.blame(ctx, trace.Line.Path, trace.Line.Number, options...)
	if version = slices.Index(chain[:len(chain)-1], there.Commit.ID); version >= 0 {
		there.Repository, there.Commit = trace.Line.Repository, history.Commit{ID: trace.Versions[version]}
	}
	return version, there, err
}

// borrowing returns a git in a repository that writes objects to scratch, and also reads those of
// another, of which it may be a clone.
func (a Archive) borrowing(ctx context.Context, scratch, repository, other string) (git, error) {
	var folders string
	for _, dir := range []string{repository, other} {
		// A repository that has gone shows as missing snapshots.
		if objects, err := newGit(dir, a.Env).text(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects"); err == nil {
			folders += objects + "\n"
		}
	}
	info := filepath.Join(scratch, "info")
	err := errors.Join(os.Mkdir(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(folders), 0o600))
	return newGit(repository, a.Env).with("GIT_OBJECT_DIRECTORY=" + scratch), err
}
