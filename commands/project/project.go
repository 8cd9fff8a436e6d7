// Package project adds and removes projects. It is internal to the turnlog binary.
package project

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/project"
)

// Handlers are the use cases of projects.
type Handlers struct {
	Store     *commands.Store
	Checkouts workspace.Checkouts
	// Draft returns the configuration that suits a repository with these ignored files, and what it could not read.
	Draft func(root string, ignored []string) (content string, warnings []string)
	// Save writes a repository's configuration. It refuses to replace one, unless forced.
	Save func(root, content string, force bool) error
	Env  []string // The server's.
}

// Add registers the repository that holds dir, unless it is known, and returns its id.
func (h Handlers) Add(ctx context.Context, name, dir string) (string, error) {
	checkout, err := h.Checkouts.Inspect(ctx, dir, h.Env)
	if err != nil {
		return "", err
	}
	var known project.Project
	recorded, err := h.Store.Execute(ctx, func(w *commands.Work) { known = Register(w, name, checkout.Root) })
	if err == nil && len(recorded) > 0 {
		return recorded[0].Event.(project.Added).ID, nil
	}
	return known.ID, err
}

// Register returns the project at root, which it adds if need be.
func Register(w *commands.Work, name, root string) project.Project {
	projects := commands.Projects.Open(w, commands.All)
	projects.Decide(project.Add{Name: name, Path: root})
	known, err := projects.State.Find(root)
	w.Fail(err)
	return known
}

// Remove takes a project off the list. Its runs and files stay.
func (h Handlers) Remove(ctx context.Context, id string) error {
	_, err := commands.Projects.Execute(ctx, h.Store, commands.All, project.Remove{ID: id})
	return err
}
