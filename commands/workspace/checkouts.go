package workspace

import "context"

// Checkouts reaches the user's own repositories. What a person can put right is a *domain.Refusal.
// In every method env is the environment that git runs with.
type Checkouts interface {
	// Inspect finds the repository that holds dir, and refuses one that cannot be worked on.
	Inspect(ctx context.Context, dir string, env []string) (Checkout, error)
	// Resolve returns the commit that a name means and, if it is a local or remote branch, that branch.
	Resolve(ctx context.Context, root, name string, env []string) (commit, branch string, err error)
	// Contains reports whether a branch holds a commit.
	Contains(ctx context.Context, root, branch, commit string, env []string) (bool, error)
	// FreeBranch returns wanted or, if that is taken, a name like it that is not.
	FreeBranch(ctx context.Context, root, wanted string, env []string) (string, error)
	// ClaimBranch creates a branch at commit, named as FreeBranch would.
	ClaimBranch(ctx context.Context, root, wanted, commit string, env []string) (branch string, err error)
	// ReleaseBranch deletes a claimed branch, if it still stands at commit.
	ReleaseBranch(ctx context.Context, root, branch, commit string, env []string) error
	// MergeBranch merges branch into another and returns that one's new head. A checkout of it
	// follows and keeps its uncommitted edits. If that is not safe, nothing changes and the
	// refusal names the files. Merging what is already merged changes nothing.
	MergeBranch(ctx context.Context, root, branch, into string, env []string) (commit string, err error)
	// Ignored lists the checkout's ignored files, but none inside an ignored folder.
	Ignored(ctx context.Context, root string, env []string) ([]string, error)
	// Documents returns a plan and the documents that it names or sits beside, where they differ from
	// a commit. The plan's path is absolute, or only a name if it has no file.
	Documents(ctx context.Context, root, commit string, plan Document, env []string) ([]Document, error)
	// Propose pushes a branch and returns the address of its pull request, which it opens if there is none.
	Propose(ctx context.Context, root string, proposal Proposal, env []string) (url string, err error)
	// Unpushed counts what a commit has beyond a branch as its remote was last seen. It is 0 if that is unknown.
	Unpushed(ctx context.Context, root, commit, branch string, env []string) int
}

// Document is a text for agents to read.
type Document struct {
	Path    string // From the checkout's root or, if it lies outside, from the plan's folder.
	Content string
	New     bool // It lies in the checkout, and the commit has no file there.
}

// Proposal is a pull request.
type Proposal struct {
	Branch, Into string
	Title, Body  string
	Draft        bool
}

// Checkout is a user's repository as it stands.
type Checkout struct {
	Root        string // Absolute, with symlinks resolved.
	Head        string
	Branch      string // Empty when HEAD is detached.
	Uncommitted []string
	Warnings    []string
}
