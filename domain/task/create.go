package task

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/run"
)

// Created pins a task. Its body is the task's own text from the plan.
type Created struct {
	ID       string       `json:"id"`
	Project  string       `json:"project"`
	Title    string       `json:"title"`
	Order    int          `json:"order"` // Its place in the plan, from 1.
	Wave     int          `json:"wave"`
	Deps     []string     `json:"deps,omitempty"` // Keys.
	Files    []string     `json:"files,omitempty"`
	Gates    []string     `json:"gates,omitempty"` // All that it must pass: the run's, then its own.
	Message  string       `json:"message,omitempty"`
	Retries  int          `json:"retries"`
	Budget   agent.Budget `json:"budget,omitzero"`
	Reviewed bool         `json:"reviewed,omitempty"`
	Approval bool         `json:"approval,omitempty"`
	TestOf   int          `json:"testOf,omitempty"` // The skill whose test run it is. Such a task is hidden, and never lands.
	// Of the items of a checklist's phase, the first does the work: it has the others' keys, and they have its.
	Phase  string   `json:"phase,omitempty"`
	Items  []string `json:"items,omitempty"`
	Lead   string   `json:"lead,omitempty"`
	Sync   string   `json:"sync,omitempty"`   // The commit that a sync task merges.
	Revert *Revert  `json:"revert,omitempty"` // What an undo's task takes back.
	Text   string   `json:"-"`
}

func (Created) Type() (string, int) { return "task.created", 1 }
func (e Created) Body() string      { return e.Text }

// IsTest reports whether a task is a skill's test run.
func (e Created) IsTest() bool { return e.TestOf != 0 }

// ID returns the id of a run's task. It is also the id of its author's conversation and its workspace.
func ID(run, key string) string { return run + "." + key }

// ReviewID returns the id of the conversation with a task's reviewer.
func ReviewID(task string) string { return task + "+review" }

// Create adds a task.
type Create Created

func (c Create) Decide(s State) ([]domain.Event, error) {
	if s.Exists() {
		return nil, domain.Conflict("task-exists", "there is already a task %s", c.ID)
	}
	return domain.Events(Created(c))
}

// Planned reports whether the task comes from the plan. Any other begins with a merge, not with a turn.
func (c Created) Planned() bool { return c.Sync == "" && c.Revert == nil }

// Node returns the task's place in its run's graph.
func (c Created) Node() run.Node {
	inRun := func(key string) string { return ID(domain.ScopeOf(c.ID), key) }
	node := run.Node{Task: c.ID, Wave: c.Wave}
	for _, dep := range c.Deps {
		node.Deps = append(node.Deps, inRun(dep))
	}
	if c.Lead != "" {
		node.Lead = inRun(c.Lead)
	} else {
		node.Files = c.Files
	}
	return node
}
