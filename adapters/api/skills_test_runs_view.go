package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/testrun"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/board"
	"github.com/turnlog/turnlog/projections/inbox"
	"github.com/turnlog/turnlog/projections/runsummary"
	"github.com/turnlog/turnlog/projections/testruns"
)

// testRun is a test run's rows in the three models that know of it.
type testRun struct {
	testruns.TestRun
	run  runsummary.Run
	task board.Task
}

// joinTestRuns never returns a task that is older than its run, so one that has ended shows its whole result.
func (a *API) joinTestRuns(ctx context.Context, rows []testruns.TestRun) ([]testRun, error) {
	var newest domain.Position
	for _, row := range rows {
		newest = max(newest, row.ChecksAt)
	}
	a.await(ctx, runsummary.Table.Name, newest)
	runs, err := runsummary.Table.GetAll(ctx, a.Log.DB(), each(rows, func(t testruns.TestRun) string { return t.ID }))
	if err != nil {
		return nil, err
	}
	for _, summary := range runs {
		newest = max(newest, summary.Position)
	}
	a.await(ctx, board.Table.Name, newest)
	tasks, err := board.Table.GetAll(ctx, a.Log.DB(), each(rows, func(t testruns.TestRun) string { return testrun.TaskID(t.ID) }))
	if err == nil && (len(runs) < len(rows) || len(tasks) < len(rows)) {
		err = byStatus(http.StatusServiceUnavailable, "the projections have not reached this test run; see `turnlog projections status`")
	}
	return each(rows, func(t testruns.TestRun) testRun { return testRun{t, runs[t.ID], tasks[testrun.TaskID(t.ID)]} }), err
}

func (t testRun) status() testrun.Status {
	return testrun.StatusOf(t.run.Status, !t.task.StartedAt.IsZero())
}

// testSources are what test runs' views need beside their rows.
type testSources struct {
	texts  map[domain.Position]string
	agents []client.Agent
}

func (a *API) readTestSources(ctx context.Context, runs []testRun, withTexts bool) (s testSources, err error) {
	var positions []domain.Position
	for _, t := range runs {
		if positions = append(positions, t.task.FailureAt); withTexts {
			positions = append(positions, t.task.TextAt, t.ChecksAt, t.task.Result.At())
			positions = append(positions, each(t.task.Checks, func(c board.Check) domain.Position { return c.At })...)
		}
	}
	if s.texts, err = a.Store.Texts(ctx, positions...); err == nil {
		s.agents, err = a.allAgents(ctx)
	}
	return s, err
}

func (a *API) viewTestRuns(ctx context.Context, rows ...testruns.TestRun) ([]client.TestRun, error) {
	runs, err := a.joinTestRuns(ctx, rows)
	if err != nil {
		return nil, err
	}
	sources, err := a.readTestSources(ctx, runs, false)
	return each(runs, sources.viewRun), err
}

func (s testSources) viewRun(t testRun) client.TestRun {
	number, _ := strconv.Atoi(strings.TrimPrefix(t.ID, "r"))
	view := client.TestRun{
		ID: t.ID, Number: number, SkillID: t.Skill, Version: t.Version, InputID: orNull(t.Input), InputName: t.InputName, RerunOf: t.RerunOf,
		Agent: t.run.Agent.Name, AgentConfig: *viewBinding(&t.run.Agent), Model: t.task.Model,
		AgentRemoved: !slices.ContainsFunc(s.agents, func(defined client.Agent) bool { return defined.Name == t.run.Agent.Name }),
		TaskID:       t.task.ID, TaskExpired: t.run.Collected,
		Status: string(t.status()), Waiting: t.run.PendingDecisions > 0, ChecksTotal: t.CheckCount, Cost: viewTestCost(t.task.Usage),
		CreatedBy: t.By, CreatedAt: t.run.StartedAt, UpdatedAt: t.run.LastEvent.Time, StartedAt: orNull(t.task.StartedAt), EndedAt: orNull(t.run.EndedAt),
	}
	for _, check := range t.task.Checks {
		if check.Passed {
			view.ChecksPassed++
		}
	}
	switch reason := t.task.Standing.Reason; t.status() {
	case testrun.Succeeded:
		view.Passed = new(view.ChecksPassed == view.ChecksTotal)
	case testrun.Failed:
		view.Passed, view.Failure = new(false), &client.TestFailure{Reason: string(reason), Headline: testrun.Headline(reason), Message: s.texts[t.task.FailureAt]}
	}
	return view
}

func viewTestCost(usage *agent.Usage) (cost client.TestCost) {
	if usage == nil {
		return cost
	}
	cost = client.TestCost{InputTokens: usage.InputTokens, CachedTokens: usage.CachedTokens, OutputTokens: usage.OutputTokens, TotalTokens: usage.TotalTokens}
	if usage.Cost != nil {
		cost.Cents = new(*usage.Cost * 100)
	}
	return cost
}

func (s testSources) viewResult(t testRun) client.TestResult {
	view := client.TestResult{TestRun: s.viewRun(t), Input: s.texts[t.task.TextAt], Checks: []client.CheckResult{}}
	if at := t.task.Result.At(); at != 0 {
		view.Output, view.OutputIsDraft = new(s.texts[at]), t.status() != testrun.Succeeded
	}
	if t.task.Result.DocumentAt != 0 {
		view.OutputDocumentKey = new(testrun.OutputKey)
	}
	for i, check := range t.PinnedChecks(s.texts) {
		result := client.CheckResult{Check: viewCheck(check)}
		if i < len(t.task.Checks) {
			result.Passed, result.Detail = &t.task.Checks[i].Passed, s.texts[t.task.Checks[i].At]
		}
		view.Checks = append(view.Checks, result)
	}
	return view
}

func (a *API) viewTestRunDetail(ctx context.Context, row testruns.TestRun) (view client.TestRunDetail, err error) {
	t, err := only(a.joinTestRuns(ctx, []testruns.TestRun{row}))
	if err != nil {
		return view, err
	}
	sources, err := a.readTestSources(ctx, []testRun{t}, true)
	if err != nil {
		return view, err
	}
	view = client.TestRunDetail{TestResult: sources.viewResult(t), Documents: []string{}, Artifacts: []string{}}
	for _, document := range t.task.Documents {
		if document.IsFile {
			view.Artifacts = append(view.Artifacts, document.Name)
		} else if document.Name != testrun.OutputKey {
			view.Documents = append(view.Documents, document.Name)
		}
	}
	a.await(ctx, inbox.Table.Name, t.run.Position)
	decisions, err := allRows(ctx, a, inbox.Table, projections.Query{Scope: t.ID})
	if err == nil {
		view.Interactions, err = a.viewDecisions(ctx, decisions...)
	}
	return view, err
}
