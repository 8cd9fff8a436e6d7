package client

import (
	"context"
	"time"
)

// Steer is an instruction that a person gave a task.
type Steer struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	By      string    `json:"by"`
	Time    time.Time `json:"time"`
	State   string    `json:"state" enum:"queued,delivered,undelivered"`
	Attempt int       `json:"attempt,omitempty" doc:"The turn that got it."`
}

// SteerTask is a request to steer a task.
type SteerTask struct {
	Text    string `json:"text,omitempty"`
	Restart bool   `json:"restart,omitempty" doc:"Cut a WORKING task's turn short, or retry a QUARANTINED or ERROR one."`
}

// SteerResult is the answer to SteerTask.
type SteerResult struct {
	OK          bool    `json:"ok"`
	ID          *string `json:"id"`
	Queued      bool    `json:"queued"`
	Restart     bool    `json:"restart"`
	Redacted    bool    `json:"redacted,omitempty" doc:"Part of the text looks like a secret, and the agent gets it masked."`
	Undelivered bool    `json:"undelivered,omitempty" doc:"The task has landed, so no turn will get it."`
}

// Steer queues an instruction for a task's next turn, restarts the task, or both.
func (c *Client) Steer(ctx context.Context, id string, steer SteerTask) (SteerResult, error) {
	return post[SteerResult](ctx, c, taskPath(id)+"/steer", steer)
}
