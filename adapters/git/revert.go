package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	space "github.com/turnlog/turnlog/domain/workspace"
)

// Revert is a three-way merge for each change: the base is the files after it, one side the files
// before it, and the other the present.
func (w *worktree) Revert(ctx context.Context, present space.Snapshot, changes ...space.Change) (space.Reversal, error) {
	id := w.repository.ID
	objects := []string{present.Trees[id]}
	for _, change := range changes {
		objects = append(objects, change.From.Trees[id], change.To.Trees[id])
	}
	if err := w.repo.needObjects(ctx, objects...); err != nil {
		return space.Reversal{}, err
	}
	g, discard, err := w.repo.scratch(ctx, present.Trees[id])
	if err != nil {
		return space.Reversal{}, err
	}
	defer discard()
	r := reverter{worktree: w, g: g, present: present}
	if r.tree, err = g.text(ctx, "rev-parse", present.Trees[id]+"^{tree}"); err != nil {
		return space.Reversal{}, err
	}
	r.Before = space.Trees{id: r.tree}
	for _, change := range changes {
		if err := r.revert(ctx, change); err != nil {
			return space.Reversal{}, err
		}
	}
	return r.finish(ctx)
}

// scratch returns a git in an empty repository that has the objects and settings of this one, whose names
// are like the one given. It finds no attributes there, so no merge driver can settle a conflict by dropping one side.
func (g git) scratch(ctx context.Context, like string) (_ git, discard func(), err error) {
	common, err := g.commonDir(ctx)
	if err != nil {
		return g, nil, err
	}
	dir, err := os.MkdirTemp("", "turnlog-undo")
	if err != nil {
		return g, nil, err
	}
	discard = func() { _ = os.RemoveAll(dir) }
	g = g.in(dir).with(ownIdentity...).with("GIT_DIR="+filepath.Join(dir, ".git"), "GIT_WORK_TREE="+dir, "GIT_ATTR_NOSYSTEM=1")
	if err := g.do(ctx, "init", "--quiet", "--template=", "--object-format="+formatOf(like)); err != nil {
		discard()
		return g, nil, err
	}
	g.settings = []string{"include.path=" + filepath.Join(common, "config"), "core.attributesFile=" + os.DevNull, "merge.default=text"}
	return g.with("GIT_OBJECT_DIRECTORY=" + filepath.Join(common, "objects")), discard, nil
}

type reverter struct {
	*worktree
	space.Reversal
	g       git
	present space.Snapshot
	tree    string // The result so far.
}

func (r *reverter) revert(ctx context.Context, change space.Change) error {
	from, to := change.From.Trees[r.repository.ID], change.To.Trees[r.repository.ID]
	edits, err := r.g.edits(ctx, from, to, "-M")
	if err != nil || len(edits) == 0 {
		return err
	}
	marked, err := r.Unresolved(ctx, change.From.Trees, nil)
	if err != nil {
		return err
	}
	edits = slices.DeleteFunc(edits, func(e edit) bool {
		switch {
		case e.from.path == "" && change.From.Omits(e.to.path):
			r.Spared = append(r.Spared, e.to.path) // It is not new: it was only ignored before.
			r.skip(e, "it was there before the turn, outside the snapshot; it stays on disk, but no longer lands")
			return false
		case change.To.Omits(e.from.path) || r.present.Omits(e.from.path) || r.present.Omits(e.to.path):
			r.skip(e, "it is ignored, or otherwise outside the snapshots")
		case slices.Contains(marked, e.from.path):
			r.skip(e, "it held conflict markers before the turn")
		default:
			return false
		}
		return true
	})
	base, err := r.g.text(ctx, "commit-tree", "-m", "base", to+"^{tree}")
	if err != nil || len(edits) == 0 {
		return err
	}
	return r.takeBack(ctx, base, edits)
}

// takeBack halves a set of edits that conflicts, until it has the single ones that do. Only the
// tree of a clean merge is ever used: patching up git's list of conflicts can lose a person's file.
func (r *reverter) takeBack(ctx context.Context, base string, edits []edit) error {
	without, err := r.g.treeWithout(ctx, base, edits)
	if err != nil {
		return err
	}
	merged, conflicts, err := r.g.mergeOver(ctx, base, r.tree, without)
	switch {
	case err != nil:
		return err
	case len(conflicts) == 0:
		r.tree = merged
	case len(edits) == 1:
		r.skip(edits[0], "a later edit overlaps the change")
	default:
		if err := r.takeBack(ctx, base, edits[:len(edits)/2]); err != nil {
			return err
		}
		return r.takeBack(ctx, base, edits[len(edits)/2:])
	}
	return nil
}

func (r *reverter) skip(e edit, reason string) {
	path := cmp.Or(e.to.path, e.from.path)
	if !slices.ContainsFunc(r.Skipped, func(s space.Skip) bool { return s.Path == path }) {
		r.Skipped = append(r.Skipped, space.Skip{Path: path, Reason: reason})
	}
}

// finish lists what really differs, which is less than was asked where a person has done it already.
func (r *reverter) finish(ctx context.Context) (space.Reversal, error) {
	id := r.repository.ID
	edits, err := r.g.edits(ctx, r.Before[id], r.tree, "--no-renames")
	if err != nil {
		return space.Reversal{}, err
	}
	spared := r.Spared
	r.After, r.Spared = space.Trees{id: r.tree}, nil
	for _, e := range edits {
		switch {
		case e.to.path != "":
			r.Restored = append(r.Restored, e.to.path)
		case slices.Contains(spared, e.from.path):
			r.Spared = append(r.Spared, e.from.path)
		default:
			r.Removed = append(r.Removed, e.from.path)
		}
	}
	return r.Reversal, errors.Join(r.keep(ctx, "undo-before", r.Before[id]), r.keep(ctx, "undo-after", r.tree))
}
