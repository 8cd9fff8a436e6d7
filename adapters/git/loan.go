package git

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/turnlog/turnlog/domain"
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
		return domain.Conflict("checkout-busy", "%s has uncommitted changes to %d file(s), such as %s; commit or stash them before tasks run in it",
			g.dir, len(edited), edited[0][len("XY "):])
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

// follow makes the files, which are those of one tree, those of another.
func (g git) follow(ctx context.Context, from, to string) error {
	if err := g.do(ctx, "read-tree", "--reset", from); err != nil {
		return err
	}
	_ = g.do(ctx, "update-index", "-q", "--refresh") // Or every file would be written again.
	return g.do(ctx, "read-tree", "--reset", "-u", to)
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
