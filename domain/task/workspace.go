package task

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/workspace"
)

// WorkspaceStarted records the intent to make the task's workspace.
type WorkspaceStarted struct {
	Base workspace.Commits `json:"base"`
	Root string            `json:"root"`
}

// WorkspaceReady records that an agent can work there.
type WorkspaceReady struct {
	Warnings []string `json:"warnings,omitempty"`
}

// WorkspaceRemoved records that the workspace of a landed task is gone. Its snapshots stay.
type WorkspaceRemoved struct {
	// Kept says that it was left in place after all. The body says why.
	Kept   bool   `json:"kept,omitempty"`
	Reason string `json:"-"`
}

func (WorkspaceStarted) Type() (string, int) { return "workspace.start", 1 }
func (WorkspaceReady) Type() (string, int)   { return "workspace.ready", 1 }
func (WorkspaceRemoved) Type() (string, int) { return "workspace.removed", 1 }
func (e WorkspaceRemoved) Body() string      { return e.Reason }

// StartWorkspace begins a workspace on the branch's head or, if the task has had one, on its old base.
type StartWorkspace struct {
	Head workspace.Commits
	Root string
}

func (c StartWorkspace) Decide(s State) ([]domain.Event, error) {
	if s.Commits != nil {
		return nil, ErrOutOfStep
	}
	if s.Trees != nil {
		c.Head = s.Base
	}
	return domain.Events(WorkspaceStarted{c.Head, c.Root})
}
