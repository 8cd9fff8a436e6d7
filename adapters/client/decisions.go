package client

import (
	"context"
	"net/url"
	"time"
)

// Decision is something that waits, or waited, for a person.
type Decision struct {
	ID         string            `json:"id"`
	State      string            `json:"state" enum:"open,answered,withdrawn"`
	Kind       string            `json:"kind" enum:"question,permission,approval,budget,human-task"`
	Run        string            `json:"run" doc:"Its scope: a run or, if it has none, a composition, a workflow run or a session."`
	Task       string            `json:"task,omitempty"`
	Turn       string            `json:"turn,omitempty"`
	Type       string            `json:"type" doc:"The form of its answer: text, single_select, multi_select or confirm."`
	Prompt     string            `json:"prompt"`
	Options    []Option          `json:"options"`
	Trees      map[string]string `json:"trees,omitempty" doc:"For an approval: the git tree that it is about, by project."`
	Time       time.Time         `json:"time"`
	Answer     *Answer           `json:"answer"`
	AnsweredBy string            `json:"answeredBy,omitempty"`
}

// Option is one possible answer to a choice.
type Option struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Answer is a value, a value with a comment, or feedback in place of a value.
type Answer struct {
	Value    any    `json:"value,omitempty" doc:"Text, an option's id, a list of ids, or true or false."`
	Comment  string `json:"comment,omitempty"`
	Feedback string `json:"feedback,omitempty"`
}

// Decisions returns the open decisions of one run or, if run is empty, of all, the oldest first.
func (c *Client) Decisions(ctx context.Context, run string) ([]Decision, error) {
	return all[Decision](ctx, c, "/decisions?run="+url.QueryEscape(run))
}

// Answer settles a decision. Only its first answer counts.
func (c *Client) Answer(ctx context.Context, id string, answer Answer) (Decision, error) {
	return post[Decision](ctx, c, "/decisions/"+url.PathEscape(id)+"/answer", answer)
}
