package retention

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/testrun"
)

// isSpent reports whether what a task has left is of no more use. A test run cannot be resumed, however it ended.
func isSpent(state run.State, task string) bool {
	return state.IsTest() || state.Standing(task).Landed()
}

// findScratch adds a test run's throwaway files, and spares its output.
func (h Handlers) findScratch(ctx context.Context, state run.State, g *Garbage) error {
	id := testrun.TaskID(state.ID)
	if size := h.Scratches.Size(id); size > 0 {
		g.Tasks, g.Worktrees, g.Bytes = append(g.Tasks, id), 1, g.Bytes+size
		g.removals = append(g.removals, func(context.Context) error { return h.Scratches.Remove(id) })
	}
	events, err := commands.Conversations.Events(ctx, h.Store, id)
	g.spared = testrun.OutputOf(events).At()
	return err
}
