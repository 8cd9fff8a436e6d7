package client

import (
	"context"
	"time"
)

// TaskFile is one of a task's files, as it was last saved.
type TaskFile struct {
	Path      string `json:"path"`
	Text      string `json:"text" doc:"Empty for a binary file."`
	Binary    bool   `json:"binary"`
	Truncated bool   `json:"truncated" doc:"Only its first MiB is given."`
}

// CheckoutTask asks for a task's files.
type CheckoutTask struct {
	Dir  string `json:"dir" doc:"The absolute path of a folder to make, on the server's machine."`
	AsOf string `json:"asOf,omitempty" doc:"A position in the log, or an RFC 3339 time. Default: now."`
}

// Checkout is the snapshot that was put into a folder: the last at or before the moment asked for.
type Checkout struct {
	TaskID   string    `json:"taskId"`
	Dir      string    `json:"dir"`
	Position int64     `json:"position" doc:"Of the event that recorded the snapshot."`
	Type     string    `json:"type" doc:"Of that event."`
	Time     time.Time `json:"time"`
	Running  string    `json:"running,omitempty" doc:"A turn that was at work at that moment. The files are from before it."`
}

// Checkout puts a task's files into a new folder.
func (c *Client) Checkout(ctx context.Context, id string, checkout CheckoutTask) (Checkout, error) {
	return post[Checkout](ctx, c, taskPath(id)+"/checkout", checkout)
}
