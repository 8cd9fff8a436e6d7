package task

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Visited records that a person has opened a shell in the task's workspace.
type Visited struct{}

// Accepted records that a person takes the files as they are for the task's change. It needs no
// review and no approval, but must still pass the gates.
type Accepted struct {
	Trees workspace.Trees `json:"trees"`
}

// Skipped records that the task will not be done, and that its dependants go on without it.
type Skipped struct {
	Removed bool `json:"removed,omitempty"` // A changed plan no longer asks for it.
}

func (Visited) Type() (string, int)  { return "task.visited", 1 }
func (Accepted) Type() (string, int) { return "task.accepted", 1 }
func (Skipped) Type() (string, int)  { return "task.skipped", 1 }

// ErrNoWorkspace refuses work by hand on a task that has no files.
func ErrNoWorkspace(id string) error {
	return domain.Conflict("no-workspace", "task %s has no worktree: it has not been set up, or has landed", id)
}

// ErrLostWorkspace refuses a visit to a worktree that was deleted from outside.
func ErrLostWorkspace(id string) error {
	return domain.Conflict("no-workspace", "the worktree of %[1]s is gone, but its files were saved: "+
		"`turnlog task accept %[1]s` or `turnlog steer %[1]s --restart` makes it again", id)
}

// Visit lets a person into the workspace.
type Visit struct{}

func (Visit) Decide(State) ([]domain.Event, error) { return domain.Events(Visited{}) }

// CheckAtRest refuses to take a task out of the engine's hands while it holds a slot, or is settled.
func (s Situation) CheckAtRest() error {
	switch standing := s.Run.Standing(s.Task.ID); {
	case standing.Settled():
		return domain.Conflict("task-settled", "task %s is already %s", s.Task.ID, standing.State)
	case standing.Active() || s.turning() || s.Task.Commits != nil:
		return ErrBusy(s.Task.ID)
	}
	return nil
}

// ErrBusy refuses what cannot be done to a task at work.
func ErrBusy(id string) error {
	return domain.Conflict("task-busy", "task %s is at work; wait for it, or stop it with `turnlog kill %s`", id, domain.ScopeOf(id))
}

// Accept takes a person's edits.
type Accept struct {
	Found workspace.Snapshot
}

func (c Accept) Decide(s State) ([]domain.Event, error) {
	switch unsaved := c.Found.Unsaved(); {
	case !s.HoldsFiles() || c.Found.Trees == nil:
		return nil, ErrNoWorkspace(s.ID)
	case len(unsaved) > 0:
		return nil, domain.Conflict("unsaved-files", "%s", explainUnsaved(unsaved))
	}
	return domain.Events(Accepted{c.Found.Trees})
}

// Skip gives a task up. Its workspace is kept.
type Skip Skipped

func (c Skip) Decide(s State) ([]domain.Event, error) {
	if s.Lead != "" && !c.Removed {
		return nil, domain.Conflict("task-in-phase", "task %s is done together with its phase: skip all of that as %s, "+
			"or tick this item and use `turnlog resume --plan`", s.ID, s.Node().Lead)
	}
	return domain.Events(Skipped(c))
}
