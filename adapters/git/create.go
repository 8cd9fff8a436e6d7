package git

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	space "github.com/turnlog/turnlog/domain/workspace"
)

func (w *worktree) Create(ctx context.Context, base space.Commits) (warnings []string, err error) {
	g, unlock, err := w.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if w.gitDir() != "" {
		return nil, nil
	}
	if exists(w.file(readyFile)) && exists(w.Root()) { // Git has forgotten it, but it may hold work.
		aside := w.Root() + "-" + rand.Text()[:6]
		if err := os.Rename(w.Root(), aside); err != nil {
			return nil, err
		}
		warnings = append(warnings, "git no longer knew the task's worktree, whose files are now in "+aside)
	}
	commit := base[w.repository.ID]
	if err := errors.Join(os.RemoveAll(w.file(readyFile)), os.RemoveAll(w.file(disownedFile)), removeAll(w.Root())); err != nil {
		return nil, err
	}
	gitDir, err := w.add(ctx, g, commit)
	if err != nil {
		return nil, err
	}
	more, err := w.open(g, gitDir).fill(ctx, commit)
	if err != nil {
		return nil, err
	}
	return append(warnings, more...), renameio.WriteFile(w.file(readyFile), []byte(gitDir), 0o600, renameio.WithTempDir(w.state))
}

// add has git make the worktree, still without files, and returns its git folder.
func (w *worktree) add(ctx context.Context, g git, commit string) (gitDir string, err error) {
	err = g.exclusively(ctx, func(g git, common string) error {
		if err := w.forget(common); err != nil {
			return err
		}
		g.settings = []string{"core.logAllRefUpdates=true"} // Git then keeps up the reflog that leaveBranch needs.
		err := g.do(ctx, "worktree", "add", "--quiet", "--detach", "--no-checkout", w.Root(), commit)
		gitDir = w.record(common)
		return err
	})
	if err != nil || gitDir != "" {
		return gitDir, err
	}
	return g.in(w.Root()).text(ctx, "rev-parse", "--absolute-git-dir") // Git has spelt the worktree's path in another way.
}

func (f files) fill(ctx context.Context, commit string) (warnings []string, err error) {
	if err := errors.Join(os.RemoveAll(f.file(indexFile)), os.RemoveAll(f.file(indexFile)+".lock")); err != nil {
		return nil, err
	}
	if err := f.checkOut(ctx, commit); err != nil {
		return nil, err
	}
	warnings = f.fillSubmodules(ctx)
	copied, err := f.repo.copyFiles(ctx, f.Root(), f.repository.Copy)
	if err != nil {
		return nil, err
	}
	if err := f.disown(copied, forGood); err != nil {
		return nil, err
	}

	if !f.theirs.hasHook(ctx, "post-checkout") {
		return warnings, nil
	}
	code, _, err := f.repo.guarded(ctx, f.Runner, "", "--git-dir="+f.gitDir, "hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(commit)), commit, "1")
	if err != nil {
		return nil, err
	}
	if code != 0 {
		warnings = append(warnings, fmt.Sprintf("the post-checkout hook failed with exit code %d", code))
	}
	return warnings, f.disownChanges(ctx)
}

// forget removes git's record of this worktree alone. `git worktree prune` would also drop the
// user's own that are on a disk which is not mounted.
func (w *worktree) forget(common string) error {
	if record := w.record(common); record != "" {
		return removeAll(record)
	}
	return nil
}

// record returns the folder that git has for this worktree, or "".
func (w *worktree) record(common string) string {
	records, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, record := range records {
		dir := filepath.Join(common, "worktrees", record.Name())
		link, _ := os.ReadFile(filepath.Join(dir, "gitdir"))
		target := strings.TrimSuffix(string(link), "\n")
		if ours := filepath.Join(w.Root(), ".git"); target == ours || filepath.Join(dir, target) == ours {
			return dir
		}
	}
	return ""
}

func (w *worktree) Remove(ctx context.Context) (saved space.Trees, err error) {
	if w.gitDir() != "" {
		err = w.withFiles(ctx, func(f files) (err error) {
			saved, err = f.retire(ctx)
			return err
		})
	} else if exists(w.file(readyFile)) && exists(w.Root()) {
		err = fmt.Errorf("git no longer knows %s, so its files cannot be saved", w.Root())
	}
	if err != nil {
		return nil, err
	}
	if err := removeAll(w.Root()); err != nil {
		return saved, err
	}
	if err := w.repo.exclusively(ctx, func(_ git, common string) error { return w.forget(common) }); err != nil {
		return saved, err
	}
	return saved, os.RemoveAll(w.state)
}

// retire saves the files, and gives the worktree up only if that has saved all the work in it.
func (f files) retire(ctx context.Context) (space.Trees, error) {
	snapshot, err := f.snapshot(ctx, "last", f.rescue)
	if err != nil {
		return nil, err
	}
	if unsaved := snapshot.Unsaved(); len(unsaved) > 0 {
		return nil, fmt.Errorf("it is kept, because git cannot save %s (%s), which has not landed", unsaved[0].Path, unsaved[0].Reason)
	}
	if changed, err := f.changedSubmodules(ctx, "normal"); err != nil {
		return nil, err
	} else if len(changed) > 0 {
		return nil, fmt.Errorf("it is kept, because it alone holds new files inside the submodule %s", changed[0])
	}
	return snapshot.Trees, os.Remove(f.file(readyFile))
}
