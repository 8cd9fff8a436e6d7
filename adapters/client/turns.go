package client

import (
	"context"
	"net/url"
)

// Undo is a request to take back a turn, a task, or an earlier undo.
type Undo struct {
	DryRun bool `json:"dryRun,omitempty" doc:"Say what would change, and change nothing."`
}

// UndoResult is what an undo did, or would do.
type UndoResult struct {
	ID         string        `json:"id" doc:"Undoing this id is redo."`
	Target     string        `json:"target"`
	Restored   []string      `json:"restored"`
	Removed    []string      `json:"removed"`
	Skipped    []SkippedFile `json:"skipped"`
	Uncovered  []string      `json:"uncovered,omitempty" doc:"The workspace's plain folders, which no undo touches."`
	Dependants []string      `json:"dependants" doc:"The landed tasks that were built on the work."`
	Task       string        `json:"task,omitempty" doc:"For landed work: the task that gates and lands the reverting commit."`
	DryRun     bool          `json:"dryRun,omitempty"`
	Repeat     bool          `json:"repeat,omitempty" doc:"It was undone already, by this id, and nothing has changed."`
}

// SkippedFile is a file that an undo leaves as it is.
type SkippedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func turnPath(id string) string { return "/turns/" + url.PathEscape(id) }

// Undo takes back a turn, a task, or an earlier undo. For landed work it returns before the
// reverting commit has landed.
func (c *Client) Undo(ctx context.Context, id string, undo Undo) (UndoResult, error) {
	return post[UndoResult](ctx, c, turnPath(id)+"/undo", undo)
}
