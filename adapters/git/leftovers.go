package git

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

func (w *worktree) Survey(ctx context.Context, landed space.Commits) (workspace.Remains, error) {
	commit := landed[w.repository.ID]
	spare, kept, err := w.spareRefs(ctx, commit)
	remains := workspace.Remains{Snapshots: len(spare), Kept: kept}
	if err != nil || !exists(w.Root()) {
		return remains, err
	}
	if remains.Worktree, err = w.holdsOnly(ctx, commit); remains.Worktree {
		remains.Bytes = sizeOf(w.Root())
	} else {
		remains.Kept = append(remains.Kept, workspace.Kept{What: w.Root(), Why: "it has files that have not landed"})
	}
	return remains, err
}

func (w *worktree) Discard(ctx context.Context, landed space.Commits) error {
	commit := landed[w.repository.ID]
	spent, err := w.holdsOnly(ctx, commit)
	if spent {
		_, err = w.Remove(ctx)
	}
	if err != nil {
		return err
	}
	spare, _, err := w.spareRefs(ctx, commit)
	if err != nil || len(spare) == 0 {
		return err
	}
	g := w.repo
	for _, r := range spare {
		g.input += "delete " + r.name + " " + r.object + "\n"
	}
	return g.do(ctx, "update-ref", "--stdin")
}

// holdsOnly reports whether the worktree is there, and has no work but a commit's.
func (w *worktree) holdsOnly(ctx context.Context, commit string) (only bool, err error) {
	if w.gitDir() == "" || commit == "" {
		return false, nil
	}
	err = w.withFiles(ctx, func(f files) error {
		tree, leftOut, err := f.capture(ctx)
		if err != nil || len(space.Snapshot{LeftOut: leftOut}.Unsaved()) > 0 {
			return err
		}
		if changed, err := f.changedSubmodules(ctx, "normal"); err != nil || len(changed) > 0 {
			return err
		}
		only, err = w.repo.test(ctx, "diff-tree", everyChange, "--quiet", tree, commit)
		return err
	})
	return only, err
}

type ref struct {
	name, object, tree string
}

// isRescue reports whether a ref saved files just before Turnlog replaced or removed them.
func (r ref) isRescue() bool {
	name, _, _ := strings.Cut(filepath.Base(r.name), "-")
	return name == "displaced" || name == "last"
}

// spareRefs sorts the workspace's refs. What turns did was judged, and landed or was given up. But
// rescued files that no turn saw may be a person's edits, and a commit may be on no branch any more.
func (w *worktree) spareRefs(ctx context.Context, landed string) (spare []ref, kept []workspace.Kept, err error) {
	listed, err := w.repo.text(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(tree)", w.refs)
	if err != nil {
		return nil, nil, err
	}
	var all []ref
	for line := range strings.Lines(listed) {
		words := strings.Fields(line) // Only a commit has the third.
		all = append(all, ref{words[0], words[1], words[len(words)-1]})
	}
	for _, r := range all {
		why := ""
		if r.isRescue() && !slices.ContainsFunc(all, func(other ref) bool { return other.tree == r.tree && !other.isRescue() }) {
			why = "it has files that have not landed"
		} else if r.object == landed {
			holder, err := w.repo.text(ctx, "for-each-ref", "--count=1", "--contains", landed, "refs/heads", "refs/tags", "refs/remotes")
			if err != nil {
				return nil, nil, err
			}
			if holder == "" {
				why = "no branch has this commit"
			}
		}
		if why == "" {
			spare = append(spare, r)
		} else {
			kept = append(kept, workspace.Kept{What: r.name, Why: why})
		}
	}
	return spare, kept, nil
}

func sizeOf(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // What cannot be read is not counted.
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
