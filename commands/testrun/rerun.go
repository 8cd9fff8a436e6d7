package testrun

import (
	"cmp"
	"context"

	"github.com/turnlog/turnlog/commands"
	runs "github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain/testrun"
)

// Rerun queues a new test run from the snapshots of an earlier one, and returns its id. The agent must
// still exist and not be paused. Naming one takes that agent as it is defined now.
func (h Handlers) Rerun(ctx context.Context, skillID int, id string, o Options) (string, error) {
	if first, done, err := h.Store.Replay(ctx); done || err != nil {
		return first.Scope, err
	}
	if _, err := h.Skills.State(ctx, skillID); err != nil {
		return "", err
	}
	earlier, err := h.state(ctx, skillID, id)
	if err != nil {
		return "", err
	}
	pinned, err := commands.Runs.State(ctx, h.Store, id)
	if err != nil {
		return "", err
	}
	work, err := commands.Tasks.State(ctx, h.Store, testrun.TaskID(id))
	if err != nil {
		return "", err
	}
	texts, err := h.Store.Texts(ctx, work.TextAt, earlier.ChecksAt)
	if err != nil {
		return "", err
	}

	sameAgent := o.Agent == ""
	if o.Budget = cmp.Or(o.Budget, pinned.TaskBudget); sameAgent {
		o.Agent, o.Model, o.Permissions = pinned.Agent.Name, cmp.Or(o.Model, pinned.Agent.Model), cmp.Or(o.Permissions, pinned.Agent.Permissions)
	}
	tester, err := h.tester(ctx, o)
	if err != nil {
		return "", err
	}
	if sameAgent {
		tester.Agent.Program = pinned.Agent.Program
	}
	return h.queue(ctx, tester, pinned.Skills, []runs.TestRun{{
		Started: testrun.Started{Input: earlier.Input, InputName: earlier.InputName, RerunOf: id, Checks: earlier.PinnedChecks(texts)},
		Pin:     pinned.Skills[0], Text: texts[work.TextAt],
	}})
}
