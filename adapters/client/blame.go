package client

import (
	"context"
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

// Blame tells where a line of a file comes from. The file's path is absolute, and the line is counted
// from 1 in a revision or, if that is empty, in the file as it is.
func (c *Client) Blame(ctx context.Context, file string, line int, revision string) (Blame, error) {
	return get[Blame](ctx, c, "/blame?"+url.Values{"file": {file}, "line": {strconv.Itoa(line)}, "rev": {revision}}.Encode())
}
