package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// takeBack moves what the checkout holds into the borrower's worktree, and puts the checkout as it
// was. It removes no file that it has not saved, and can be repeated.
func (c lender) takeBack(ctx context.Context) error {
	l, _ := readLoan(c.state)
	held, err := c.save(ctx, l)
	if worktree := c.in(l.To.Worktree); err == nil && l.InUse {
		if held != l.Lent && exists(filepath.Join(worktree.dir, ".git")) {
			err = worktree.follow(ctx, l.Lent, held)
		}
		if l.InUse = false; err == nil {
			err = c.record(l)
		}
	}
	if err == nil {
		err = c.putBack(ctx, l, held)
	}
	if err != nil {
		return fmt.Errorf("put %s back as it was, at %s: %w", c.dir, cmp.Or(l.Branch, l.Head), err)
	}
	return c.close()
}

// save keeps the checkout's files under a ref, less the person's own.
func (c lender) save(ctx context.Context, l loan) (string, error) {
	forced, _ := c.list(ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard") // An agent may have broken the index.
	held, err := c.treeOf(ctx, c.dir, l.Lent, func(g git) ([]string, error) {
		if err := g.do(ctx, "add", "--update"); err != nil {
			return nil, err
		}
		created, err := g.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		return slices.DeleteFunc(slices.Concat(created, forced), func(path string) bool { return l.Own.Omits(path) || strings.HasSuffix(path, "/") }), err
	})
	if err != nil || held == l.Lent {
		return held, err
	}
	return held, c.do(ctx, "update-ref", l.To.Refs+"returned-"+held[:12], held)
}

func (c lender) putBack(ctx context.Context, l loan, held string) error {
	gitDir := filepath.Dir(c.state)
	if err := errors.Join(os.RemoveAll(filepath.Join(gitDir, "index.lock")), c.dropUnfinished(ctx, gitDir)); err != nil {
		return err
	}
	// A person may have committed to their branch meanwhile.
	head, err := c.text(ctx, "rev-parse", "--verify", "--quiet", cmp.Or(l.Branch, l.Head))
	if err != nil {
		head, l.Branch = l.Head, ""
	}
	if err := c.do(ctx, "read-tree", "--reset", held); err != nil {
		return err
	}
	_ = c.do(ctx, "update-index", "-q", "--refresh")
	// Unlike a reset, this stops at a file that has changed since it was saved.
	if err := c.do(ctx, "read-tree", "-m", "-u", held, head); err != nil {
		return err
	}
	if err := c.restoreOwn(ctx, l); err != nil {
		return err
	}
	if l.Branch == "" {
		return c.do(ctx, "update-ref", "--no-deref", "HEAD", head)
	}
	return c.do(ctx, "symbolic-ref", "-m", "turnlog: give the checkout back", "HEAD", l.Branch)
}

// restoreOwn brings back the person's untracked files that have gone. If any was changed, all are kept as they were under a ref.
func (c lender) restoreOwn(ctx context.Context, l loan) error {
	g := c.aside(c.dir)
	if err := g.do(ctx, "read-tree", l.Found); err != nil {
		return err
	}
	_ = g.do(ctx, "checkout-index", "--all", "--quiet") // It fails for each that exists.
	changed, err := g.text(ctx, "ls-files", "--modified")
	if err != nil || strings.TrimSpace(changed) == "" {
		return err
	}
	return c.do(ctx, "update-ref", l.To.Refs+"displaced-"+l.Found[:12], l.Found)
}
