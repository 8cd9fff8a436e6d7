// Package testrun starts, repeats, cancels and deletes the test runs of skills. The engine of
// commands/run works them like any other run. It is internal to the turnlog binary.
package testrun

import (
	"context"
	"errors"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/retention"
	runs "github.com/turnlog/turnlog/commands/run"
	skills "github.com/turnlog/turnlog/commands/skill"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/testrun"
)

// Handlers are the use cases of test runs.
type Handlers struct {
	Store     *commands.Store
	Runs      *runs.Handlers
	Skills    skills.Handlers
	Retention retention.Handlers
}

// state returns a skill's test run that has not been deleted.
func (h Handlers) state(ctx context.Context, skillID int, id string) (testrun.State, error) {
	state, err := commands.TestRuns.State(ctx, h.Store, id)
	if err == nil && !state.Of(skillID) {
		err = testrun.ErrNotFound(id)
	}
	return state, err
}

// Cancel stops a test run, and returns once its agent is gone. One that is over stays as it is.
func (h Handlers) Cancel(ctx context.Context, skillID int, id string) error {
	if _, err := h.state(ctx, skillID, id); err != nil {
		return err
	}
	if err := h.Runs.Kill(ctx, id); !errors.Is(err, run.ErrEnded) {
		return err
	}
	return nil
}

// Delete takes a test run out of its skill's history and frees its files. After a crash, `turnlog gc` frees them.
func (h Handlers) Delete(ctx context.Context, skillID int, id string) error {
	_, err := h.Store.Execute(ctx, func(w *commands.Work) {
		commands.TestRuns.Open(w, id).Decide(testrun.Delete{ID: id, Skill: skillID, Run: commands.Runs.Open(w, id).State})
	})
	if err != nil {
		return err
	}
	_, err = h.Retention.Collect(ctx, id, false)
	return err
}
