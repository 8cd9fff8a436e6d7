package api

import (
	"context"
	"net/http"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	tests "github.com/turnlog/turnlog/commands/testrun"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/testrun"
	"github.com/turnlog/turnlog/projections/board"
	"github.com/turnlog/turnlog/projections/runsummary"
	"github.com/turnlog/turnlog/projections/testruns"
)

// TestRunPath is embedded by the requests about one test run.
type TestRunPath struct {
	Skill int    `path:"id"`
	Run   string `path:"runId"`
}

type testRunReply = reply[client.TestRunDetail]

func (a *API) testRunHandlers() tests.Handlers {
	return tests.Handlers{Store: a.Store, Runs: a.Runs, Skills: a.library(), Retention: a.Retention}
}

func (r router) routeSkillsTestRuns() {
	route(r, past(get("/skills/{id}/test-runs", "listTestRuns", "List a skill's test runs, the newest first")), r.listTestRuns)
	route(r, create("/skills/{id}/test-runs", "startTestRun", "Try a skill on one input"), r.startTestRun)
	route(r, create("/skills/{id}/test-runs/all", "startTestRuns", "Try versions of a skill on its saved inputs"), r.startTestRuns)
	route(r, past(get("/skills/{id}/test-runs/{runId}", "getTestRun", "Get a test run with its snapshots and output")), func(ctx context.Context, in *TestRunPath) (*testRunReply, error) {
		return r.testRunAfter(ctx, in.Skill, in.Run, nil)
	})
	route(r, post("/skills/{id}/test-runs/{runId}/cancel", "cancelTestRun", "Stop a test run, unless it is over"), func(ctx context.Context, in *TestRunPath) (*testRunReply, error) {
		return r.testRunAfter(ctx, in.Skill, in.Run, r.testRunHandlers().Cancel(ctx, in.Skill, in.Run))
	})
	route(r, create("/skills/{id}/test-runs/{runId}/rerun", "rerunTestRun", "Start a new test run from this one's snapshots"), r.rerun)
	route(r, remove("/skills/{id}/test-runs/{runId}", "deleteTestRun", "Take a test run that is over out of the history"), r.deleteTestRun)
}

func (a *API) listTestRuns(ctx context.Context, in *struct {
	Paging
	Skill   int `path:"id"`
	Input   int `query:"inputId"`
	Version int `query:"skillVersionId"`
},
) (*page[client.TestRun], error) {
	if _, err := a.library().State(ctx, in.Skill); err != nil {
		return nil, err
	}
	matching := testruns.Table.Where(func(t testruns.TestRun) bool {
		return (in.Input == 0 || t.Input == in.Input) && (in.Version == 0 || t.Version == in.Version)
	})
	return list(ctx, a, matching, in.Paging, testruns.Of(in.Skill), a.viewTestRuns)
}

func (a *API) startTestRun(ctx context.Context, in *struct {
	Skill int `path:"id"`
	Body  client.StartTestRun
},
) (*testRunReply, error) {
	start := tests.Start{Skill: in.Skill, Versions: []int{in.Body.Version}, Inputs: []int{in.Body.InputID}, Options: bindTestOptions(in.Body.TestOptions)}
	if in.Body.InputID == 0 {
		start.Pasted = &tests.Paste{Text: in.Body.Content, Checks: each(in.Body.Checks, checkOf)}
	}
	id, err := a.testRunHandlers().Start(ctx, start)
	return a.testRunAfter(ctx, in.Skill, id, a.awaitStarted(ctx, err))
}

func (a *API) startTestRuns(ctx context.Context, in *struct {
	Skill int `path:"id"`
	Body  client.StartTestRuns
},
) (*reply[[]client.TestRun], error) {
	batch, err := a.testRunHandlers().Start(ctx, tests.Start{Skill: in.Skill, Versions: in.Body.Versions, Inputs: in.Body.InputIDs, Options: bindTestOptions(in.Body.TestOptions)})
	if err := a.awaitStarted(ctx, err); err != nil {
		return nil, err
	}
	oldestFirst := testruns.Of(in.Skill)
	oldestFirst.NewestFirst = false
	rows, err := allRows(ctx, a, testruns.Table.Where(func(t testruns.TestRun) bool { return t.Batch == batch }), oldestFirst)
	if err != nil {
		return nil, err
	}
	return answer(a.viewTestRuns(ctx, rows...))
}

func (a *API) rerun(ctx context.Context, in *struct {
	TestRunPath
	Body *client.TestOptions
},
) (*testRunReply, error) {
	var options tests.Options
	if in.Body != nil {
		options = bindTestOptions(*in.Body)
	}
	id, err := a.testRunHandlers().Rerun(ctx, in.Skill, in.Run, options)
	return a.testRunAfter(ctx, in.Skill, id, a.awaitStarted(ctx, err))
}

func (a *API) deleteTestRun(ctx context.Context, in *TestRunPath) (*reply[client.TestRun], error) {
	if err := a.testRunHandlers().Delete(ctx, in.Skill, in.Run); err != nil {
		return nil, err
	}
	row, err := find(ctx, a, testruns.Table, testruns.Key(in.Skill, in.Run), testrun.ErrNotFound(in.Run))
	if err != nil {
		return nil, err
	}
	return answer(only(a.viewTestRuns(ctx, row)))
}

// startedWait has room for the largest batch on a busy machine.
const startedWait = 15 * time.Second

// awaitStarted waits until the models hold all that a start has appended, unless that failed. A query
// would give up sooner, and part of a batch must never be taken for the whole.
func (a *API) awaitStarted(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	head, err := a.Log.Head(ctx)
	ctx, cancel := context.WithTimeout(ctx, startedWait)
	defer cancel()
	for _, model := range []string{testruns.Table.Name, runsummary.Table.Name, board.Table.Name} {
		if err == nil && a.Bus.Await(ctx, model, head) < head {
			err = byStatus(http.StatusServiceUnavailable, "the test runs have started, but the projection "+model+" is behind; see `turnlog projections status`")
		}
	}
	return err
}

// testRunAfter answers with a test run, unless the command before it failed.
func (a *API) testRunAfter(ctx context.Context, skillID int, id string, err error) (*testRunReply, error) {
	if err != nil {
		return nil, err
	}
	row, err := find(ctx, a, testruns.Table, testruns.Key(skillID, id), testrun.ErrNotFound(id))
	if err == nil && row.Deleted {
		err = testrun.ErrNotFound(id)
	}
	if err != nil {
		return nil, err
	}
	return answer(a.viewTestRunDetail(ctx, row))
}

// testRunCounts returns how many test runs each version of a skill has.
func (a *API) testRunCounts(ctx context.Context, skillID int) (map[int]int, error) {
	rows, err := allRows(ctx, a, testruns.Table, testruns.Of(skillID))
	counts := map[int]int{}
	for _, row := range rows {
		counts[row.Version]++
	}
	return counts, err
}

func bindTestOptions(o client.TestOptions) tests.Options {
	return tests.Options{
		Agent: o.Agent, Model: o.Model, Permissions: agent.Permissions(o.Permissions),
		Budget: agent.Budget{Tokens: o.MaxTokens, Cost: o.MaxCost}, Env: o.Env,
	}
}
