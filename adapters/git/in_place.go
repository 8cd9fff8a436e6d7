package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/turnlog/turnlog/adapters/mirror"
	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// OpenInPlace is a workspace.Opener whose programs run in the user's own checkout. The task still has
// its worktree, and borrows the checkout for one program at a time, so a task that waits or has failed
// leaves nothing in it.
func (w *Workspaces) OpenInPlace(spec space.Spec, env []string) workspace.Workspace {
	own, first := w.Open(spec, env), spec.Repositories[0]
	return &inPlace{
		Workspace: own, repository: first, checkout: newGit(first.Path, env), runner: w.runner,
		borrower: borrower{Worktree: filepath.Join(own.Root(), first.Folder), Refs: "refs/turnlog/" + w.logID + "/" + spec.ID + "/"},
		links:    filepath.Join(w.dir, ".links", spec.ID),
	}
}

type inPlace struct {
	workspace.Workspace
	repository space.Repository
	checkout   git
	borrower   borrower
	runner     func(dir string) workspace.Runner
	links      string // Stands in for a root of several sources.
	staying    atomic.Bool
}

var _ workspace.Host = (*inPlace)(nil)

func (w *inPlace) Enter(ctx context.Context, toolsURL string) (workspace.Stay, error) {
	snapshot, err := w.Snapshot(ctx, "lent")
	if err != nil {
		return nil, err
	}
	root, err := w.linkRoot()
	if err != nil {
		return nil, err
	}
	lender, err := w.checkout.awaitLender(ctx)
	if err != nil {
		return nil, err
	}
	if err := lender.lend(context.WithoutCancel(ctx), w.borrower, snapshot.Trees[w.repository.ID]); err != nil {
		lender.unlock()
		return nil, err
	}
	w.staying.Store(true)
	return stayInPlace{w.runner(root), w, lender, toolsURL}, nil
}

// linkRoot returns the checkout or, among several sources, a root in which it has the worktree's place.
func (w *inPlace) linkRoot() (string, error) {
	if w.repository.Folder == "" {
		return w.repository.Path, nil
	}
	entries, err := os.ReadDir(w.Root())
	err = errors.Join(err, os.MkdirAll(w.links, 0o700))
	for _, entry := range entries {
		if link := filepath.Join(w.links, entry.Name()); !exists(link) {
			err = errors.Join(err, os.Symlink(w.target(entry.Name()), link))
		}
	}
	return w.links, err
}

// target returns where a link of that root leads.
func (w *inPlace) target(name string) string {
	if name == w.repository.Folder {
		return w.repository.Path
	}
	return filepath.Join(w.Root(), name)
}

type stayInPlace struct {
	workspace.Runner
	of       *inPlace
	lender   lender
	toolsURL string
}

func (s stayInPlace) ToolsURL() string { return s.toolsURL }

func (s stayInPlace) Leave(ctx context.Context) error {
	defer s.lender.unlock()
	s.of.staying.Store(false)
	return s.lender.takeBack(context.WithoutCancel(ctx))
}

func (w *inPlace) Run(ctx context.Context, command workspace.Command) (int, error) {
	stay, err := w.Enter(ctx, "")
	if err != nil {
		return -1, err
	}
	code, err := stay.Run(ctx, command)
	return code, cmp.Or(stay.Leave(ctx), err)
}

// recover ends a loan that a dead server has left, before the worktree's files are relied on.
func (w *inPlace) recover(ctx context.Context) error {
	if w.staying.Load() || !w.checkout.isLentTo(ctx, w.borrower) {
		return nil
	}
	lender, err := w.checkout.awaitLender(ctx)
	if err == nil {
		lender.unlock()
	}
	return err
}

func (w *inPlace) Snapshot(ctx context.Context, name string) (space.Snapshot, error) {
	if err := w.recover(ctx); err != nil {
		return space.Snapshot{}, err
	}
	snapshot, err := w.Workspace.Snapshot(ctx, name)
	snapshot.LeftOut = append(snapshot.LeftOut, outside(straysIn(w.links, func(name string) bool {
		target, _ := os.Readlink(filepath.Join(w.links, name))
		return target == w.target(name)
	}))...)
	return snapshot, err
}

func (w *inPlace) Restore(ctx context.Context, base space.Commits, trees space.Trees) error {
	if err := w.recover(ctx); err != nil {
		return err
	}
	return w.Workspace.Restore(ctx, base, trees)
}

func (w *inPlace) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	if w.staying.Load() {
		inCheckout := strings.TrimPrefix("/"+path, "/"+w.repository.Folder+"/")
		if w.repository.Folder == "" {
			inCheckout = path
		}
		if content, err := (mirror.Folder{Dir: w.repository.Path}).Read(inCheckout, limit); err == nil {
			return content, nil
		}
	}
	return w.Workspace.ReadFile(ctx, path, limit)
}

// Advance puts a checkout that stands where the run's branch does on that branch, so that it follows
// what lands. The user's own branch does not move.
func (w *inPlace) Advance(ctx context.Context, from, to space.Commits) error {
	lender, err := w.checkout.awaitLender(ctx)
	if err != nil {
		return err
	}
	defer lender.unlock()
	if err := w.Workspace.Advance(ctx, from, to); err != nil {
		return err
	}
	if head, _ := lender.text(ctx, "rev-parse", "HEAD"); head == from[w.repository.ID] {
		_ = lender.do(ctx, "checkout", "--quiet", "--no-overwrite-ignore", w.repository.Branch, "--") // It stays if a person's edits are in the way.
	}
	return nil
}

// What is installed lies in the checkout, where every task finds it.
func (w *inPlace) ShareInstall(context.Context, string, string) {}
func (w *inPlace) BorrowInstall(context.Context, string) bool   { return false }

func (w *inPlace) Remove(ctx context.Context) (space.Trees, error) {
	if err := cmp.Or(w.recover(ctx), ctx.Err()); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(w.links)
	for _, entry := range entries {
		if entry.Type() == os.ModeSymlink {
			_ = os.Remove(filepath.Join(w.links, entry.Name()))
		}
	}
	_ = os.Remove(w.links) // It stays if an agent has left a file in it.
	return w.Workspace.Remove(ctx)
}
