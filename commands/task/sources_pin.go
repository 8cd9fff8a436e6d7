package task

import (
	"context"
	"slices"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// start names the branches that are to be made, so that a later server knows what to take back.
func (a *attachment) start(ctx context.Context) error {
	var sources []space.Source
	for _, asked := range a.batch.Sources {
		source, isNew, err := a.pin(ctx, asked, sources)
		if err != nil {
			return &workspace.SourceError{Name: asked.Folder, Err: err}
		}
		if isNew {
			sources = append(sources, source)
		}
	}
	whole, err := a.workspace.Exists(ctx)
	if err != nil {
		return err
	}
	_, err = commands.Tasks.Execute(ctx, a.Store, a.Task.ID, task.StartSources{Batch: a.batch.Batch, Sources: sources, Anew: !whole})
	a.batch.Sources, a.batch.Started = slices.Clone(sources), err == nil
	return err
}

// pin settles what a source is to be, beside the earlier ones of its batch.
func (a *attachment) pin(ctx context.Context, source space.Source, beside []space.Source) (_ space.Source, isNew bool, err error) {
	if source.IsUnseen() {
		if source, err = a.findApproved(ctx, source); err != nil {
			return source, false, err
		}
	}
	isNew, err = source.Fit(slices.Concat(a.Run.SourcesOf(a.Task.ID), beside, []space.Source{a.Run.First()}))
	if shared, ok := a.shared(source); isNew && ok {
		source = shared
	} else if isNew && !source.Plain {
		err = a.pinBranch(ctx, &source, beside)
	}
	return source, isNew, err
}

// shared returns a repository as another task of the run has attached it.
func (a *attachment) shared(source space.Source) (space.Source, bool) {
	others := a.Run.OtherRepositories()
	if at := slices.IndexFunc(others, func(other space.Source) bool { return other.ID == source.ID }); at >= 0 {
		return others[at], true
	}
	return source, false
}

func (a *attachment) pinBranch(ctx context.Context, source *space.Source, beside []space.Source) (err error) {
	source.Branch = source.LandingBranch(a.Run.ID, slices.Concat(a.Run.OtherRepositories(), beside, []space.Source{a.Run.First()}))
	if source.URL != "" {
		return nil
	}
	if source.Branch, err = a.Supply.Checkouts.FreeBranch(ctx, source.Path, source.Branch, a.environment.Shell); err != nil {
		return err
	}
	return a.pinBase(ctx, source)
}

func (a *attachment) pinBase(ctx context.Context, source *space.Source) (err error) {
	if source.Base, _, err = a.Supply.Checkouts.Resolve(ctx, source.Path, "refs/heads/"+source.Into, a.environment.Shell); err != nil {
		source.Base, _, err = a.Supply.Checkouts.Resolve(ctx, source.Path, "refs/remotes/origin/"+source.Into, a.environment.Shell)
	}
	return err
}
