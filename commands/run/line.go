package run

import (
	"context"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

// moveLine is a commands.Job. It gives the oldest queued test runs their turn, while there is room.
func (e *Engine) moveLine(ctx context.Context, _ string, _ <-chan struct{}) (never time.Time, err error) {
	line, err := commands.TestRunLine.State(ctx, e.Store, commands.All)
	if err != nil {
		return never, err
	}
	atWork := 0
	for _, id := range line {
		state, err := e.state(ctx, id)
		switch {
		case err != nil:
		case state.AtRest():
			_, err = commands.TestRunLine.Execute(ctx, e.Store, commands.All, run.Dequeue{ID: id})
		case state.Dormant(e.Imported) || state.WaitsForPerson():
		case !state.Queued:
			atWork++
		case atWork >= run.TestRunsAtOnce:
			return never, nil
		default:
			atWork++
			err = e.clear(ctx, state)
		}
		if err != nil {
			return never, err
		}
	}
	return never, nil
}

// clear makes a test run's repository and lets it start. Without a repository it fails, and holds up no other.
func (e *Engine) clear(ctx context.Context, state run.State) error {
	unmade := e.Scratches.Make(ctx, state.ID)
	_, err := e.Store.Execute(ctx, func(w *commands.Work) {
		if cleared := open(w, state.ID).Decide(run.Clear{}); len(cleared) > 0 && unmade != nil {
			commands.Tasks.Open(w, state.Graph[0].Task).Decide(task.Fault{Details: "make a scratch repository: " + unmade.Error()})
		}
	})
	return err
}
