package task

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// land is the move of the task at the head of the queue. If the branch has moved, the change is
// merged onto it and goes through its gates again; otherwise it is committed.
func (j job) land(ctx context.Context) error {
	if moved, err := j.rebase(ctx, j.Task.Trees, false); moved || err != nil {
		return err
	}
	return j.commit(ctx)
}

func (j job) commit(ctx context.Context) error {
	logHead, err := j.Head(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", commands.ErrLogFailed, err)
	}
	draft := workspace.Draft{Base: j.Task.Base, Trees: j.Task.Trees, Message: j.Task.CommitMessage(j.LogID, logHead), Joined: j.Task.Sync}
	var commits space.Commits
	var trees space.Trees
	err = commands.Within(ctx, j.Run.GateTimeout, func(ctx context.Context) (err error) {
		commits, trees, err = j.workspace.Commit(ctx, draft)
		return err
	})
	if refusal, ok := errors.AsType[*workspace.HookError](err); ok {
		where := ""
		if source, ok := errors.AsType[*workspace.SourceError](err); ok {
			where = "In " + source.Name + ":\n"
		}
		redactor, err := j.Store.Redactor(j.Run.ID)
		if err != nil {
			return err
		}
		return j.decide(ctx, task.RefuseCommit{Output: where + redactor.String(refusal.Output)})
	}
	if errors.Is(err, commands.ErrTooSlow) {
		return fmt.Errorf("commit the change: git and its hooks took longer than %s, the run's time limit for a gate", j.Run.GateTimeout)
	}
	if err != nil {
		return fmt.Errorf("commit the change: %w", err)
	}
	return j.record(ctx, func(s streams) {
		if altered := s.task.Decide(task.Alter{Trees: trees, ByHook: true}); len(altered) == 0 {
			s.task.Decide(task.StartLanding{Commits: commits, Author: s.author.State})
		}
	})
}

// join makes the change of a task that no agent writes.
func (j job) join(ctx context.Context) error {
	if j.Task.Revert != nil {
		reversal, err := j.workspace.Revert(ctx, space.Snapshot{Trees: space.Trees(j.Task.Base)}, j.Task.Revert.Change)
		if err != nil {
			return err
		}
		return j.decide(ctx, task.JoinRevert{Reversal: reversal})
	}
	trees, conflicts, err := j.workspace.Join(ctx, j.Task.Base, j.Task.Sync)
	if err != nil {
		return fmt.Errorf("merge the base's new commits: %w", err)
	}
	return j.note(ctx, task.Join, task.Joined{Trees: trees, Conflicts: conflicts})
}

func (j job) restoreMerge(ctx context.Context) error {
	if err := j.restore(ctx); err != nil {
		return err
	}
	return j.decide(ctx, task.EndRestore{})
}

// advance moves the branch. After a crash it may find that done, and then only records it.
func (j job) advance(ctx context.Context) error {
	if err := j.workspace.Advance(ctx, j.Task.Base, j.Task.Commits); err != nil {
		return j.abandon(ctx, err)
	}
	empty, err := j.isEmpty(ctx, j.Task.Commits)
	if err != nil {
		return err
	}
	landed := task.Landed{Commits: j.Task.Commits, Empty: empty, Unverified: len(j.Task.Gates) == 0, Elsewhere: j.Landings()}
	return j.record(ctx, func(s streams) {
		s.task.Decide(task.Note{Step: task.Advance, Event: landed})
		for _, item := range s.run.State.Items(j.Task.ID) {
			commands.Tasks.Open(s.work, item).Decide(task.LandItem(landed))
		}
		s.settleUndo(true)
		if j.Task.Sync != "" {
			s.run.Decide(run.Note{Event: run.Synced{Base: j.Task.Sync}})
		}
	})
}

// abandon gives a landing up if the branch is known not to hold it, so that a steer can still reach the task.
func (j job) abandon(ctx context.Context, cause error) error {
	_, refused := errors.AsType[*domain.Refusal](cause)
	moved := errors.Is(cause, workspace.ErrBranchMoved)
	_, partly := errors.AsType[*workspace.PartlyLandedError](cause)
	if head, _ := j.workspace.Heads(ctx); !moved && (partly || !refused && !maps.Equal(head, j.Task.Base)) {
		return fmt.Errorf("move the run's branch: %w", cause)
	}
	return j.record(ctx, func(s streams) {
		if s.task.Decide(task.Note{Step: task.Advance, Event: task.LandingAbandoned{}}); !moved {
			s.task.Decide(task.Fault{Details: cause.Error()})
		} else if partly {
			s.task.Decide(task.Caution{Warning: cause.Error() + "; the task's diff and undo leave that part out"})
		}
	})
}
