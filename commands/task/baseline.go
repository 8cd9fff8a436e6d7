package task

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/run"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// TryBaseline is a commands.Job. It runs a run's set-up and gates before any agent starts, so that a
// branch which is already red burns no tokens.
func (h Handlers) TryBaseline(ctx context.Context, id string, changed <-chan struct{}) (time.Time, error) {
	var state run.State
	var seated bool
	_, err := h.Store.Execute(ctx, func(w *commands.Work) {
		stream := commands.Runs.Open(w, id)
		if seated = stream.State.Seated(id, seatsFor(w, stream.State).State); seated || stream.State.Status.Ended() {
			stream.Decide(run.StartBaseline{})
		}
		state = stream.State
	})
	if err != nil || !seated || state.Baseline != run.Trying {
		return time.Time{}, err
	}
	b, err := h.newBench(state, id)
	if err != nil {
		return time.Time{}, err
	}
	trying, stop := commands.Watch(ctx, changed, func(interrupt context.CancelCauseFunc) {
		if now, err := commands.Runs.State(ctx, h.Store, id); err == nil && (now.Status.Ended() || now.Baseline != run.Trying) {
			interrupt(nil)
		}
	})
	defer stop()
	end := run.EndBaseline{Passed: true}
	failure := b.tryGates(trying)
	if trying.Err() != nil || b.canMove(failure) {
		end = run.EndBaseline{Interrupted: true}
	} else if failure != nil {
		end = run.EndBaseline{Failure: failure.Error()}
	}
	_, _ = b.workspace.Remove(ctx) // It holds no work, and a later try can use one that is left.
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		commands.Runs.Open(w, id).Decide(end)
		if b.canMove(failure) {
			b.leaveHost(w, failure)
		}
	})
	return time.Time{}, err
}

func (b bench) tryGates(ctx context.Context) error {
	head, err := b.workspace.Heads(ctx)
	if err != nil {
		return err
	}
	if left, _ := b.workspace.Exists(ctx); left {
		err = b.workspace.Restore(ctx, head, space.Trees(head))
	} else {
		_, err = b.create(ctx, head)
	}
	if err != nil {
		return err
	}
	if b.pinned.Setup != "" {
		fingerprint, err := b.workspace.Fingerprint(ctx, head)
		if err != nil {
			return err
		}
		if ended, err := b.install(ctx, fingerprint, true); err != nil || !ended.Passed() {
			return cmp.Or(err, errors.New(ended.Explain("Before any task, the set-up command", b.pinned.Setup)))
		}
	}
	for _, gate := range b.pinned.Gates {
		if exit, err := b.shell(ctx, gate); err != nil || !exit.Passed() {
			return cmp.Or(err, errors.New(exit.Explain("Before any task, the gate", gate)))
		}
	}
	return nil
}
