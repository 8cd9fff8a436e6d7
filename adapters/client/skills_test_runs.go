package client

import (
	"context"
	"fmt"
	"net/url"
	"time"
)

// StartTestRun is a request to try a skill on one input.
type StartTestRun struct {
	InputID int     `json:"inputId,omitempty" doc:"A saved input, with its checks. It wins over content."`
	Content string  `json:"content,omitempty" doc:"A text that is not saved as an input."`
	Checks  []Check `json:"checks,omitempty" doc:"For content."`
	Version int     `json:"skillVersionId,omitempty" doc:"The version's number. Default: the latest."`
	TestOptions
}

// StartTestRuns is a request to try some versions of a skill on many inputs.
type StartTestRuns struct {
	InputIDs []int `json:"inputIds,omitempty" doc:"Default: every saved input."`
	Versions []int `json:"skillVersionIds,omitempty" doc:"Default: the latest."`
	TestOptions
}

// TestOptions say who does a test run, and what it may spend.
type TestOptions struct {
	Agent       string   `json:"agentId,omitempty" doc:"An agent's name. Default: the default agent or, for a re-run, the pinned one."`
	Model       string   `json:"model,omitempty"`
	Permissions string   `json:"permissions,omitempty"`
	MaxTokens   int64    `json:"maxTokens,omitempty" minimum:"0" doc:"For each test run. At its budget it asks a person, as any task does."`
	MaxCost     float64  `json:"maxCost,omitempty" minimum:"0"`
	Env         []string `json:"env,omitempty" doc:"NAME=value pairs for the agent and the checks. Default: the server's."`
}

// The statuses of a test run.
const (
	TestQueued    = "queued"
	TestRunning   = "running"
	TestSucceeded = "succeeded"
	TestFailed    = "failed"
	TestCancelled = "cancelled"
)

// TestRun is one try of a skill's version on an input.
type TestRun struct {
	ID        string `json:"id" doc:"Such as r12. It is the scope of its events, and the run of its decisions."`
	Number    int    `json:"number" doc:"The 12 of r12."`
	SkillID   int    `json:"skillId"`
	Version   int    `json:"skillVersionId" doc:"The version's number."`
	InputID   *int   `json:"inputId" doc:"Null for an ad-hoc paste."`
	InputName string `json:"inputName" doc:"As it was when the run began. Empty for an ad-hoc paste."`
	RerunOf   string `json:"rerunOf,omitempty"`

	Agent        string  `json:"agentId"`
	AgentConfig  Binding `json:"agentConfigSnapshot"`
	AgentRemoved bool    `json:"agentRemoved" doc:"A re-run then needs another agent."`
	Model        string  `json:"model" doc:"As the agent reported it, or else as it was asked for."`

	TaskID      string `json:"taskId" doc:"Its hidden task, which every route under /tasks takes."`
	TaskExpired bool   `json:"taskExpired" doc:"The task's files and logs were freed. The snapshots and the output stay."`

	Status       string       `json:"status" enum:"queued,running,succeeded,failed,cancelled"`
	Waiting      bool         `json:"waiting" doc:"It has an open decision."`
	Failure      *TestFailure `json:"error"`
	Passed       *bool        `json:"passed" doc:"It succeeded and met every check. Null until it has succeeded or failed."`
	ChecksTotal  int          `json:"checksTotal"`
	ChecksPassed int          `json:"checksPassed"`
	Cost         TestCost     `json:"cost"`

	CreatedBy string     `json:"createdBy"`
	CreatedAt time.Time  `json:"createdAt"`
	UpdatedAt time.Time  `json:"updatedAt"`
	StartedAt *time.Time `json:"startedAt" doc:"When it left the queue."`
	EndedAt   *time.Time `json:"endedAt"`
}

// Ended reports whether the test run is over, which is final.
func (r TestRun) Ended() bool { return r.Status != TestQueued && r.Status != TestRunning }

// HasPassed reports whether it has succeeded and met every check.
func (r TestRun) HasPassed() bool { return r.Passed != nil && *r.Passed }

// TestFailure is how a test run failed.
type TestFailure struct {
	Reason   string `json:"reason" doc:"The class of its task's failure, such as agent, budget or logged-out."`
	Headline string `json:"headline"`
	Message  string `json:"message" doc:"In the words of the agent, or of whatever failed."`
}

// TestCost is what test runs have spent.
type TestCost struct {
	Cents        *float64 `json:"costCents" doc:"Null if the agent reports no cost."`
	InputTokens  int64    `json:"inputTokens"`
	CachedTokens int64    `json:"cachedInputTokens"`
	OutputTokens int64    `json:"outputTokens"`
	TotalTokens  int64    `json:"totalTokens"`
}

// TestResult is a test run with its texts.
type TestResult struct {
	TestRun
	Input             string        `json:"inputSnapshot"`
	OutputDocumentKey *string       `json:"outputDocumentKey" doc:"Null if the agent wrote no such document; the output is then its last message."`
	Output            *string       `json:"outputBody" doc:"As it stands now."`
	OutputIsDraft     bool          `json:"outputIsDraft" doc:"There is an output, and the run has not succeeded."`
	Checks            []CheckResult `json:"checks"`
}

// CheckResult is one check of a test run.
type CheckResult struct {
	Check
	Passed *bool  `json:"passed" doc:"Null unless it was evaluated."`
	Detail string `json:"detail" doc:"Why it failed."`
}

// TestRunDetail adds all else that the agent left. Its timeline is its task's conversation.
type TestRunDetail struct {
	TestResult
	Documents    []string   `json:"documents" doc:"The names of its other documents, under /tasks/{taskId}/documents."`
	Artifacts    []string   `json:"artifacts" doc:"The names of the files that it attached, in the same place."`
	Interactions []Decision `json:"interactions" doc:"Its decisions of every kind and state, the oldest first."`
}

// TestGrid sets a skill's saved inputs against some of its versions.
type TestGrid struct {
	Columns []TestColumn `json:"columns"`
	Rows    []TestRow    `json:"rows"`
}

// TestColumn sums up a version's cells that are not stale.
type TestColumn struct {
	Version int      `json:"skillVersionId"`
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`
	Pending int      `json:"pending"`
	Cost    TestCost `json:"cost"`
}

// TestRow has a cell for each column.
type TestRow struct {
	InputID   int        `json:"inputId"`
	InputName string     `json:"inputName"`
	Cells     []TestCell `json:"cells"`
}

// TestCell holds the latest test run of an input on a version that was not cancelled.
type TestCell struct {
	Run   *TestResult `json:"run"`
	Stale bool        `json:"stale" doc:"The input's text or checks have changed since."`
}

func testRunsPath(skill int) string { return fmt.Sprintf("/skills/%d/test-runs", skill) }

func testRunPath(skill int, id string) string { return testRunsPath(skill) + "/" + url.PathEscape(id) }

// StartTestRun queues a test run.
func (c *Client) StartTestRun(ctx context.Context, skill int, start StartTestRun) (TestRunDetail, error) {
	return post[TestRunDetail](ctx, c, testRunsPath(skill), start)
}

// StartTestRuns queues a test run for each input and version: all of them, or none.
func (c *Client) StartTestRuns(ctx context.Context, skill int, start StartTestRuns) ([]TestRun, error) {
	return post[[]TestRun](ctx, c, testRunsPath(skill)+"/all", start)
}

// TestRuns lists a skill's test runs, the newest first.
func (c *Client) TestRuns(ctx context.Context, skill int) ([]TestRun, error) {
	return all[TestRun](ctx, c, testRunsPath(skill))
}

// TestRun returns a test run.
func (c *Client) TestRun(ctx context.Context, skill int, id string) (TestRunDetail, error) {
	return get[TestRunDetail](ctx, c, testRunPath(skill, id))
}

// CancelTestRun stops a test run, unless it is over.
func (c *Client) CancelTestRun(ctx context.Context, skill int, id string) (TestRunDetail, error) {
	return post[TestRunDetail](ctx, c, testRunPath(skill, id)+"/cancel", nil)
}
