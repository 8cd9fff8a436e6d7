package git

import (
	"context"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	space "github.com/turnlog/turnlog/domain/workspace"
)

func (w *worktree) Restore(ctx context.Context, base space.Commits, trees space.Trees) error {
	_, err := w.Displace(ctx, base, trees)
	return err
}

func (w *worktree) Displace(ctx context.Context, base space.Commits, trees space.Trees) (found space.Trees, err error) {
	id := w.repository.ID
	err = w.withFiles(ctx, func(f files) error {
		if err := f.detach(ctx, base[id]); err != nil {
			return err
		}
		present, err := f.restoreFiles(ctx, trees[id])
		found = space.Trees{id: present}
		return err
	})
	return found, err
}

// unfinished is what git keeps of a merge or a rebase that an agent left half done.
var unfinished = []string{
	"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "rebase-merge", "rebase-apply", "sequencer",
}

func (g git) dropUnfinished(ctx context.Context, gitDir string) error {
	for _, name := range unfinished {
		if err := os.RemoveAll(filepath.Join(gitDir, name)); err != nil {
			return err
		}
	}
	if !usesReftable(gitDir) {
		return nil
	}
	g.input = "delete CHERRY_PICK_HEAD\ndelete REVERT_HEAD\ndelete REBASE_HEAD\n"
	return g.do(ctx, "update-ref", "--stdin")
}

func (f files) detach(ctx context.Context, base string) error {
	if err := f.theirs.dropUnfinished(ctx, f.gitDir); err != nil {
		return err
	}
	switch head := loose(f.gitDir).ref("HEAD"); {
	case head == base:
		return nil
	case head != "" && objectName.MatchString(base): // Like the index, a detached HEAD is a file of this worktree alone.
		return renameio.WriteFile(filepath.Join(f.gitDir, "HEAD"), []byte(base+"\n"), 0o644, renameio.WithTempDir(f.gitDir))
	}
	// HEAD itself moves, and never a branch that an agent has checked out.
	return f.theirs.with(ownIdentity...).do(ctx, "update-ref", "--no-deref", "HEAD", base)
}

// restoreFiles returns the tree that it found. It leaves the change staged, so that a gate such as
// `go generate && git diff --exit-code` works.
func (f files) restoreFiles(ctx context.Context, tree string) (present string, err error) {
	if err := f.restamp(); err != nil {
		return "", err
	}
	if present, _, err = f.capture(ctx); err != nil {
		return "", err
	}
	if present == tree {
		if f.isStaged(tree) {
			return present, nil
		}
		return present, f.shareIndex(ctx)
	}
	if err := f.rescue(ctx, "displaced", present); err != nil {
		return "", err
	}
	if err := f.checkOut(ctx, tree); err != nil {
		return "", err
	}
	f.fillSubmodules(ctx) // Or the next snapshot would undo a landed change to one. Create has warned of the rest.
	return present, nil
}
