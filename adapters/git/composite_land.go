package git

import (
	"context"
	"fmt"
	"maps"

	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

func (c *composite) Heads(ctx context.Context) (space.Commits, error) {
	all := space.Commits{}
	return all, c.each(func(m *worktree) error {
		head, err := m.Heads(ctx)
		maps.Copy(all, head)
		return err
	})
}

// Commit leaves an attached repository without a change at its base. The first always gets a commit, as the task's record.
func (c *composite) Commit(ctx context.Context, draft workspace.Draft) (space.Commits, space.Trees, error) {
	commits, trees := maps.Clone(draft.Base), maps.Clone(draft.Trees)
	return commits, trees, c.each(func(m *worktree) error {
		if id := m.repository.ID; m != c.worktree {
			if same, err := m.repo.test(ctx, "diff-tree", everyChange, "--quiet", draft.Base[id], draft.Trees[id]); same || err != nil {
				return err
			}
		}
		commit, tree, err := m.Commit(ctx, draft)
		maps.Copy(commits, commit)
		maps.Copy(trees, tree)
		return err
	})
}

// Advance cannot move several repositories at once. After a crash it moves the rest. If one of them
// cannot move, those that have are put back, so that the task can still be mended as a whole.
func (c *composite) Advance(ctx context.Context, from, to space.Commits) error {
	err := c.each(func(m *worktree) error { return m.checkMovable(ctx, from, to) })
	if err == nil {
		err = c.each(func(m *worktree) error { return m.Advance(ctx, from, to) })
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	if stuck := c.each(func(m *worktree) error { return m.retreat(ctx, from, to) }); stuck != nil {
		return &workspace.PartlyLandedError{Cause: err, Stuck: stuck}
	}
	return err
}

func (w *worktree) checkMovable(ctx context.Context, from, to space.Commits) error {
	id := w.repository.ID
	head, err := w.repo.head(ctx, w.repository.Branch)
	if err != nil || head == from[id] {
		return err
	}
	if done, err := w.repo.holds(ctx, head, to[id]); done || err != nil {
		return err
	}
	return workspace.ErrBranchMoved
}

// retreat takes a landing off the branch, unless someone can have built on it.
func (w *worktree) retreat(ctx context.Context, from, to space.Commits) error {
	id, branch := w.repository.ID, w.repository.Branch
	head, unknown := w.repo.head(ctx, branch)
	if unknown != nil || from[id] == to[id] {
		return ctx.Err() // A branch that is gone holds nothing.
	}
	if landed, err := w.repo.holds(ctx, head, to[id]); !landed {
		return err
	}
	return w.repo.exclusively(ctx, func(g git, _ string) error {
		if checkout, err := g.checkoutOf(ctx, branch); err != nil || checkout != "" || head != to[id] {
			return fmt.Errorf("its commit %.8s stays on %s, which is checked out or has gone on", to[id], branch)
		}
		return g.with(ownIdentity...).do(ctx, "update-ref", "-m", "turnlog: take back a part of a landing", heads+branch, from[id], to[id])
	})
}
