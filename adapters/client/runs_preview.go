package client

import "context"

// RunPreview is what a run would do.
type RunPreview struct {
	Title          string        `json:"title"`
	Plan           string        `json:"plan"`
	Repo           string        `json:"repo"`
	Base           string        `json:"base" doc:"The commit that it starts from."`
	From           string        `json:"from" doc:"The branch that it syncs with."`
	Branch         string        `json:"branch"`
	Into           string        `json:"into"`
	Agent          Binding       `json:"agent"`
	Reviewer       *Binding      `json:"reviewer"`
	Executor       Executor      `json:"executor"`
	Setup          string        `json:"setup"`
	Gates          []string      `json:"gates" doc:"Those that every task has."`
	TriesBase      bool          `json:"triesBase" doc:"The set-up and those gates must first pass on the base."`
	Parallel       int           `json:"parallel"`
	Budget         Budget        `json:"budget"`
	TaskBudget     Budget        `json:"taskBudget" doc:"That of each task."`
	Tasks          []PlannedTask `json:"tasks"`
	Skipped        []string      `json:"skipped" doc:"The keys of tasks that the plan has ticked."`
	Documents      []string      `json:"documents" doc:"Uncommitted files that agents get, and that never land."`
	Warnings       []string      `json:"warnings"`
	SuggestedGates []string      `json:"suggestedGates" doc:"From the repository and the plan, if no gate is configured."`
	Unfinished     *RunSummary   `json:"unfinished" doc:"The latest run of the same plan, if it has not finished."`
}

// Executor says where a run's agents and gates run.
type Executor struct {
	Name  string `json:"name"`
	Kind  string `json:"kind" enum:"worktree,local,container,ssh,command,pool"`
	Where string `json:"where" doc:"The same, for a person."`
}

// PlannedTask is one task of a Preview.
type PlannedTask struct {
	Key      string   `json:"key"`
	Title    string   `json:"title"`
	Deps     []string `json:"deps"`
	Wave     int      `json:"wave"`
	Files    []string `json:"files"`
	Gates    []string `json:"gates"`
	Approval bool     `json:"approval"`
	Grouping
}

// Grouping says how the items of a checklist's phase are done together: in the conversation of the first.
type Grouping struct {
	Phase string   `json:"phase,omitempty"`
	Items []string `json:"items,omitempty" doc:"The keys of the items that this one leads."`
	Lead  string   `json:"lead,omitempty" doc:"The key of the item that leads this one."`
}

// PreviewRun returns what StartRun would do, and changes nothing.
func (c *Client) PreviewRun(ctx context.Context, start StartRun) (RunPreview, error) {
	return post[RunPreview](ctx, c, "/runs/preview", start)
}

// PreviewTask returns what AddTask would do, and changes nothing.
func (c *Client) PreviewTask(ctx context.Context, add AddTask) (RunPreview, error) {
	return post[RunPreview](ctx, c, "/tasks/preview", add)
}

// Budget limits usage. What is zero has no limit.
type Budget struct {
	Tokens int64   `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty" doc:"In US dollars."`
}
