package project

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/project"
)

// Draft is a repository's configuration, as its files suggest it.
type Draft struct {
	Root, Content string
	Warnings      []string
}

// Init writes the configuration of the repository that holds dir. A dry run writes nothing.
func (h Handlers) Init(ctx context.Context, dir string, force, dryRun bool) (Draft, error) {
	checkout, err := h.Checkouts.Inspect(ctx, dir, h.Env)
	if err != nil {
		return Draft{}, err
	}
	ignored, err := h.Checkouts.Ignored(ctx, checkout.Root, h.Env)
	if err != nil {
		return Draft{}, err
	}
	draft := Draft{Root: checkout.Root}
	draft.Content, draft.Warnings = h.Draft(draft.Root, ignored)
	if _, done, err := h.Store.Replay(ctx); done || dryRun || err != nil {
		return draft, err
	}
	if err := h.Save(draft.Root, draft.Content, force); err != nil {
		return Draft{}, err
	}
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		commands.Projects.Open(w, commands.All).Decide(project.Configure{ID: Register(w, "", draft.Root).ID, Content: draft.Content})
	})
	return draft, err
}
