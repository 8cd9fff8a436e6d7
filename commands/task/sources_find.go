package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/project"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// finder is a way from a well-formed locator to its source.
type finder func(job, context.Context, space.Locator) (space.Source, error)

// findSources finds a source for each locator, or says what is wrong with each, and writes nothing.
// With a hindrance, it refuses once it has found the locators well formed.
func (h Handlers) findSources(ctx context.Context, now task.Situation, locators []space.Locator, find finder, hindrance error) (sources []space.Source, anyNew bool, err error) {
	if len(locators) == 0 || len(locators) > space.MaxSources {
		return nil, false, domain.Invalid("invalid-source", "give from 1 to %d sources", space.MaxSources)
	}
	j, err := h.newJob(now)
	if err != nil {
		return nil, false, err
	}
	if hindrance == nil && j.environment.Shell == nil {
		hindrance = domain.Conflict("run-imported", "run %s came with an import; `turnlog resume %[1]s` takes it up first", now.Run.ID)
	}
	var problems space.Problems
	held := append(now.Sources(), now.Run.First())
	for i, locator := range locators {
		var source space.Source
		isNew, err := false, locator.Check(now.Run.Executor)
		if err == nil && hindrance == nil {
			if source, err = find(j, ctx, locator); err == nil {
				isNew, err = source.Fit(held)
			}
		}
		if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
			problems = append(problems, space.Problem{Index: i, Refusal: refusal})
		} else if err != nil {
			return nil, false, err
		}
		if sources = append(sources, source); isNew {
			held, anyNew = append(held, source), true
		}
	}
	if len(problems) > 0 {
		return nil, false, problems
	}
	return sources, anyNew, hindrance
}

func (j job) find(ctx context.Context, locator space.Locator) (space.Source, error) {
	switch {
	case locator.Kind == space.KindFolder:
		path, err := j.canonical(locator.LocalPath)
		if err != nil {
			return space.Source{}, err
		}
		return space.NewFolder(path, locator.DisplayName)
	case locator.RepositoryID+locator.LocalPath == "":
		return j.findRemote(ctx, locator)
	}
	return j.findLocal(ctx, locator)
}

// findUnseen takes a repository at a confined agent's word. To look for it before a person agrees would show
// the agent this machine's folders, and let it send text to any host with the user's credentials.
func (j job) findUnseen(ctx context.Context, locator space.Locator) (space.Source, error) {
	if locator.Kind == space.KindFolder {
		return j.find(ctx, locator)
	}
	locator, _, err := j.withPath(ctx, locator)
	if err != nil {
		return space.Source{}, err
	}
	source, err := locator.Unseen(j.Run.Repository.Path)
	if err != nil {
		return source, err
	}
	return source.Named(j.Run.Executor), commands.RefuseSecrets(j.environment.Pairs(), "the source", source.URL, source.Path, source.BaseBranch, source.CheckoutBranch)
}

// findApproved finds an unseen source, but no other than the one that the person was shown.
func (j job) findApproved(ctx context.Context, unseen space.Source) (space.Source, error) {
	source, err := j.find(ctx, unseen.Locator())
	if err != nil {
		return source, err
	}
	return source, source.CheckIs(unseen)
}

// withPath gives a locator the path of the project that it names, if any.
func (j job) withPath(ctx context.Context, locator space.Locator) (space.Locator, project.Registry, error) {
	projects, err := commands.Projects.State(ctx, j.Store, commands.All)
	if err != nil || locator.RepositoryID == "" {
		return locator, projects, err
	}
	known, err := projects.Find(locator.RepositoryID)
	locator.LocalPath = known.Path
	return locator, projects, err
}

func (j job) canonical(path string) (string, error) {
	return j.Supply.Canonical(path, j.Run.Repository.Path, j.environment.Shell)
}

func (j job) findLocal(ctx context.Context, locator space.Locator) (source space.Source, err error) {
	checkouts, env := j.Supply.Checkouts, j.environment.Shell
	locator, projects, err := j.withPath(ctx, locator)
	if err != nil {
		return source, err
	}
	dir, err := j.canonical(locator.LocalPath)
	if err != nil {
		return source, err
	}
	checkout, err := checkouts.Inspect(ctx, dir, env)
	if errors.Is(err, &domain.Refusal{Code: "not-a-repository"}) {
		return source, domain.Invalid("source-not-a-repository", "%s is not in a git repository; attach it as a folder", dir)
	} else if err != nil {
		return source, err
	}
	known, _ := projects.Find(checkout.Root) // It need be no project.
	source.Path, source.Project = checkout.Root, known.ID
	present := checkout.Branch
	if present == "" {
		_, present, _ = checkouts.Resolve(ctx, checkout.Root, "refs/remotes/origin/HEAD", env) // Without one, a branch must be named.
	}
	return j.onBranch(source, locator, present, func(branch string) bool {
		for _, ref := range []string{"refs/heads/", "refs/remotes/origin/"} {
			if _, _, err := checkouts.Resolve(ctx, checkout.Root, ref+branch, env); err == nil {
				return true
			}
		}
		return false
	})
}

func (j job) findRemote(ctx context.Context, locator space.Locator) (source space.Source, err error) {
	remote, err := locator.Remote()
	if err == nil {
		err = commands.RefuseSecrets(j.environment.Pairs(), "the URL", remote.URL)
	}
	if err != nil {
		return source, err
	}
	branches, head, err := j.Supply.Branches(ctx, remote, j.environment.Shell)
	if err != nil {
		return source, err
	}
	source, err = j.onBranch(space.Source{URL: remote.URL}, locator, head, func(branch string) bool { return slices.Contains(branches, branch) })
	source.Path = j.Supply.ClonePath(j.Run.ID, source)
	return source, err
}

// onBranch settles which branch a repository's work starts from.
func (j job) onBranch(source space.Source, locator space.Locator, otherwise string, has func(branch string) bool) (space.Source, error) {
	source.BaseBranch, source.CheckoutBranch = cmp.Or(locator.BaseBranch, otherwise), locator.CheckoutBranch
	switch where := cmp.Or(source.URL, source.Path); {
	case source.BaseBranch == "":
		return source, domain.Invalid("invalid-branch", "%s has no current or default branch, so give a base_branch", where)
	case !has(source.BaseBranch):
		return source, domain.Invalid("invalid-branch", "there is no branch %s in %s", source.BaseBranch, where)
	}
	if source.Into = source.BaseBranch; source.CheckoutBranch != "" && has(source.CheckoutBranch) {
		source.Into = source.CheckoutBranch
	}
	return source.Named(j.Run.Executor), nil
}
