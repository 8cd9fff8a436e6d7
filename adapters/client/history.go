package client

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Blame is where a line comes from. What cannot be known is left empty, and Note says why.
type Blame struct {
	File      string  `json:"file" doc:"Its path in the commit that brought the line, from the repository's root."`
	Line      int     `json:"line" doc:"Its number there."`
	Text      string  `json:"text"`
	Commit    *Commit `json:"commit" doc:"Null if the line is not committed."`
	WrittenBy string  `json:"writtenBy" enum:"turn,person,merge,undo,hook,unknown"`
	Note      string  `json:"note,omitempty" doc:"Why it names no turn."`

	Task     string       `json:"task,omitempty"`
	Title    string       `json:"title,omitempty" doc:"Of the task."`
	Turn     string       `json:"turn,omitempty"`
	Mode     string       `json:"mode,omitempty" doc:"Of the turn."`
	Agent    string       `json:"agent,omitempty"`
	Model    string       `json:"model,omitempty"`
	Prompt   string       `json:"prompt,omitempty" doc:"What the agent was told in that turn."`
	PromptAt int64        `json:"promptAt,omitempty" doc:"The position at which the turn began."`
	Steers   []Steer      `json:"steers" doc:"Those that the agent had been given by then."`
	Gates    []GateResult `json:"gates" doc:"Those that the task passed before it landed."`
	Review   *Review      `json:"review"`
	Approver string       `json:"approver,omitempty"`
}

// Commit is a git commit.
type Commit struct {
	ID      string    `json:"id"`
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	Time    time.Time `json:"time"`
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

// PositionAt returns the position in the log that a moment stands for, which is as for AsOf.
func (c *Client) PositionAt(ctx context.Context, moment string) (int64, error) {
	_, header, err := exchange[[]RunSummary](AsOf(ctx, moment), c, http.MethodGet, prefix+"/runs?limit=1", nil)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(cmp.Or(header.Get("Turnlog-Position"), "0"), 10, 64)
}

// Blame tells where a line of a file comes from. The file's path is absolute, and the line is counted
// from 1 in a revision or, if that is empty, in the file as it is.
func (c *Client) Blame(ctx context.Context, file string, line int, revision string) (Blame, error) {
	return get[Blame](ctx, c, "/blame?"+url.Values{"file": {file}, "line": {strconv.Itoa(line)}, "rev": {revision}}.Encode())
}

// Checkout puts a task's files into a new folder.
func (c *Client) Checkout(ctx context.Context, id string, checkout CheckoutTask) (Checkout, error) {
	return post[Checkout](ctx, c, taskPath(id)+"/checkout", checkout)
}
