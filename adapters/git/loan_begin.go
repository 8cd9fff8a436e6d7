package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// CheckLendable refuses a checkout in which a person's work could not be told from a task's.
func CheckLendable(ctx context.Context, root string, env []string) error {
	g := newGit(root, env)
	if state, err := g.loanState(ctx); err == nil && exists(filepath.Join(state, loanFile)) {
		return nil // What it holds is another task's.
	}
	return g.checkLendable(ctx)
}

func (g git) checkLendable(ctx context.Context) error {
	state, err := g.loanState(ctx)
	if err != nil {
		return err
	}
	for _, name := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if exists(filepath.Join(state, "..", name)) {
			return domain.Conflict("checkout-busy", "%s is in the middle of a merge or a rebase; finish that before tasks run in it", g.dir)
		}
	}
	edited, err := g.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty")
	if err == nil && len(edited) > 0 {
		return domain.Conflict("checkout-busy", "%s has uncommitted changes to %s, such as %s; commit or stash them before tasks run in it",
			g.dir, english.Plural(len(edited), "file", ""), edited[0][len("XY "):])
	}
	return err
}

// lend puts a worktree's files into the checkout, with its HEAD and with work staged. It changes nothing
// if that would overwrite anything of a person's.
func (c lender) lend(ctx context.Context, to borrower, work string) error {
	if err := c.checkLendable(ctx); err != nil {
		return err
	}
	l, err := c.survey(ctx, to, work)
	if err != nil {
		return err
	}
	base, err := c.in(to.Worktree).text(ctx, "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	commit, err := c.text(ctx, "commit-tree", "-p", base, "-m", "Turnlog: a task's files", l.Lent)
	if err == nil {
		err = c.record(l)
	}
	if err != nil {
		return err
	}
	if err := c.do(ctx, "checkout", "--quiet", "--detach", "--no-overwrite-ignore", commit); err != nil {
		return errors.Join(domain.Conflict("checkout-busy", "the task's files cannot be put into %s: %s", c.dir, gist(err.Error())), c.close())
	}
	l.InUse = true
	if err := cmp.Or(c.record(l), c.do(ctx, "update-ref", "--no-deref", "HEAD", base), c.do(ctx, "read-tree", "--reset", work)); err != nil {
		return errors.Join(err, c.takeBack(ctx))
	}
	return nil
}

// survey notes what is the person's, and adds to the work those of the worktree's other files, such as
// documents, that the checkout lacks.
func (c lender) survey(ctx context.Context, to borrower, work string) (l loan, err error) {
	l = loan{To: to, Branch: c.branch(ctx)}
	if l.Head, err = c.text(ctx, "rev-parse", "HEAD"); err != nil {
		return l, err
	}
	entries, err := c.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	if err != nil {
		return l, err
	}
	var untracked []string
	for _, entry := range entries {
		path := entry[len("XY "):]
		l.Own.LeftOut = append(l.Own.LeftOut, space.Omission{Path: path})
		if info, err := os.Lstat(filepath.Join(c.dir, path)); err == nil && entry[0] == '?' && !info.IsDir() && info.Size() <= maxNewFile {
			untracked = append(untracked, path)
		}
	}
	if l.Found, err = c.treeOf(ctx, c.dir, "--empty", func(git) ([]string, error) { return untracked, nil }); err != nil {
		return l, err
	}
	l.Lent, err = c.treeOf(ctx, to.Worktree, work, func(g git) ([]string, error) {
		given, err := g.list(ctx, "ls-files", "-z", "--others")
		return slices.DeleteFunc(given, func(path string) bool { return l.Own.Omits(path) || exists(filepath.Join(c.dir, path)) }), err
	})
	return l, err
}
