package client

import "context"

// ReplanRun is a request to apply a changed plan to a run's tasks that have not landed.
type ReplanRun struct {
	Plan     string `json:"plan,omitempty" doc:"The plan's file, absolute or from the repository. With planText, only its name."`
	PlanText string `json:"planText,omitempty"`
	DryRun   bool   `json:"dryRun,omitempty"`
}

// PlanDifference is how a plan differs from the one that a run had pinned.
type PlanDifference struct {
	Shared   bool         `json:"shared" doc:"The sections that every prompt carries have changed."`
	Changes  []TaskChange `json:"changes"`
	Warnings []string     `json:"warnings"`
}

// TaskChange is what a changed plan does to one task.
type TaskChange struct {
	Key    string   `json:"key"`
	Title  string   `json:"title"`
	Effect string   `json:"effect" enum:"added,changed,removed,ignored" doc:"A change to a landed or skipped task is ignored."`
	Parts  []string `json:"parts" doc:"What differs, such as text or dependencies."`
}

// ReplanRun applies a changed plan. A run that is paused, killed or failed stays so until it is resumed.
func (c *Client) ReplanRun(ctx context.Context, id string, replan ReplanRun) (PlanDifference, error) {
	return post[PlanDifference](ctx, c, runPath(id)+"/replan", replan)
}
