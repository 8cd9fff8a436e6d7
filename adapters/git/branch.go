package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
)

const heads = "refs/heads/"

// FreeBranch implements workspace.Checkouts.
func (Checkouts) FreeBranch(ctx context.Context, root, wanted string, env []string) (string, error) {
	return newGit(root, env).freeBranch(ctx, wanted)
}

func (g git) freeBranch(ctx context.Context, wanted string) (string, error) {
	if valid, _ := g.text(ctx, "check-ref-format", "--branch", wanted); valid != wanted {
		return "", domain.Invalid("invalid-branch", "git takes no branch named %q", wanted)
	}
	out, err := g.text(ctx, "for-each-ref", "--format=%(refname:strip=2)", heads)
	taken := strings.Fields(out)
	if slices.ContainsFunc(taken, func(name string) bool { return strings.HasPrefix(wanted, name+"/") }) {
		wanted = strings.ReplaceAll(wanted, "/", "-") // A branch cannot be a folder of others.
	}
	branch := wanted
	for n := 2; slices.ContainsFunc(taken, func(name string) bool { return strings.HasPrefix(name+"/", branch+"/") }); n++ {
		branch = fmt.Sprintf("%s-%d", wanted, n)
	}
	return branch, err
}

// ClaimBranch implements workspace.Checkouts.
func (Checkouts) ClaimBranch(ctx context.Context, root, wanted, commit string, env []string) (branch string, err error) {
	err = newGit(root, env).exclusively(ctx, func(g git, _ string) error {
		if branch, err = g.freeBranch(ctx, wanted); err != nil {
			return err
		}
		return g.with(ownIdentity...).do(ctx, "update-ref", "-m", "turnlog: start a run", heads+branch, commit, "")
	})
	return branch, err
}

// Contains implements workspace.Checkouts.
func (Checkouts) Contains(ctx context.Context, root, branch, commit string, env []string) (bool, error) {
	g := newGit(root, env)
	head, err := g.head(ctx, branch)
	if err != nil {
		return false, err
	}
	return g.holds(ctx, head, commit)
}

// ReleaseBranch implements workspace.Checkouts.
func (Checkouts) ReleaseBranch(ctx context.Context, root, branch, commit string, env []string) error {
	return newGit(root, env).do(ctx, "update-ref", "-d", heads+branch, commit)
}

func (g git) head(ctx context.Context, branch string) (string, error) {
	if commit := g.loose().ref(heads + branch); commit != "" {
		return commit, nil
	}
	commit, err := g.text(ctx, "show-ref", "--verify", "--hash", heads+branch)
	if _, refused := errors.AsType[*failure](err); refused {
		return "", domain.Conflict("branch-missing", "there is no branch %s in %s; if it was deleted, `git branch %[1]s COMMIT` brings it back", branch, g.dir)
	}
	return commit, err
}

func (g git) holds(ctx context.Context, commit, ancestor string) (bool, error) {
	if commit == ancestor {
		return true, nil
	}
	return g.test(ctx, "merge-base", "--is-ancestor", ancestor, commit)
}

// moveBranch fast-forwards a branch. A checkout of it follows, unless it lies under ours, where
// only an agent can have made it.
func (g git) moveBranch(ctx context.Context, runner func(dir string) workspace.Runner, branch, from, to, ours string) error {
	followed := ""
	err := g.exclusively(ctx, func(g git, common string) error {
		head, err := g.head(ctx, branch)
		if err != nil {
			return err
		}
		if head != from {
			if done, err := g.holds(ctx, head, to); done || err != nil {
				return err
			}
			return workspace.ErrBranchMoved
		}
		if isBeingRebased(common, branch) {
			return domain.Conflict("merge-unsafe", "%s is in the middle of a rebase; finish that first", branch)
		}
		checkout, err := g.checkoutOf(ctx, branch)
		if err != nil {
			return err
		}
		if checkout == "" || ours != "" && strings.HasPrefix(checkout, ours+"/") {
			return g.with(ownIdentity...).do(ctx, "update-ref", "-m", "turnlog: land", heads+branch, to, from)
		}
		g.hooks, g.settings = true, noHooks // The checkout's own settings, such as a sparse one's, apply.
		err = g.in(checkout).do(ctx, "merge", "--ff-only", "--no-squash",
			"--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "--quiet", to)
		if failed, ok := errors.AsType[*failure](err); ok {
			return domain.Conflict("merge-unsafe", "%s is checked out in %s, whose files cannot follow, so nothing was changed: %s", branch, checkout, gist(failed.said))
		}
		followed = checkout
		return err
	})
	if err == nil && followed != "" {
		// Outside the lock, since it may take long. As in git, its failure undoes nothing.
		limited, cancel := context.WithTimeout(ctx, hookTimeout)
		defer cancel()
		_, _, _ = g.guarded(limited, runner(followed), "", "hook", "run", "--ignore-missing", "post-merge", "--", "0")
	}
	return err
}

const hookTimeout = 10 * time.Minute

// gist puts git's refusal, which names the files, on one line.
func gist(said string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("error: ", "", "fatal: ", "", "Aborting", "", "\nPlease", ". Please").Replace(said)), " ")
}

// checkoutOf returns the folder in which a branch is checked out, or "".
func (g git) checkoutOf(ctx context.Context, branch string) (string, error) {
	if g.loose().isCheckedOutNowhere(heads + branch) {
		return "", nil
	}
	lines, err := g.list(ctx, "worktree", "list", "--porcelain", "-z")
	var folder string
	for _, line := range lines {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			folder = path
		} else if line == "branch "+heads+branch && exists(folder) {
			return folder, nil
		}
	}
	return "", err
}

// isBeingRebased finds a branch that no checkout lists, because a rebase has detached it for now.
func isBeingRebased(common, branch string) bool {
	for _, folder := range gitDirs(common) {
		for _, kind := range []string{"rebase-merge", "rebase-apply"} {
			if name, _ := os.ReadFile(filepath.Join(folder, kind, "head-name")); strings.TrimSpace(string(name)) == heads+branch {
				return true
			}
		}
	}
	return false
}

// gitDirs returns the git folder of each checkout of a repository.
func gitDirs(common string) []string {
	folders := []string{common}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range linked {
		folders = append(folders, filepath.Join(common, "worktrees", entry.Name()))
	}
	return folders
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
