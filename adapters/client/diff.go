package client

import (
	"context"
)

// Diff is the change of a run, a task or a turn.
type Diff struct {
	TaskID    string       `json:"taskId,omitempty"`
	Files     []FileChange `json:"files"`
	Patch     string       `json:"patch"`
	Truncated bool         `json:"truncated" doc:"The patch was cut at its size limit. The list of files is whole."`
}

// FileChange is one file of a Diff.
type FileChange struct {
	Repository string `json:"repository"`
	Path       string `json:"path"`
	OldPath    string `json:"oldPath,omitempty"`
	Status     string `json:"status" enum:"added,modified,deleted,renamed"`
	Additions  int    `json:"additions"`
	Deletions  int    `json:"deletions"`
	Binary     bool   `json:"binary"`
}

// RunDiff returns all that a run's branch has gained over its base.
func (c *Client) RunDiff(ctx context.Context, id string) (Diff, error) {
	return get[Diff](ctx, c, runPath(id)+"/diff")
}

// TaskDiff returns a task's change.
func (c *Client) TaskDiff(ctx context.Context, id string) (Diff, error) {
	return get[Diff](ctx, c, taskPath(id)+"/diff")
}

// TurnDiff returns what one turn, or one undo, changed.
func (c *Client) TurnDiff(ctx context.Context, id string) (Diff, error) {
	return get[Diff](ctx, c, turnPath(id)+"/diff")
}
