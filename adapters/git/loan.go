package git

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	space "github.com/turnlog/turnlog/domain/workspace"
)

// loan is the record of a checkout that holds a task's files. It is written before the checkout
// changes, and removed once that is as it was.
type loan struct {
	To           borrower
	Head, Branch string         // Where the checkout stood. Branch is empty if it was detached.
	Lent         string         // The tree that was put into it.
	Own          space.Snapshot // It leaves out the person's untracked and ignored paths.
	Found        string         // A tree with those that are not ignored.
	InUse        bool           // The checkout holds Lent, with changes that the worktree lacks.
}

type borrower struct {
	Worktree, Refs string
}

// lender is a checkout while no other task can borrow it.
type lender struct {
	git
	state  string
	unlock func()
}

func (g git) loanState(ctx context.Context) (string, error) {
	dir, err := g.text(ctx, "rev-parse", "--absolute-git-dir")
	return filepath.Join(dir, "turnlog"), err
}

const loanFile = "loan"

func readLoan(state string) (l loan, open bool) {
	content, err := os.ReadFile(filepath.Join(state, loanFile))
	return l, err == nil && gob.NewDecoder(bytes.NewReader(content)).Decode(&l) == nil
}

func (g git) isLentTo(ctx context.Context, to borrower) bool {
	state, _ := g.loanState(ctx) // Without a checkout there is no loan.
	l, open := readLoan(state)
	return open && l.To == to
}

// awaitLender waits for the checkout, and ends a loan that a dead server has left.
func (g git) awaitLender(ctx context.Context) (lender, error) {
	state, err := g.loanState(ctx)
	if err == nil {
		err = os.MkdirAll(state, 0o700)
	}
	if err != nil {
		return lender{}, err
	}
	g, unlock, err := g.locking(ctx, state)
	if err != nil {
		return lender{}, err
	}
	c := lender{g.with(ownIdentity...), state, unlock}
	if _, open := readLoan(state); open && c.branch(ctx) != "" {
		err = c.close() // It was never lent, or a person has taken it back by hand.
	} else if open {
		err = c.takeBack(context.WithoutCancel(ctx))
	}
	if err != nil {
		unlock()
	}
	return c, err
}

func (c lender) record(l loan) error {
	var content bytes.Buffer
	return errors.Join(gob.NewEncoder(&content).Encode(l), renameio.WriteFile(filepath.Join(c.state, loanFile), content.Bytes(), 0o600))
}

func (c lender) close() error { return os.Remove(filepath.Join(c.state, loanFile)) }

func (c lender) branch(ctx context.Context) string {
	branch, _ := c.text(ctx, "symbolic-ref", "--quiet", "HEAD")
	return branch
}

// aside returns a git for a folder that uses an index of Turnlog's own.
func (c lender) aside(dir string) git {
	return c.in(dir).with("GIT_INDEX_FILE=" + filepath.Join(c.state, indexFile))
}

// treeOf returns a tree with some of a folder's files written over another. It leaves it in the index aside.
func (c lender) treeOf(ctx context.Context, dir, start string, paths func(git) ([]string, error)) (string, error) {
	g, index := c.aside(dir), filepath.Join(c.state, indexFile)
	if err := errors.Join(os.RemoveAll(index), os.RemoveAll(index+".lock"), g.do(ctx, "read-tree", start)); err != nil {
		return "", err
	}
	written, err := paths(g)
	if err == nil && len(written) > 0 {
		err = g.reading(written).do(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err != nil {
		return "", err
	}
	return g.text(ctx, "write-tree")
}

// follow makes the files, which are those of one tree, those of another.
func (g git) follow(ctx context.Context, from, to string) error {
	if err := g.do(ctx, "read-tree", "--reset", from); err != nil {
		return err
	}
	_ = g.do(ctx, "update-index", "-q", "--refresh") // Or every file would be written again.
	return g.do(ctx, "read-tree", "--reset", "-u", to)
}
