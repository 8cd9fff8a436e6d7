package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

func (w *worktree) Heads(ctx context.Context) (space.Commits, error) {
	head, err := w.repo.head(ctx, w.repository.Branch)
	return space.Commits{w.repository.ID: head}, err
}

func (w *worktree) Merge(ctx context.Context, base space.Commits, trees space.Trees, onto space.Commits) (space.Trees, []string, error) {
	id := w.repository.ID
	merged, conflicts, err := w.repo.mergeOver(ctx, base[id], onto[id], trees[id])
	if err != nil {
		return nil, nil, err
	}
	return space.Trees{id: merged}, conflicts, w.keep(ctx, "merged", merged)
}

func (w *worktree) Join(ctx context.Context, base space.Commits, commit string) (space.Trees, []string, error) {
	merged, conflicts, err := w.repo.mergeTrees(ctx, base[w.repository.ID], commit)
	if err != nil {
		return nil, nil, err
	}
	return space.Trees{w.repository.ID: merged}, conflicts, w.keep(ctx, "merged", merged)
}

// Unresolved knows Merge's markers by their labels, so a file that is about markers can land.
func (w *worktree) Unresolved(ctx context.Context, trees space.Trees, paths []string) ([]string, error) {
	tree := trees[w.repository.ID]
	args := []string{"--literal-pathspecs", "grep", "-z", "--no-color", "--files-with-matches", "--no-recurse-submodules", "-E", `^(<{7,}|>{7,}) [0-9a-f]{40}`, tree, "--"}
	found, err := w.repo.list(ctx, append(args, paths...)...)
	if saidNo(err) {
		return nil, nil
	}
	for i, name := range found {
		found[i] = strings.TrimPrefix(name, tree+":")
	}
	return found, err
}

func (w *worktree) Commit(ctx context.Context, draft workspace.Draft) (commits space.Commits, trees space.Trees, err error) {
	id := w.repository.ID
	err = w.withFiles(ctx, func(f files) error {
		if err := f.stage(ctx, draft.Base[id], draft.Trees[id]); err != nil {
			return err
		}
		if draft.Joined != "" {
			if err := os.WriteFile(filepath.Join(f.gitDir, "MERGE_HEAD"), []byte(draft.Joined+"\n"), 0o644); err != nil {
				return err
			}
		}
		code, output, err := f.commit(ctx, draft.Message)
		switch {
		case err != nil:
			return err
		case code == 1:
			return &workspace.HookError{Output: output}
		case code != 0:
			return fmt.Errorf("git commit: %s", strings.TrimSpace(output))
		}
		commit, tree, err := f.committed(ctx)
		if err != nil {
			return err
		}
		commits, trees = space.Commits{id: commit}, space.Trees{id: tree}
		return w.keep(ctx, "commit", commit)
	})
	return commits, trees, err
}

// stage makes a tree what the next commit on base will hold. After a Restore it is so already.
func (f files) stage(ctx context.Context, base, tree string) error {
	if err := f.detach(ctx, base); err != nil || f.isStaged(tree) && f.treeIn(f.file(indexFile)) == tree {
		return err
	}
	_, err := f.restoreFiles(ctx, tree)
	return err
}

// commit commits as the user, or else as Turnlog. Git finds out that it has no identity before it changes anything.
func (f files) commit(ctx context.Context, message string) (code int, output string, err error) {
	args := []string{"--git-dir=" + f.gitDir, "commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"}
	code, output, err = f.repo.guarded(ctx, f.Runner, message, args...)
	if err == nil && code > 1 && !f.repo.hasIdentity(ctx) {
		return f.repo.with(ownIdentity...).guarded(ctx, f.Runner, message, args...)
	}
	return code, output, err
}

// committed returns HEAD and its tree.
func (f files) committed(ctx context.Context) (commit, tree string, err error) {
	commit = loose(f.gitDir).ref("HEAD")
	if tree, _ = f.repo.loose().header(commit); tree != "" {
		return commit, tree, nil
	}
	both, err := f.theirs.text(ctx, "rev-parse", "HEAD", "HEAD^{tree}")
	commit, tree, _ = strings.Cut(both, "\n")
	return commit, tree, err
}

func (w *worktree) Advance(ctx context.Context, from, to space.Commits) error {
	return w.repo.moveBranch(ctx, w.runner, w.repository.Branch, from[w.repository.ID], to[w.repository.ID], w.all)
}
