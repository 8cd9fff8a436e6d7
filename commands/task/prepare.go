package task

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// prepare makes the workspace. If the task has had one before, its saved work is put back.
func (j job) prepare(ctx context.Context) error {
	head, err := j.workspace.Heads(ctx)
	if err != nil {
		return fmt.Errorf("find the run's branch: %w", err)
	}
	whole, err := j.workspace.Exists(ctx)
	if err != nil {
		return err
	}
	err = j.record(ctx, func(s streams) {
		s.task.Decide(task.StartWorkspace{Head: head, Root: j.workspace.Root()})
		j.Task = s.task.State
	})
	if err != nil {
		return err
	}
	warnings, err := j.create(ctx, j.Task.Base)
	if err != nil {
		return err
	}
	if whole && j.Task.Trees == nil { // Only its set-up is unfinished, and the branch may hold the cure by now.
		if err := j.workspace.Restore(ctx, j.Task.Base, space.Trees(j.Task.Base)); err != nil {
			return err
		}
	}
	if passed, err := j.setUp(ctx, task.Prepare, j.Task.Base); err != nil || !passed {
		return err
	}
	if j.Task.Trees != nil {
		if err := j.restore(ctx); err != nil {
			return err
		}
	}
	return j.decide(ctx, task.Note{Step: task.Prepare, Event: task.WorkspaceReady{Warnings: warnings}})
}

// setUp runs the set-up command in a new workspace, and again whenever its files hold other lockfiles.
func (j job) setUp(ctx context.Context, step task.Step, files map[string]string) (passed bool, err error) {
	if j.Run.Setup == "" {
		return true, nil
	}
	fingerprint, err := j.workspace.Fingerprint(ctx, files)
	if err != nil || step == task.Check && fingerprint == j.Task.Installed {
		return err == nil, err
	}
	if err := j.note(ctx, step, task.SetupStarted{Command: j.Run.Setup}); err != nil {
		return false, err
	}
	ended, err := j.install(ctx, fingerprint, step == task.Prepare)
	if err != nil {
		return false, err
	}
	return ended.Passed(), j.decide(ctx, task.EndSetup{Command: j.Run.Setup, SetupEnded: ended})
}

// restore makes the workspace hold the task's change and nothing else, even after an interruption.
func (j job) restore(ctx context.Context) error {
	if err := j.workspace.Restore(context.WithoutCancel(ctx), j.Task.Base, j.Task.Trees); err != nil {
		return fmt.Errorf("put the task's files in place: %w", err)
	}
	return nil
}

func (j job) cleanUp(ctx context.Context) error {
	saved, failure := j.workspace.Remove(ctx)
	if err := j.offerBack(ctx, saved); err != nil {
		return err
	}
	if failure != nil {
		return fmt.Errorf("remove the worktree: %w", failure)
	}
	return j.note(ctx, task.CleanUp, task.WorkspaceRemoved{})
}

// offerBack tells of edits that came too late to land, and so are now only in a snapshot.
func (j job) offerBack(ctx context.Context, saved space.Trees) error {
	for _, id := range slices.Sorted(maps.Keys(saved)) {
		landed := j.Task.Commits[id]
		if landed == "" {
			continue
		}
		same, err := j.workspace.Same(ctx, map[string]string{id: landed}, map[string]string{id: saved[id]})
		if err == nil && !same {
			err = j.decide(ctx, task.Caution{Warning: fmt.Sprintf(
				"the worktree of %s held edits that did not land; `git diff-tree -p --binary %s %s | git apply` in a checkout of %s brings them back",
				j.Task.ID, landed, saved[id], j.Run.Repository.Branch)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j job) holdsFiles(ctx context.Context) (bool, error) {
	exists, err := j.workspace.Exists(ctx)
	return exists && j.Task.HoldsFiles(), err
}

// presentFiles saves what the workspace holds now. Without one, the task's last saved files stand in.
func (j job) presentFiles(ctx context.Context, name string) (space.Snapshot, error) {
	if held, err := j.holdsFiles(ctx); err != nil || !held {
		return space.Snapshot{Trees: j.Task.Trees}, err
	}
	return j.workspace.Snapshot(ctx, name)
}
