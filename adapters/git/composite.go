package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/adapters/folder"
	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// composite is a workspace with several sources: a folder that holds a worktree of each repository and
// a link to each plain folder. Its paths begin with a source's name. Set-up, installs and documents
// are those of the first repository.
type composite struct {
	*worktree
	root    workspace.Runner
	members []*worktree
	folders []space.Folder
	alone   string // Where the first worktree is while it is the only one.
}

func (w *Workspaces) composite(spec space.Spec, env []string) *composite {
	c := &composite{root: w.runner(w.rootOf(spec)), folders: spec.Folders, alone: filepath.Join(w.dir, spec.ID)}
	for i := range spec.Repositories {
		c.members = append(c.members, w.member(spec, i, env))
	}
	c.worktree = c.members[0]
	return c
}

func (c *composite) Root() string { return c.root.Root() }

func (c *composite) Run(ctx context.Context, command workspace.Command) (int, error) {
	return c.root.Run(ctx, command)
}

// each calls use for the members that all of known have an object of. A moment from before a
// repository was attached has none of it.
func (c *composite) each(use func(m *worktree) error, known ...map[string]string) error {
	for _, m := range c.members {
		if slices.ContainsFunc(known, func(objects map[string]string) bool { return objects[m.repository.ID] == "" }) {
			continue
		}
		if err := use(m); err != nil {
			return &workspace.SourceError{Name: m.repository.Folder, Err: err}
		}
	}
	return nil
}

// fromRoot turns a member's own paths into the workspace's.
func (w *worktree) fromRoot(paths ...string) []string {
	var all []string
	for _, path := range paths {
		all = append(all, w.repository.Folder+"/"+path)
	}
	return all
}

// locate finds a path's member. One that names no source is the first repository's, as all were before it had company.
func (c *composite) locate(path string) (*worktree, string) {
	for _, m := range c.members {
		if within, ok := strings.CutPrefix(path, m.repository.Folder+"/"); ok {
			return m, within
		}
	}
	return c.worktree, path
}

func (c *composite) pathsOf(m *worktree, paths []string) (own []string) {
	for _, path := range paths {
		if owner, within := c.locate(path); owner == m {
			own = append(own, within)
		}
	}
	return own
}

func (c *composite) Create(ctx context.Context, base space.Commits) (warnings []string, err error) {
	err = c.each(func(m *worktree) error {
		more, err := m.Create(ctx, base)
		for _, warning := range more {
			warnings = append(warnings, m.repository.Folder+": "+warning)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return warnings, c.linkFolders()
}

func (c *composite) Exists(context.Context) (bool, error) {
	return !slices.ContainsFunc(c.members, func(m *worktree) bool { return m.gitDir() == "" }), nil
}

func (c *composite) Snapshot(ctx context.Context, name string) (space.Snapshot, error) {
	all := space.Snapshot{Trees: space.Trees{}}
	err := c.each(func(m *worktree) error {
		snapshot, err := m.Snapshot(ctx, name)
		maps.Copy(all.Trees, snapshot.Trees)
		all.LeftOut = append(all.LeftOut, snapshot.LeftOut...)
		return err
	})
	if err != nil {
		return space.Snapshot{}, err
	}
	_ = c.linkFolders() // An agent may have removed a link. What stands in the place of one is a stray.
	all.LeftOut = append(all.LeftOut, outside(c.strays())...)
	return all, nil
}

func (c *composite) strays() []string {
	return straysIn(c.Root(), func(name string) bool {
		return slices.ContainsFunc(c.members, func(m *worktree) bool { return m.repository.Folder == name }) ||
			slices.ContainsFunc(c.folders, func(f space.Folder) bool { return f.Name == name && c.isLinked(f) })
	})
}

// straysIn names what lies in a root and is no source. Agents' programs keep their own state in hidden files.
func straysIn(root string, isSource func(name string) bool) (names []string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries[:min(len(entries), maxOmissions)] {
		if !isSource(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func outside(strays []string) (omissions []space.Omission) {
	for _, stray := range strays {
		omissions = append(omissions, space.Omission{Path: stray, Reason: space.Outside})
	}
	return omissions
}

func (c *composite) Restore(ctx context.Context, base space.Commits, trees space.Trees) error {
	_, err := c.Displace(ctx, base, trees)
	return err
}

func (c *composite) Displace(ctx context.Context, base space.Commits, trees space.Trees) (space.Trees, error) {
	all := space.Trees{}
	return all, c.each(func(m *worktree) error {
		found, err := m.Displace(ctx, base, trees)
		maps.Copy(all, found)
		return err
	}, base, trees)
}

func (c *composite) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	m, within := c.locate(strings.TrimPrefix(path, c.Root()+"/"))
	return m.ReadFile(ctx, within, limit)
}

// Lend puts the folder, which is a hidden one, where the agent starts.
func (c *composite) Lend(_ context.Context, name string, lent []space.File) error {
	return folder.Replace(c.Root(), name, lent)
}

func (c *composite) Spare(ctx context.Context, paths []string) error {
	return c.each(func(m *worktree) error { return m.Spare(ctx, c.pathsOf(m, paths)) })
}

func (c *composite) Remove(ctx context.Context) (space.Trees, error) {
	if strays := c.strays(); len(strays) > 0 {
		return nil, fmt.Errorf("it is kept, because %s lies outside every repository, and has not landed", strays[0])
	}
	saved := space.Trees{}
	err := c.each(func(m *worktree) error {
		trees, err := m.Remove(ctx)
		maps.Copy(saved, trees)
		return err
	})
	if err != nil {
		return saved, err
	}
	return saved, errors.Join(unlink(c.alone), removeAll(c.Root()))
}

func (c *composite) Survey(ctx context.Context, landed space.Commits) (all workspace.Remains, err error) {
	for _, stray := range c.strays() {
		all.Kept = append(all.Kept, workspace.Kept{What: filepath.Join(c.Root(), stray), Why: "it lies outside every repository"})
	}
	all.Worktree = c.isSpent()
	err = c.each(func(m *worktree) error {
		remains, err := m.Survey(ctx, landed)
		all.Worktree, all.Kept = all.Worktree || remains.Worktree, append(all.Kept, remains.Kept...)
		all.Bytes, all.Snapshots = all.Bytes+remains.Bytes, all.Snapshots+remains.Snapshots
		return err
	})
	return all, err
}

func (c *composite) Discard(ctx context.Context, landed space.Commits) error {
	if err := c.each(func(m *worktree) error { return m.Discard(ctx, landed) }); err != nil || !c.isSpent() {
		return err
	}
	return errors.Join(unlink(c.alone), removeAll(c.Root()))
}

// isSpent reports whether the root is left with nothing but links.
func (c *composite) isSpent() bool {
	return exists(c.Root()) && len(c.strays()) == 0 && !slices.ContainsFunc(c.members, func(m *worktree) bool { return exists(m.Root()) })
}
