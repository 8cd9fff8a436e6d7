package git

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// renamed is the one line of a patch to whose path git adds no prefix.
var renamed = regexp.MustCompile(`(?m)^rename (?:from|to) "?`)

func (c *composite) Diff(ctx context.Context, from, to map[string]string) (all workspace.Diff, err error) {
	patch := &bounded{room: workspace.MaxPatch}
	err = c.each(func(m *worktree) error {
		diff, err := m.Diff(ctx, from, to)
		for _, file := range diff.Files {
			if file.Path = m.fromRoot(file.Path)[0]; file.OldPath != "" {
				file.OldPath = m.fromRoot(file.OldPath)[0]
			}
			all.Files = append(all.Files, file)
		}
		_, _ = patch.Write([]byte(renamed.ReplaceAllString(diff.Patch, "${0}"+m.repository.Folder+"/"))) // It never fails.
		all.Truncated = all.Truncated || diff.Truncated
		return err
	}, from, to)
	all.Patch, all.Truncated = patch.text(), all.Truncated || patch.cut
	return all, err
}

func (c *composite) Same(ctx context.Context, these, those map[string]string) (bool, error) {
	all := true
	err := c.each(func(m *worktree) error {
		same, err := m.Same(ctx, these, those)
		all = all && same
		return err
	}, these, those)
	return all, err
}

func (c *composite) Paths(ctx context.Context, trees map[string]string) (all []string, err error) {
	err = c.each(func(m *worktree) error {
		paths, err := m.Paths(ctx, trees)
		all = append(all, m.fromRoot(paths...)...)
		return err
	}, trees)
	for _, folder := range c.folders {
		all = append(all, listFolder(folder)...)
	}
	return all, err
}

func (c *composite) Content(ctx context.Context, trees map[string]string, path string, limit int) (string, bool, error) {
	if folder, within, ok := c.folderOf(path); ok {
		return readFolder(folder, within, limit)
	}
	m, within := c.locate(path)
	return m.Content(ctx, trees, within, limit)
}

func (c *composite) Revert(ctx context.Context, present space.Snapshot, changes ...space.Change) (space.Reversal, error) {
	all := space.Reversal{Before: space.Trees{}, After: space.Trees{}}
	err := c.each(func(m *worktree) error {
		id := m.repository.ID
		var own []space.Change
		for _, change := range changes {
			if change.From.Trees[id] != "" && change.To.Trees[id] != "" {
				own = append(own, space.Change{From: m.partOf(change.From), To: m.partOf(change.To)})
			}
		}
		reversal, err := m.Revert(ctx, m.partOf(present), own...)
		maps.Copy(all.Before, reversal.Before)
		maps.Copy(all.After, reversal.After)
		all.Restored, all.Removed = append(all.Restored, m.fromRoot(reversal.Restored...)...), append(all.Removed, m.fromRoot(reversal.Removed...)...)
		all.Spared = append(all.Spared, m.fromRoot(reversal.Spared...)...)
		for _, skip := range reversal.Skipped {
			all.Skipped = append(all.Skipped, space.Skip{Path: m.fromRoot(skip.Path)[0], Reason: skip.Reason})
		}
		return err
	}, present.Trees)
	return all, err
}

// partOf keeps what one repository leaves out from shielding the same path in another.
func (w *worktree) partOf(snapshot space.Snapshot) space.Snapshot {
	snapshot.LeftOut = slices.DeleteFunc(slices.Clone(snapshot.LeftOut), func(o space.Omission) bool { return o.Repository != w.repository.ID })
	return snapshot
}

func (c *composite) Merge(ctx context.Context, base space.Commits, trees space.Trees, onto space.Commits) (space.Trees, []string, error) {
	all, conflicts := space.Trees{}, []string(nil)
	err := c.each(func(m *worktree) error {
		merged, conflicted, err := m.Merge(ctx, base, trees, onto)
		maps.Copy(all, merged)
		conflicts = append(conflicts, m.fromRoot(conflicted...)...)
		return err
	})
	return all, conflicts, err
}

func (c *composite) Unresolved(ctx context.Context, trees space.Trees, paths []string) (all []string, err error) {
	err = c.each(func(m *worktree) error {
		own := c.pathsOf(m, paths)
		if len(own) == 0 {
			return nil
		}
		marked, err := m.Unresolved(ctx, trees, own)
		all = append(all, m.fromRoot(marked...)...)
		return err
	}, trees)
	return all, err
}
