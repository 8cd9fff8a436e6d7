package task

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

func (j job) check(ctx context.Context) error {
	if !j.MayBeEmpty() {
		empty, err := j.isEmpty(ctx, j.Task.Trees)
		if err != nil {
			return err
		}
		if empty {
			return j.decide(ctx, task.EndCheck{Empty: true})
		}
	}
	if len(j.Task.Conflicts) > 0 {
		unresolved, err := j.workspace.Unresolved(ctx, j.Task.Trees, j.Task.Conflicts)
		if err != nil {
			return err
		}
		if len(unresolved) > 0 {
			return j.decide(ctx, task.EndCheck{Unresolved: unresolved})
		}
	}
	if len(j.Gates()) == 0 && j.Run.Setup == "" {
		return j.decide(ctx, task.EndCheck{})
	}
	// The gates see exactly what would land, and what they write themselves is taken out again.
	if err := j.restore(ctx); err != nil {
		return err
	}
	result, judged, err := j.runGates(ctx)
	if untidy := j.tidyAfterGates(context.WithoutCancel(ctx), err != nil); err != nil || untidy != nil || !judged {
		return cmp.Or(err, untidy)
	}
	return j.decide(ctx, result)
}

// tidyAfterGates cannot tell a gate's files from edits that a person made meanwhile, so where a
// person has been about, it says what it takes out.
func (j job) tidyAfterGates(ctx context.Context, cutShort bool) error {
	displaced, err := j.workspace.Displace(ctx, j.Task.Base, j.Task.Trees)
	if err != nil {
		return fmt.Errorf("put the task's files in place: %w", err)
	}
	if err := j.warnOf(ctx, displaced); err != nil || !cutShort {
		return err
	}
	return j.note(ctx, task.Check, task.GatesStopped{})
}

func (j job) warnOf(ctx context.Context, displaced space.Trees) error {
	now, err := commands.Tasks.State(ctx, j.Store, j.Task.ID)
	if err != nil || !now.Attended && j.Run.Executor.Kind != space.InPlace {
		return err
	}
	diff, err := j.workspace.Diff(ctx, j.Task.Trees, displaced)
	if err != nil || len(diff.Files) == 0 {
		return err
	}
	return j.decide(ctx, task.Caution{Warning: fmt.Sprintf(
		"%s of %s, such as %s, changed while its gates ran and were set aside; `git restore --source=%s .` in its worktree brings them back",
		english.Plural(len(diff.Files), "file", ""), j.Task.ID, diff.Files[0].Path, displaced[diff.Files[0].Repository])})
}

func (j job) isEmpty(ctx context.Context, to map[string]string) (bool, error) {
	return j.workspace.Same(ctx, j.Task.Base, to)
}

// runGates stops at the first gate that fails. It judges nothing if the set-up has failed instead.
func (j job) runGates(ctx context.Context) (result task.EndCheck, judged bool, err error) {
	if passed, err := j.setUp(ctx, task.Check, j.Task.Trees); err != nil || !passed {
		return result, false, err
	}
	gates := j.Gates()
	for i, gate := range gates {
		if err := j.note(ctx, task.Check, task.GateStarted{Index: i, Command: gate.String()}); err != nil {
			return result, false, err
		}
		exit, err := j.gate(ctx, nil, gate)
		if err == nil {
			err = j.note(ctx, task.Check, task.GateEnded{Index: i, Exit: exit})
		}
		if err != nil || !exit.Passed() {
			return task.EndCheck{Gate: gate.String(), Exit: exit}, true, err
		}
	}
	return task.EndCheck{Attached: len(gates) - len(j.Task.Gates)}, true, nil
}
