package client

import (
	"context"
	"net/url"
	"time"
)

// The states of a run.
const (
	RunRunning = "RUNNING"
	RunPaused  = "PAUSED"
	RunDone    = "DONE"
	RunError   = "ERROR"
	RunKilled  = "KILLED"
)

// RunSummary is a run without its tasks.
type RunSummary struct {
	ID               string     `json:"id"`
	State            string     `json:"state" enum:"RUNNING,PAUSED,DONE,ERROR,KILLED"`
	Title            string     `json:"title"`
	Plan             string     `json:"plan" doc:"Its file. Empty for a pasted plan or a single task."`
	Project          string     `json:"project"`
	Repo             string     `json:"repo"`
	Branch           string     `json:"branch" doc:"Where its tasks land."`
	Base             string     `json:"base" doc:"The commit that the branch started from, or was last synced with."`
	Into             string     `json:"into" doc:"The branch that it merges into."`
	Agent            Binding    `json:"agent"`
	Reviewer         *Binding   `json:"reviewer"`
	Parallel         int        `json:"parallel"`
	Total            int        `json:"total" doc:"How many tasks it has."`
	Landed           int        `json:"landed"`
	Unverified       int        `json:"unverified" doc:"How many of them landed without any gate."`
	Skipped          []string   `json:"skipped" doc:"The keys of tasks that the plan had ticked."`
	Warnings         []string   `json:"warnings"`
	LostHosts        []string   `json:"lostHosts,omitempty" doc:"The hosts of its pool that have been out of reach."`
	Usage            *Usage     `json:"usage"`
	LastEvent        *LastEvent `json:"lastEvent"`
	PendingDecisions int        `json:"pendingDecisions"`
	RateLimit        *RateLimit `json:"rateLimit"`
	Merge            *Merge     `json:"merge" doc:"The latest try at merging its branch."`
	Baseline         *Baseline  `json:"baseline" doc:"Null once the set-up and gates have passed on the base, or if they are not tried there."`
	PullRequest      string     `json:"pullRequest,omitempty"`
	TestOf           int        `json:"testOf,omitempty" doc:"The skill of which it is a test run. No list shows such a run, and nothing of it lands."`
	StartedAt        time.Time  `json:"startedAt"`
	EndedAt          *time.Time `json:"endedAt"`
	Position         int64      `json:"position" doc:"Of its last event."`
}

// Ended reports whether nothing more will happen in the run without a person.
func (r RunSummary) Ended() bool { return r.State != RunRunning && r.State != RunPaused }

// Run is a run with its tasks, in the plan's order.
type Run struct {
	RunSummary
	Tasks []Task `json:"tasks"`
}

// Binding is an agent as a run uses it.
type Binding struct {
	Name        string   `json:"name"`
	Command     []string `json:"command"`
	Protocol    string   `json:"protocol"`
	Model       string   `json:"model"`
	Permissions string   `json:"permissions"`
}

// Usage is what agents have spent.
type Usage struct {
	TotalTokens  int64    `json:"totalTokens"`
	InputTokens  int64    `json:"inputTokens" doc:"Without the cached ones."`
	OutputTokens int64    `json:"outputTokens"`
	CachedTokens int64    `json:"cachedTokens"`
	Cost         *float64 `json:"cost" doc:"In US dollars. Null if no agent reported one."`
}

// LastEvent is the latest thing that happened in a run.
type LastEvent struct {
	Time time.Time `json:"ts"`
	Kind string    `json:"kind"`
	Task *string   `json:"task" doc:"The task's key."`
	Text string    `json:"text"`
}

// RateLimit is a provider's limit that holds a run.
type RateLimit struct {
	Provider string    `json:"provider"`
	Until    time.Time `json:"until"`
}

// Merge is how merging a run's branch went: it has a commit or a refusal.
type Merge struct {
	Into    string `json:"into"`
	Commit  string `json:"commit,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

// Baseline is how the set-up and the gates fare before any task. It holds the agents back.
type Baseline struct {
	State   string `json:"state" enum:"untried,trying,red"`
	Failure string `json:"failure,omitempty"`
}

// RunOptions say where and how tasks run. What is left out comes from turnlog.toml, or has a default.
type RunOptions struct {
	Repo          string   `json:"repo,omitempty" doc:"The absolute path of any folder in the repository."`
	Project       string   `json:"project,omitempty" doc:"A project's id, in place of repo."`
	Base          string   `json:"base,omitempty" doc:"The branch or commit to start from. Default: HEAD."`
	Branch        string   `json:"branch,omitempty" doc:"The new branch that tasks land on."`
	Agent         string   `json:"agent,omitempty"`
	Model         string   `json:"model,omitempty"`
	Permissions   string   `json:"permissions,omitempty" doc:"unattended, edits, ask, or one of the agent's own modes."`
	Reviewer      string   `json:"reviewer,omitempty" doc:"An agent that must pass each change."`
	Gates         []string `json:"gates,omitempty"`
	Skills        []string `json:"skills,omitempty" doc:"Each as NAME or NAME@VERSION."`
	Executor      string   `json:"executor,omitempty" doc:"Where agents and gates run."`
	Parallel      *int     `json:"parallel,omitempty"`
	Retries       *int     `json:"retries,omitempty"`
	GateTimeout   string   `json:"gateTimeout,omitempty" doc:"Such as 90s or 30m."`
	IdleTimeout   string   `json:"idleTimeout,omitempty" doc:"How long a turn may show no sign of life."`
	MaxTokens     *int64   `json:"maxTokens,omitempty"`
	MaxCost       *float64 `json:"maxCost,omitempty"`
	TaskMaxTokens *int64   `json:"taskMaxTokens,omitempty"`
	TaskMaxCost   *float64 `json:"taskMaxCost,omitempty"`
	Approve       bool     `json:"approve,omitempty" doc:"A person approves each task before it lands."`
	AllowRedBase  bool     `json:"allowRedBase,omitempty" doc:"Start agents without trying the set-up and gates on the base."`
	Merge         bool     `json:"merge,omitempty" doc:"Merge the branch once every task has landed."`
	Into          string   `json:"into,omitempty" doc:"The branch to merge into. Default: the one checked out."`
	Environment
}

// Environment carries a shell's environment to the server, which keeps it out of the log.
type Environment struct {
	Env []string `json:"env,omitempty" doc:"NAME=value pairs for agents, gates and git."`
}

// StartRun is a request to run a plan.
type StartRun struct {
	Plan     string `json:"plan,omitempty" doc:"The plan's file, absolute or from the repository. With planText, only its name."`
	PlanText string `json:"planText,omitempty"`
	All      bool   `json:"all,omitempty" doc:"Run ticked tasks too."`
	RunOptions
}

// ResumeRun is a request to go on with a run.
type ResumeRun struct {
	AllowRedBase bool `json:"allowRedBase,omitempty" doc:"Start agents although the set-up or a gate fails on the base."`
	Environment
}

// MergeRun is a request to merge a run's branch.
type MergeRun struct {
	Into    string `json:"into,omitempty"`
	Partial bool   `json:"partial,omitempty" doc:"Merge although not every task has landed."`
	Environment
}

func runPath(id string) string { return "/runs/" + url.PathEscape(id) }

// StartRun starts a run, and returns at once.
func (c *Client) StartRun(ctx context.Context, start StartRun) (Run, error) {
	return post[Run](ctx, c, "/runs", start)
}

// Run returns a run.
func (c *Client) Run(ctx context.Context, id string) (Run, error) {
	return get[Run](ctx, c, runPath(id))
}

// Runs returns every run, the newest first.
func (c *Client) Runs(ctx context.Context) ([]RunSummary, error) {
	return all[RunSummary](ctx, c, "/runs")
}

// PauseRun lets running turns finish and starts no more.
func (c *Client) PauseRun(ctx context.Context, id string) (Run, error) {
	return post[Run](ctx, c, runPath(id)+"/pause", nil)
}

// KillRun stops a run, and returns once its processes are gone.
func (c *Client) KillRun(ctx context.Context, id string) (Run, error) {
	return post[Run](ctx, c, runPath(id)+"/kill", nil)
}

// ResumeRun ends a pause, or restarts a run that has ended. An environment replaces the run's.
func (c *Client) ResumeRun(ctx context.Context, id string, resume ResumeRun) (Run, error) {
	return post[Run](ctx, c, runPath(id)+"/resume", resume)
}

// RestartRun sets a run going again, and retries its failed tasks. An environment replaces the run's.
func (c *Client) RestartRun(ctx context.Context, id string, resume ResumeRun) (Run, error) {
	return post[Run](ctx, c, runPath(id)+"/restart", resume)
}

// MergeRun merges a run's branch if that is safe.
func (c *Client) MergeRun(ctx context.Context, id string, merge MergeRun) (Run, error) {
	return post[Run](ctx, c, runPath(id)+"/merge", merge)
}
