package client

import (
	"context"
	"time"
)

// PurgeText asks to erase a text from the log's bodies and the agents' logs.
type PurgeText struct {
	Text   string `json:"text"`
	DryRun bool   `json:"dryRun,omitempty" doc:"Only say where it is."`
}

// Purge is where a text was found.
type Purge struct {
	DryRun    bool     `json:"dryRun"`
	Bodies    []int64  `json:"bodies" doc:"The positions of the bodies that were erased."`
	AgentLogs []string `json:"agentLogs" doc:"The files that it was erased from."`
	Running   []string `json:"running" doc:"Turns that have printed it, and still run. Purge again when they have ended."`
	InData    []int64  `json:"inData" doc:"The positions of events whose data holds it, where it cannot be erased."`
}

// Purge erases a text for good.
func (c *Client) Purge(ctx context.Context, purge PurgeText) (Purge, error) {
	return post[Purge](ctx, c, "/purge", purge)
}

// CollectGarbage asks to free what the landed tasks of old runs have left.
type CollectGarbage struct {
	EndedBefore time.Time `json:"endedBefore" doc:"Only the runs that had ended by then."`
	DryRun      bool      `json:"dryRun,omitempty" doc:"Only say what would be freed."`
}

// Garbage is what was freed.
type Garbage struct {
	DryRun bool          `json:"dryRun"`
	Bytes  int64         `json:"bytes" doc:"Without the snapshots, whose objects git frees in its own time."`
	Runs   []RunGarbage  `json:"runs"`
	Kept   []KeptGarbage `json:"kept"`
}

// RunGarbage is what was freed of one run, or of one session of the compound pipeline.
type RunGarbage struct {
	Run       string `json:"run"`
	Worktrees int    `json:"worktrees"`
	Snapshots int    `json:"snapshots"`
	AgentLogs int    `json:"agentLogs"`
	Bodies    int    `json:"bodies"`
	Bytes     int64  `json:"bytes"`
}

// KeptGarbage is something of an old run that stays.
type KeptGarbage struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

// CollectGarbage frees it for good.
func (c *Client) CollectGarbage(ctx context.Context, collect CollectGarbage) (Garbage, error) {
	return post[Garbage](ctx, c, "/gc", collect)
}
