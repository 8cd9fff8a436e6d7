package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var switched = regexp.MustCompile(`(?m)^([0-9a-f]+) checkout: moving from \S+ to (\S+)$`)

// leaveBranch takes back the commits that an agent has made on the run's own branch, where they
// would pass for a person's and bypass the gates. Their files stay, as part of the task's change.
func (f files) leaveBranch(ctx context.Context) error {
	branch := heads + f.repository.Branch
	if f.checkedOut(ctx) != branch {
		return nil
	}
	g := f.theirs.with(ownIdentity...)
	tip, err := g.head(ctx, f.repository.Branch)
	if err != nil {
		return err
	}
	moves, _ := g.text(ctx, "reflog", "show", "--format=%H %gs", "HEAD") // Without a reflog, they stay.
	if err := g.do(ctx, "update-ref", "--no-deref", "HEAD", tip); err != nil {
		return err
	}
	arrival := switched.FindStringSubmatch(moves)
	if arrival == nil || arrival[2] != f.repository.Branch {
		return nil
	}
	if landings, err := g.text(ctx, "rev-list", "--grep=^Turnlog-Task: ", arrival[1]+".."+tip); err != nil || landings != "" {
		return err // Another task has landed on top of them.
	}
	if err := f.keep(ctx, "stray", tip); err != nil {
		return err
	}
	return g.do(ctx, "update-ref", "-m", "turnlog: take back an agent's commits", branch, arrival[1], tip)
}

// checkedOut returns the branch that the worktree is on, if any.
func (f files) checkedOut(ctx context.Context) string {
	if usesReftable(f.gitDir) {
		branch, _ := f.theirs.text(ctx, "symbolic-ref", "--quiet", "HEAD") // Fails when HEAD is detached.
		return branch
	}
	head, _ := os.ReadFile(filepath.Join(f.gitDir, "HEAD"))
	return strings.TrimPrefix(strings.TrimSpace(string(head)), "ref: ")
}
