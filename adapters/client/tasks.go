package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// The states of a task.
const (
	TaskPending     = "PENDING"
	TaskBlocked     = "BLOCKED"
	TaskWorking     = "WORKING"
	TaskWritten     = "WRITTEN"
	TaskReviewed    = "REVIEWED"
	TaskCommitted   = "COMMITTED"
	TaskFinished    = "FINISHED" // Only that of a skill's test run, of which nothing lands.
	TaskError       = "ERROR"
	TaskQuarantined = "QUARANTINED"
	TaskSkipped     = "SKIPPED"
)

// Task is one task of a run.
type Task struct {
	ID          string     `json:"id"`
	Key         string     `json:"key" doc:"Its id in the plan."`
	Run         string     `json:"run"`
	Project     string     `json:"project"`
	Title       string     `json:"title"`
	State       string     `json:"state" enum:"PENDING,BLOCKED,WORKING,WRITTEN,REVIEWED,COMMITTED,FINISHED,ERROR,QUARANTINED,SKIPPED"`
	Reason      string     `json:"reason,omitempty" doc:"Why it waits, or the class of its failure."`
	Failure     string     `json:"failure,omitempty" doc:"What went wrong, in words."`
	Wave        int        `json:"wave"`
	Deps        []string   `json:"deps" doc:"The keys of the tasks that it waits for."`
	Files       []string   `json:"files"`
	Gates       []string   `json:"gates"`
	Agent       string     `json:"agent"`
	Model       string     `json:"model"`
	Mode        string     `json:"mode,omitempty" doc:"Of its latest turn."`
	Attempt     int        `json:"attempt" doc:"How many turns its agent has been given."`
	Usage       *Usage     `json:"usage"`
	AgentLog    *string    `json:"agentLog" doc:"The file with the latest turn's raw output."`
	ToolCalls   *int       `json:"toolCalls"`
	IdleSeconds *int       `json:"idleSeconds" doc:"Since its agent was last heard."`
	Host        string     `json:"host,omitempty" doc:"The executor that it is placed on, in a pool or under a capacity."`
	Worktree    string     `json:"worktree,omitempty"`
	Commit      string     `json:"commit,omitempty"`
	Landings    []Landing  `json:"landings,omitempty" doc:"Its commits in attached repositories."`
	Empty       bool       `json:"empty,omitempty" doc:"Its commit changes no file."`
	Unverified  bool       `json:"unverified" doc:"It landed without any gate."`
	UndoneBy    string     `json:"undoneBy,omitempty" doc:"The undo that has taken its landed work back."`
	Warnings    []string   `json:"warnings,omitempty"`
	Undelivered int        `json:"undeliveredSteers,omitempty" doc:"How many steers came after it had landed."`
	StartedAt   *time.Time `json:"startedAt"`
	EndedAt     *time.Time `json:"endedAt"`
	Grouping
}

// Active reports whether an agent, a gate or git is at work on the task.
func (t Task) Active() bool {
	return t.State == TaskWorking || t.State == TaskWritten || t.State == TaskReviewed
}

// TaskDetail is a task with the texts that a list leaves out.
type TaskDetail struct {
	Task
	Turns       []Turn       `json:"turns"`
	GateResults []GateResult `json:"gateResults" doc:"Of its latest check."`
	Review      *Review      `json:"review"`
	Steers      []Steer      `json:"steers"`
	Documents   []string     `json:"documents" doc:"The names of what its agents wrote or attached for people."`
	TestOf      int          `json:"testOf,omitempty" doc:"The skill of which it is a test run. Such a task cannot be retried, skipped, accepted or undone."`
}

// Turn is one turn of a task's agent.
type Turn struct {
	ID        string     `json:"id"`
	Attempt   int        `json:"attempt"`
	Mode      string     `json:"mode"`
	Outcome   string     `json:"outcome" doc:"Empty while it runs."`
	PromptAt  int64      `json:"promptAt" doc:"The position of the event whose body is its prompt."`
	StartedAt time.Time  `json:"startedAt"`
	EndedAt   *time.Time `json:"endedAt"`
	UndoneBy  string     `json:"undoneBy,omitempty" doc:"The undo that has taken it back."`
}

// TaskWorktree is a person's way into a task's workspace.
type TaskWorktree struct {
	Worktree string `json:"worktree"`
}

// GateResult is one run of a gate.
type GateResult struct {
	Command  string `json:"command"`
	ExitCode *int   `json:"exitCode" doc:"Null until it has ended."`
	TimedOut bool   `json:"timedOut"`
	Output   string `json:"output"`
}

// Review is a reviewer's latest verdict.
type Review struct {
	Verdict  string `json:"verdict" enum:"pass,fail"`
	Findings string `json:"findings"`
}

// AddTask is a request to run one task without a plan.
type AddTask struct {
	Title string `json:"title,omitempty" doc:"Default: the first line of the text."`
	Text  string `json:"text,omitempty"`
	RunOptions
}

// Activity is a page of a task's tool calls.
type Activity struct {
	TaskID    string          `json:"taskId"`
	Entries   []ActivityEntry `json:"entries"`
	NextSince int             `json:"nextSince"`
	Total     int             `json:"total"`
}

// ActivityEntry is one tool call.
type ActivityEntry struct {
	Seq   int       `json:"seq"`
	Time  time.Time `json:"ts"`
	Turn  string    `json:"turn"`
	Label string    `json:"label"`
}

// Prompt is what a task's agent was told in its latest turn.
type Prompt struct {
	TaskID  string `json:"taskId"`
	Attempt int    `json:"attempt"`
	Prompt  string `json:"prompt"`
}

// Transcript is the end of what a task's agent printed in its latest finished turn, and its last message.
type Transcript struct {
	TaskID  string  `json:"taskId"`
	Attempt int     `json:"attempt"`
	Stdout  *string `json:"stdout"`
	Stderr  *string `json:"stderr"`
	Reply   *string `json:"reply"`
}

func taskPath(id string) string { return "/tasks/" + url.PathEscape(id) }

// Board returns the tasks of every run, the newest first.
func (c *Client) Board(ctx context.Context) ([]Task, error) { return all[Task](ctx, c, "/board") }

// AddTask starts one task, in a run of its own.
func (c *Client) AddTask(ctx context.Context, add AddTask) (TaskDetail, error) {
	return post[TaskDetail](ctx, c, "/tasks", add)
}

// Task returns a task.
func (c *Client) Task(ctx context.Context, id string) (TaskDetail, error) {
	return get[TaskDetail](ctx, c, taskPath(id))
}

// Activity returns a page of a task's tool calls after the one numbered since.
func (c *Client) Activity(ctx context.Context, id string, since int) (Activity, error) {
	return get[Activity](ctx, c, fmt.Sprintf("%s/activity?since=%d", taskPath(id), since))
}

// Prompt returns a task's latest prompt.
func (c *Client) Prompt(ctx context.Context, id string) (Prompt, error) {
	return get[Prompt](ctx, c, taskPath(id)+"/prompt")
}

// Transcript returns the output of a task's latest finished turn.
func (c *Client) Transcript(ctx context.Context, id string) (Transcript, error) {
	return get[Transcript](ctx, c, taskPath(id)+"/transcript")
}

// Document returns the latest version of one of a task's documents.
func (c *Client) Document(ctx context.Context, id, name string) ([]byte, error) {
	response, err := c.send(ctx, http.MethodGet, prefix+taskPath(id)+"/documents/"+url.PathEscape(name), nil)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(response.Body)
	return content, errors.Join(err, response.Body.Close())
}

// VisitTask records that a person is about to work in a task's workspace, and says where it is.
func (c *Client) VisitTask(ctx context.Context, id string) (TaskWorktree, error) {
	return post[TaskWorktree](ctx, c, taskPath(id)+"/shell", nil)
}

// AcceptTask has the files of a task's workspace gated and landed as they are, and returns at once.
func (c *Client) AcceptTask(ctx context.Context, id string) (TaskDetail, error) {
	return post[TaskDetail](ctx, c, taskPath(id)+"/accept", nil)
}

// SkipTask gives a task up, so that its dependants go on.
func (c *Client) SkipTask(ctx context.Context, id string) (TaskDetail, error) {
	return post[TaskDetail](ctx, c, taskPath(id)+"/skip", nil)
}
