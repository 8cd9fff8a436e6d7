package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Supply is what it takes to attach repositories and folders.
type Supply struct {
	workspace.Sources
	Checkouts workspace.Checkouts
	// Configured reads what a repository must pass, and the files that its worktrees get copies of.
	Configured func(root string) (gates, copies []string, err error)
	// Show opens a folder on this machine's screen.
	Show func(dir string) error
}

// Situation returns that of the task which does a task's work.
func (h Handlers) Situation(ctx context.Context, id string) (task.Situation, error) {
	return look(ctx, h.Store, id)
}

// AttachSources adds to the workspace of a task at rest, and returns once all are in place or none is.
// If ctx ends before that, they are taken back.
func (h Handlers) AttachSources(ctx context.Context, id string, locators []space.Locator) error {
	first, done, err := h.Store.Replay(ctx)
	if err == nil && !done {
		first, err = h.requestSources(ctx, id, locators)
	}
	requested, queued := first.Event.(task.SourcesRequested)
	if err != nil || !queued {
		return err
	}
	now, err := h.await(ctx, id, func(now task.Situation) bool { return now.Task.Batches[requested.Batch-1].Over })
	if ctx.Err() != nil {
		_, err = commands.Tasks.Execute(commands.Unkeyed(context.WithoutCancel(ctx)), h.Store, first.Task(), task.CancelSources{Batch: requested.Batch})
		return errors.Join(ctx.Err(), err)
	}
	if err != nil {
		return err
	}
	batch := now.Task.Batches[requested.Batch-1]
	if batch.DroppedAt == 0 {
		return nil
	}
	texts, err := h.Store.Texts(ctx, batch.DroppedAt)
	failure := &domain.Refusal{Kind: domain.KindUnusable, Code: "attach-failed", Message: texts[batch.DroppedAt]}
	if at := slices.IndexFunc(requested.Sources, func(s space.Source) bool { return s.Folder == batch.Culprit }); at >= 0 {
		return cmp.Or[error](err, space.Problems{{Index: at, Refusal: failure}})
	}
	return cmp.Or(err, domain.Unusable(failure.Code, "nothing was attached: %s", failure.Message))
}

var errAttaching = errors.New("another batch came first")

// isAttaching asks the run too, since it is read after the task and may already show a newer batch.
func isAttaching(now task.Situation) bool {
	return now.Task.Attaching() || now.Run.Standing(now.Task.ID).Reason == run.BySources
}

// requestSources appends nothing if every source is attached already. It waits for a batch that came first.
func (h Handlers) requestSources(ctx context.Context, id string, locators []space.Locator) (domain.Recorded, error) {
	for {
		now, err := h.await(ctx, id, func(now task.Situation) bool { return !isAttaching(now) })
		if err != nil {
			return domain.Recorded{}, err
		}
		sources, anyNew, err := h.findSources(ctx, now, locators, job.find, now.CheckAttachable())
		if err != nil || !anyNew {
			return domain.Recorded{}, err
		}
		recorded, err := h.Store.Execute(ctx, func(w *commands.Work) {
			s := openLead(w, id)
			if isAttaching(s.situation()) || len(s.task.State.Batches) != len(now.Task.Batches) {
				w.Fail(errAttaching)
			}
			w.Fail(s.situation().CheckAttachable())
			s.task.Decide(task.RequestSources{Sources: sources, Rested: s.run.State.Standing(now.Task.ID)})
			s.run.Decide(run.LendForSources{Task: now.Task.ID})
		})
		if err == nil {
			return recorded[0], nil
		} else if !errors.Is(err, errAttaching) {
			return domain.Recorded{}, err
		}
	}
}

// await has no limit but ctx, since a clone can take long.
func (h Handlers) await(ctx context.Context, id string, reached func(task.Situation) bool) (now task.Situation, err error) {
	for over := false; !over && err == nil; {
		over, err = commands.Await(func() (_ bool, err error) {
			now, err = look(ctx, h.Store, id)
			return err == nil && reached(now), err
		})
	}
	return now, err
}
