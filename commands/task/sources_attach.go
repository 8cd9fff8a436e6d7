package task

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

var (
	errServerStopped = errors.New("the server stopped in the middle of it")
	errNotAllowed    = errors.New("no person allowed it")
	errRunKilled     = errors.New("the run was killed")
	errTooSlow       = errors.New("it took longer than the run's time limit for a gate")
)

// attachment is the move that takes one batch of sources into a workspace.
type attachment struct {
	job
	batch task.Batch
}

// attach leaves the whole batch in the workspace, or nothing of it. One that it finds started was cut short by a crash.
func (j job) attach(ctx context.Context, changed <-chan struct{}) error {
	release, err := j.Supply.Hold(ctx, j.Run.ID)
	if err != nil {
		return err
	}
	defer release()
	if j.Situation, err = look(ctx, j.Store, j.Task.ID); err != nil { // Another task may have attached meanwhile.
		return err
	}
	batch, _ := j.DueBatch()
	a := &attachment{j, batch}
	var failure error
	switch {
	case batch.Started:
		failure = errServerStopped
	case batch.Cancelled:
		failure = task.ErrSourcesCancelled
	case !j.Allowed(batch):
		failure = errNotAllowed
	default:
		failure = a.interruptibly(ctx, changed)
	}
	if failure == nil || ctx.Err() != nil || errors.Is(failure, commands.ErrLogFailed) {
		return failure
	}
	if a.batch.Started {
		failure = errors.Join(failure, a.takeBack(ctx))
	}
	return a.drop(ctx, failure)
}

func (a *attachment) interruptibly(ctx context.Context, changed <-chan struct{}) error {
	limited, cancel := context.WithTimeoutCause(ctx, a.Run.GateTimeout, errTooSlow)
	defer cancel()
	id, number, before := a.Task.ID, a.batch.Batch, a.Run.Status
	making, stop := commands.Watch(limited, changed, func(interrupt context.CancelCauseFunc) {
		switch now, err := look(ctx, a.Store, id); {
		case err != nil:
		case now.Task.Batches[number-1].Cancelled:
			interrupt(task.ErrSourcesCancelled)
		case now.Run.Status == run.Killed && before != run.Killed:
			interrupt(errRunKilled)
		}
	})
	defer stop()
	// An append is never interrupted, or it would not be known whether it was made.
	if err := a.start(ctx); err != nil {
		return err
	}
	placed, warnings, err := a.make(making)
	if err != nil {
		return cmp.Or(context.Cause(making), err)
	}
	return a.keep(ctx, placed, warnings)
}

func (a *attachment) spec() space.Spec { return a.Run.Spec(a.Task.ID, a.batch.Sources...) }

func (a *attachment) make(ctx context.Context) (placed task.PlaceSources, warnings []string, err error) {
	if placed.Batch = a.batch.Batch; len(a.batch.Sources) == 0 {
		return placed, nil, nil
	}
	for i, source := range a.batch.Sources {
		if _, shared := a.shared(source); shared || source.Plain {
			continue
		}
		if err := a.equip(ctx, &a.batch.Sources[i]); err != nil {
			return placed, nil, &workspace.SourceError{Name: source.Folder, Err: err}
		}
	}
	if placed.Base, err = a.Workspaces(a.spec(), a.environment.Shell).Heads(ctx); err != nil {
		return placed, nil, err
	}
	maps.Copy(placed.Base, a.Task.Base)
	placed.Trees, warnings, err = a.Supply.Extend(ctx, a.spec(), placed.Base, a.environment.Shell)
	return placed, warnings, err
}

// equip gives a repository that is new to the run its clone, its settings and its landing branch.
func (a *attachment) equip(ctx context.Context, source *space.Source) (err error) {
	if source.URL != "" {
		if err := a.Supply.Clone(ctx, *source, a.environment.Shell); err != nil {
			return err
		}
		if err := a.pinBase(ctx, source); err != nil {
			return err
		}
	}
	if source.Gates, source.Copy, err = a.Supply.Configured(source.Path); err != nil {
		return err
	}
	if source.URL != "" || a.batch.ByAgent() && source.Project == "" {
		source.Copy = nil // No person has offered that checkout's private files, or those that a clone's links lead to.
	}
	pairs, err := a.CopiedPairs(source.Repository)
	if err != nil {
		return err
	}
	if err := cmp.Or(a.Vault.Learn(a.Run.ID, pairs), commands.RefuseSecrets(append(pairs, a.environment.Pairs()...), "a gate", source.Gates...)); err != nil {
		return err
	}
	// Stopped half-way, it could have made a branch whose name is not known here.
	source.Branch, err = a.Supply.Checkouts.ClaimBranch(context.WithoutCancel(ctx), source.Path, source.Branch, source.Base, a.environment.Shell)
	return err
}

func (a *attachment) keep(ctx context.Context, placed task.PlaceSources, warnings []string) error {
	attached := run.SourcesAttached{Task: a.Task.ID, Root: a.Workspaces(a.spec(), a.environment.Shell).Root(), Sessions: a.Sessions(), Sources: a.batch.Sources}
	return a.end(ctx, "The sources that you asked for are in your workspace now. Go on with your task.", func(s streams) {
		s.task.Decide(placed)
		for _, warning := range warnings {
			s.task.Decide(task.Caution{Warning: warning})
		}
		if len(attached.Sources) == 0 {
			return
		}
		if attached.Root != a.workspace.Root() {
			for _, talk := range s.conversations() {
				talk.Decide(conversation.Relocate{})
			}
		}
		s.run.Decide(run.Note{Event: attached})
	})
}

// takeBack removes what the batch has made, but no clone or branch that another task has come to share.
func (a *attachment) takeBack(ctx context.Context) error {
	before := a.Run.Spec(a.Task.ID)
	if a.Task.Base == nil {
		before.Repositories = nil // It had no workspace.
	}
	err := a.Supply.Retract(ctx, a.spec(), before, a.environment.Shell)
	for _, source := range space.Repositories(a.batch.Sources) {
		switch other, shared := a.shared(source); {
		case source.URL != "" && !shared:
			err = errors.Join(err, a.Supply.DropClone(source))
		case source.URL == "" && (!shared || other.Branch != source.Branch):
			_ = a.Supply.Checkouts.ReleaseBranch(ctx, source.Path, source.Branch, source.Base, a.environment.Shell) // It may never have been made.
		}
	}
	return err
}

func (a *attachment) drop(ctx context.Context, failure error) error {
	dropped := task.DropSources{Batch: a.batch.Batch, Reason: strings.ReplaceAll(failure.Error(), "\n", "; ")}
	if culprit, ok := errors.AsType[*workspace.SourceError](failure); ok {
		dropped.Culprit = culprit.Name
	}
	return a.end(ctx, "None of the sources that you asked for was attached: "+conversation.Shorten(dropped.Reason, 4<<10), func(s streams) {
		if s.task.Decide(dropped); a.batch.ByAgent() && a.Author.Attempt == 0 { // Whoever asked has landed, and cannot be told.
			s.task.Decide(task.Caution{Warning: a.Task.ID + " began without the repositories that an earlier task asked for; the event sources.dropped says why"})
		}
	})
}

// end gives an agent that asked a turn in which it hears the outcome, and otherwise puts the task back to rest.
func (a *attachment) end(ctx context.Context, news string, decide func(streams)) error {
	return a.record(ctx, func(s streams) {
		switch decide(s); {
		case !a.batch.ByAgent():
			s.run.Decide(run.MoveTask{Task: a.Task.ID, To: a.batch.Rested})
		case !a.Task.ByHand() && a.Author.Attempt > 0:
			s.author.Decide(conversation.Steer{Text: news, By: "turnlog"})
		}
	})
}
