package task

import (
	"context"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

// Steer queues text for a task's next turn and returns the steer's id, which is empty without text.
// With restart, a working task's turn is cut short, and a stopped or skipped task is retried. In any other state
// the restart is refused, and the steer stays queued. The event wakes the task through run.Engine, and Work
// then gives it the turn that consumes the steer.
func (h Handlers) Steer(ctx context.Context, id, text string, restart bool) (string, error) {
	refused := false
	recorded, err := h.Store.Execute(ctx, func(w *commands.Work) {
		s := openLead(w, id)
		standing := s.run.State.Standing(id)
		how := s.task.State.Restart(standing)
		refused = restart && how == task.NoRestart
		if !restart || strings.TrimSpace(text) != "" {
			s.author.Decide(conversation.Steer{Text: text, By: commands.Actor(ctx).ID, RestartRefused: refused})
		}
		switch {
		case !restart || refused:
		case how == task.TryAgain:
			Retry(w, s.task.State.ID)
			if standing.BlamesAgent() { // Or the others that met the same would still hold the run.
				for _, other := range s.run.State.Tasks(run.Standing.BlamesAgent) {
					Retry(w, other)
				}
			}
			s.run.Decide(run.Reopen{})
			s.run.Decide(run.Revive{})
		default:
			s.author.Decide(conversation.Interrupt{Reason: conversation.ByRestart})
		}
	})
	var steer conversation.SteerRequested
	if err == nil && len(recorded) > 0 {
		steer, _ = recorded[0].Event.(conversation.SteerRequested)
	}
	if err == nil && (refused || steer.RestartRefused) {
		err = task.ErrNotRestartable(id)
	}
	return steer.ID, err
}

// Missed reports whether a steer came too late for any turn to get it.
func (h Handlers) Missed(ctx context.Context, id, steer string) (bool, error) {
	now, err := look(ctx, h.Store, id)
	queued := slices.ContainsFunc(now.Author.Steers, func(s conversation.Note) bool { return s.ID == steer })
	return task.MissesSteer(now.Run.Standing(now.Task.ID), queued), err
}

// Retry lets a stopped task go on, with its files as they are.
func Retry(w *commands.Work, id string) {
	s := open(w, id)
	s.task.Decide(task.Retry{})
	s.showStanding()
}
