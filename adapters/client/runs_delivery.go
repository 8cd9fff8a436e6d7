package client

import "context"

// SyncRun is a request to merge a moved base into a run's branch.
type SyncRun struct {
	From string `json:"from,omitempty" doc:"Default: the branch that the run started from."`
	Environment
}

// SyncResult is the answer to SyncRun.
type SyncResult struct {
	Task *string `json:"task" doc:"The task that merges and gates the new commits. Null if there are none."`
}

// Report is what a run came to, fit for a pull request.
type Report struct {
	Run      string `json:"run"`
	Markdown string `json:"markdown"`
}

// ProposeRun is a request to push a run's branch and open a pull request.
type ProposeRun struct {
	Into  string `json:"into,omitempty" doc:"Default: the branch that the run started from."`
	Draft bool   `json:"draft,omitempty" doc:"That of an unfinished run is a draft in any case."`
	Environment
}

// SyncRun starts to merge a moved base, and returns at once.
func (c *Client) SyncRun(ctx context.Context, id string, sync SyncRun) (SyncResult, error) {
	return post[SyncResult](ctx, c, runPath(id)+"/sync", sync)
}

// Report returns a run's report.
func (c *Client) Report(ctx context.Context, id string) (Report, error) {
	return get[Report](ctx, c, runPath(id)+"/report")
}

// ProposeRun opens a pull request through gh, and returns the run with its address.
func (c *Client) ProposeRun(ctx context.Context, id string, propose ProposeRun) (Run, error) {
	return post[Run](ctx, c, runPath(id)+"/pr", propose)
}
