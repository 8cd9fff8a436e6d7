package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
)

// Checkouts is the workspace.Checkouts of this machine.
type Checkouts struct {
	// Runner runs hooks and other programs of the user's, under the guard that agents have.
	Runner func(dir string) workspace.Runner
}

// oldestMinor is the first git 2 with `merge-tree --write-tree`.
const oldestMinor = 38

// Version returns git's version, and refuses a git that is missing or too old.
func Version(ctx context.Context) (string, error) {
	out, err := newGit("", os.Environ()).text(ctx, "version")
	if err != nil {
		return "", domain.Unusable("git-missing", "git 2.%d or newer is needed: %v", oldestMinor, err)
	}
	version := strings.TrimPrefix(out, "git version ")
	if isOlder(version, oldestMinor) {
		return "", domain.Unusable("git-too-old", "git 2.%d or newer is needed, and this is %s", oldestMinor, version)
	}
	return version, nil
}

// isOlder reports whether a version is known to come before a minor version of git 2.
func isOlder(version string, than int) bool {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	return err == nil && (major < 2 || major == 2 && minor < than)
}

// Inspect implements workspace.Checkouts.
func (Checkouts) Inspect(ctx context.Context, dir string, env []string) (checkout workspace.Checkout, err error) {
	if _, err := Version(ctx); err != nil {
		return checkout, err
	}
	if checkout.Root, err = findRoot(ctx, newGit(dir, env)); err != nil {
		return checkout, err
	}
	g := newGit(checkout.Root, env)
	if checkout.Head, err = g.text(ctx, "rev-parse", "--quiet", "--verify", "HEAD^{commit}"); saidNo(err) {
		return checkout, domain.Unusable("no-commits", "%s has no commits; make an initial commit first, such as with `git commit --allow-empty -m Start`", checkout.Root)
	} else if err != nil {
		return checkout, err
	}
	if usesLFS, _ := g.test(ctx, "grep", "--quiet", "-E", "^[^#]*filter=lfs", "HEAD", "--", ":(glob)**/.gitattributes"); usesLFS && g.do(ctx, "lfs", "version") != nil {
		return checkout, domain.Unusable("lfs-missing", "%s uses Git LFS, and git-lfs is not installed; install it first", checkout.Root)
	}
	ref, _ := g.text(ctx, "symbolic-ref", "--quiet", "HEAD") // Fails when HEAD is detached.
	checkout.Branch = strings.TrimPrefix(ref, heads)
	if !g.hasIdentity(ctx) {
		checkout.Warnings = append(checkout.Warnings, "git has no identity here, so commits will be by Turnlog <turnlog@localhost>; set user.name and user.email to make them yours")
	}
	g.hooks = true // Their own settings, such as a sparse checkout, say what is changed.
	changes, err := g.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	for _, change := range changes {
		checkout.Uncommitted = append(checkout.Uncommitted, change[len("XY "):])
	}
	return checkout, err
}

// Resolve implements workspace.Checkouts.
func (Checkouts) Resolve(ctx context.Context, root, name string, env []string) (commit, branch string, err error) {
	g := newGit(root, env)
	if commit, err = g.text(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}"); err != nil || strings.HasPrefix(commit, "^") {
		return "", "", domain.Unusable("unknown-revision", "%q names no commit in %s", name, root)
	}
	ref, _ := g.text(ctx, "rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", name) // Empty unless it is a ref.
	if remote, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, branch, _ = strings.Cut(remote, "/")
	} else if local, ok := strings.CutPrefix(ref, heads); ok {
		branch = local
	}
	return commit, branch, nil
}

// Ignored implements workspace.Checkouts.
func (Checkouts) Ignored(ctx context.Context, root string, env []string) ([]string, error) {
	paths, err := newGit(root, env).list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") }), err
}

func findRoot(ctx context.Context, g git) (string, error) {
	if info, err := os.Stat(g.dir); err != nil || !info.IsDir() {
		return "", domain.Unusable("not-a-repository", "%s is no folder", g.dir)
	}
	root, err := g.text(ctx, "rev-parse", "--show-toplevel")
	failed, refused := errors.AsType[*failure](err)
	switch {
	case err == nil:
		return filepath.EvalSymlinks(root)
	case !refused:
		return "", err
	case strings.Contains(failed.said, "not a git repository"):
		return "", domain.Unusable("not-a-repository", "%s is not in a git repository; go to yours, name it with --repo, or make one with `git init`", g.dir)
	case strings.Contains(failed.said, "work tree"):
		return "", domain.Unusable("bare-repository", "%s is a bare repository or a .git folder; use a checkout", g.dir)
	}
	return "", domain.Unusable("unusable-repository", "%s", failed.said)
}
