// Package task decides how one task gets from its text to a commit. It is internal to the turnlog binary.
package task

import (
	"maps"
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/workspace"
)

// State is a task, folded from its stream. It holds positions, never text.
type State struct {
	Created
	TextAt domain.Position

	// The task's change is from Base to Trees. Commits holds it once it is committed.
	Base    workspace.Commits
	Trees   workspace.Trees
	Commits workspace.Commits

	Condition
	Cautions  []string
	Conflicts []string      // Paths that hold conflict markers.
	Failures  int           // Since the start or the last retry.
	Setback   *Setback      // What the next turn must mend.
	Stopped   *run.Standing // Set while it waits to be retried.
	Skip      *Skipped
	Rewinding *Rewinding // The undo that is being made in its files.
	RewoundAt domain.Position
	Batches   []Batch // Of sources for its workspace.
	Limit     agent.Budget
	Installed string // The fingerprint of the dependencies that the set-up command last ran for.

	prepared, merging, rebased, written, checked, reviewed, approved bool
	// queued keeps the task's place at the head of the landing queue while its gates run again.
	queued, landed, removed bool
	finished                bool // It is a test run's, and is done.
	byHand                  bool // The change is a person's, so a failure goes back to them.
	rewritten               bool // A commit hook has had its say on the change.
	rewound                 bool // A person has undone part of it, and no agent should simply do that again.
}

// Evolve folds one event.
func Evolve(s State, r domain.Recorded) State {
	s.Condition = s.after(r.Event)
	switch e := r.Event.(type) {
	case Created:
		s = State{Created: e, TextAt: r.Position, Limit: e.Budget}
	case Revised:
		s.Created, s.TextAt, s.Skip = e.Created, r.Position, nil
	case WorkspaceStarted:
		s.Base, s.prepared = e.Base, false
	case SetupStarted:
		s.Installed = ""
	case SetupEnded:
		s.Installed = e.Installed
	case Cautioned:
		s.Cautions = append(slices.Clip(s.Cautions), e.Warning)
	case Accepted:
		s.Trees, s.Stopped, s.Setback = e.Trees, nil, nil
		s.written, s.checked, s.reviewed, s.approved, s.byHand = true, false, true, true, true
	case Skipped:
		s.Skip = &e
	case Joined:
		s.Trees, s.Conflicts, s.merging, s.written = e.Trees, e.Conflicts, true, true
	case WorkspaceReady:
		s.prepared = true
	case Saved:
		s = s.withTrees(e.Trees)
		s.byHand, s.rewound, s.rewritten = false, false, false
		if e.Finished {
			s.written, s.Setback = true, nil
		}
	case Altered:
		s = s.withTrees(e.Trees)
		s.checked, s.rewritten = false, e.ByHook
	case Rewinding:
		s.Rewinding = &e
	case Rewound:
		if s.Rewinding, s.RewoundAt = nil, r.Position; e.Trees != nil {
			s = s.withTrees(e.Trees)
			s.checked, s.queued, s.rewound = false, false, true
		}
	case Reopened:
		s.written, s.checked, s.queued = false, false, false
	case Checked:
		s.checked, s.Conflicts = true, nil
	case ReviewPassed:
		s.reviewed = true
	case Approved:
		s.approved = true
	case SetBack:
		if e.Counted {
			s.Failures++
		}
		if e.Cause != NoVerdict {
			s.written, s.checked, s.queued = false, false, false
			s.Setback = s.Setback.replacedBy(Setback{e, r.Position})
		}
	case WasStopped:
		s.Stopped, s.queued = &e.Standing, false
	case Retried:
		s.Stopped, s.Skip, s.Failures = nil, nil, 0
	case BudgetRaised:
		s.Limit = e.Limit
	case Rebased:
		s.Base, s.Trees, s.Conflicts = e.Base, e.Trees, e.Conflicts
		s.merging, s.checked, s.queued, s.rebased = true, false, !e.Early, !e.Early
	case Restored:
		s.merging = false
	case LandingStarted:
		s.Commits = e.Commits
	case LandingAbandoned:
		s.Commits = nil
	case Landed:
		s.landed = true
	case Finished:
		s.finished = true
	case WorkspaceRemoved:
		s.removed = true
	default:
		s = s.afterSources(r)
	}
	return s
}

// withTrees takes the workspace's files as the change. What was judged lapses if they differ.
func (s State) withTrees(trees workspace.Trees) State {
	if !maps.Equal(s.Trees, trees) {
		s.Trees, s.reviewed, s.approved, s.rebased = trees, false, false, false
	}
	return s
}

// Mode returns what the next turn is for.
func (s State) Mode() conversation.Mode {
	if s.Setback != nil {
		return conversation.Fix
	}
	return conversation.Implement
}

// HoldsFiles reports whether the workspace, unless it is lost, has the task's change in it.
func (s State) HoldsFiles() bool { return s.prepared && !s.merging }

// IsApproved reports whether a person has accepted the change as it is.
func (s State) IsApproved() bool { return s.approved }

// ByHand reports whether a person took the change as it is.
func (s State) ByHand() bool { return s.byHand }

// Exists reports whether the task was created.
func (s State) Exists() bool { return s.ID != "" }

// ErrNotFound refuses an unknown task.
func ErrNotFound(id string) error {
	if domain.TaskOf(id) == id && id != "" {
		return domain.NotFound("task-not-found", "there is no task %q; `turnlog status %s` lists that run's tasks", id, domain.ScopeOf(id))
	}
	return domain.NotFound("task-not-found", "there is no task %q; name it by its run and its id in the plan, such as r12.3", id)
}
