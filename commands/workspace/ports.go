// Package workspace declares the one port through which agents, gates, git and files are reached.
// It is internal to the turnlog binary.
package workspace

import (
	"context"
	"errors"
	"io"

	"github.com/turnlog/turnlog/domain/workspace"
)

// Opener gives access to a workspace, whether or not it exists yet. It does no I/O.
// Git and its hooks run with env, the environment of the shell that started the work.
type Opener func(spec workspace.Spec, env []string) Workspace

// Workspace is a private place to work in. After a crash, any method can safely be called again.
type Workspace interface {
	Runner
	Installs
	Leftovers
	Lender

	// Create checks base out, with submodules and the files to copy. It finishes a half-made
	// workspace and leaves a whole one alone. Warnings name what could not be provided.
	Create(ctx context.Context, base workspace.Commits) (warnings []string, err error)
	// Exists reports whether Create has finished and the files are still there.
	Exists(ctx context.Context) (bool, error)
	// DisownChanges keeps what a set-up command did out of every later snapshot: new files stay
	// but count as ignored until a turn edits them, and tracked files are put back.
	DisownChanges(ctx context.Context) error
	// Provide writes files, by path, that no snapshot takes. It skips a path that the work has.
	Provide(ctx context.Context, files map[string]string) error
	// Snapshot saves the files under a ref of that name, whatever made them and whatever HEAD is now.
	// It never replaces a different snapshot of the same name; both are kept.
	Snapshot(ctx context.Context, name string) (workspace.Snapshot, error)
	// Restore makes the files equal to trees, as uncommitted changes on base. Files that differ from
	// trees are saved in a snapshot first, and what snapshots leave out is not touched.
	Restore(ctx context.Context, base workspace.Commits, trees workspace.Trees) error
	// Displace is Restore, and returns the files as it found them.
	Displace(ctx context.Context, base workspace.Commits, trees workspace.Trees) (found workspace.Trees, err error)
	// ReadFile returns a plain file of at most limit bytes. No path or link leads out of the workspace.
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
	// Remove saves the files and then deletes the workspace. If it cannot save them, it deletes nothing.
	// It returns what it saved, which is nothing if the workspace was gone already.
	Remove(ctx context.Context) (saved workspace.Trees, err error)

	// Heads returns where the landing branches stand.
	Heads(ctx context.Context) (workspace.Commits, error)
	// Merge carries the change from base to trees over onto other commits, touching no file. The
	// result is kept under a ref, and holds conflict markers in the paths that it lists.
	Merge(ctx context.Context, base workspace.Commits, trees workspace.Trees, onto workspace.Commits) (merged workspace.Trees, conflicts []string, err error)
	// Join merges a commit into base as git would, and is like Merge in all else.
	Join(ctx context.Context, base workspace.Commits, commit string) (merged workspace.Trees, conflicts []string, err error)
	// Revert takes changes back from the present files, in the order given, and touches no file. What
	// cannot be merged is skipped. The result is kept under a ref. It works after Remove too.
	Revert(ctx context.Context, present workspace.Snapshot, changes ...workspace.Change) (workspace.Reversal, error)
	// Spare takes files out of the work for good, and leaves them on disk.
	Spare(ctx context.Context, paths []string) error
	// Unresolved returns those of paths that still hold Merge's conflict markers in trees.
	Unresolved(ctx context.Context, trees workspace.Trees, paths []string) ([]string, error)
	// Commit makes one commit, even an empty one, with the repository's commit hooks and signing, and
	// returns it with the trees that the hooks left. It moves no branch. A hook's refusal is a *HookError.
	// Straight after a Restore of the same trees it does not look at the files again, so take a Snapshot after any wait.
	Commit(ctx context.Context, draft Draft) (workspace.Commits, workspace.Trees, error)
	// Advance moves the landing branches from one commit to another; it has nothing to do if they
	// already hold it. A checkout of such a branch follows, or the branch stays and a refusal says why.
	Advance(ctx context.Context, from, to workspace.Commits) error
	// Diff compares two trees or commits of each repository. It works after Remove too.
	Diff(ctx context.Context, from, to map[string]string) (Diff, error)
	// Same reports whether Diff would find nothing.
	Same(ctx context.Context, these, those map[string]string) (bool, error)
	// Paths lists the files in a tree or commit of each repository. It works after Remove too.
	Paths(ctx context.Context, trees map[string]string) ([]string, error)
	// Content returns the whole lines among the first limit bytes of one of Paths, and whether there is more.
	Content(ctx context.Context, trees map[string]string, path string, limit int) (content string, cut bool, err error)
}

// Found names a snapshot that is taken in case a person has edited the files. If another snapshot
// holds the same files, it may get no ref of its own.
const Found = "found"

// Installs spares a run's workspaces from installing the same dependencies one after another.
type Installs interface {
	// Fingerprint sums up the lockfiles and manifests of trees or commits.
	Fingerprint(ctx context.Context, of map[string]string) (string, error)
	// ShareInstall keeps a copy of what a set-up command has just installed, if a copy is as good
	// as running the command.
	ShareInstall(ctx context.Context, command, fingerprint string)
	// BorrowInstall puts such a copy into the workspace, and reports whether there was one.
	BorrowInstall(ctx context.Context, fingerprint string) bool
	// DropInstalls removes the run's copies.
	DropInstalls() error
}

// Draft is a commit to make.
type Draft struct {
	Base    workspace.Commits
	Trees   workspace.Trees
	Message string
	Joined  string // Its second parent, if it is a merge.
}

// ErrBranchMoved says that a landing branch is no longer where the caller saw it.
var ErrBranchMoved = errors.New("the branch has moved")

// HookError is a commit hook's refusal.
type HookError struct {
	Output string
}

func (e *HookError) Error() string { return "a commit hook refused the commit" }

// Runner runs programs in a workspace.
type Runner interface {
	// Root is the folder that programs start in.
	Root() string
	// Run returns a program's exit code (128 plus the signal, if one ended it) once the program and
	// everything that it started are gone: what outlives the program is killed. When ctx ends they
	// all get SIGTERM and soon SIGKILL, and Run returns ctx's error with the code. It does not wait
	// for Stdin to end. A program that cannot be started is an error that wraps ErrNoProgram.
	Run(ctx context.Context, command Command) (exitCode int, err error)
}

// ErrNoProgram says that a command's program is not installed, or cannot be executed.
var ErrNoProgram = errors.New("no such program")

// Command is a program to run. The program is looked up in Env's PATH.
type Command struct {
	Args           []string
	Env            []string // The whole environment; of two equal names the later wins.
	Stdin          io.Reader
	Stdout, Stderr io.Writer // May be nil, or the same writer.
}
