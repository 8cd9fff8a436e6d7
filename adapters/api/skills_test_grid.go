package api

import (
	"context"
	"maps"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/testrun"
	"github.com/turnlog/turnlog/projections/testruns"
)

func (r router) routeSkillsTestGrid() {
	route(r, get("/skills/{id}/test-grid", "getTestGrid", "Set a skill's inputs against its versions"), r.testGrid)
}

// defaultColumns is how many versions a grid shows unless it is told which.
const defaultColumns = 3

type cellOf struct{ input, version int }

func (a *API) testGrid(ctx context.Context, in *struct {
	Skill    int    `path:"id"`
	Versions []int  `query:"skillVersionIds" maxItems:"20" doc:"Numbers, with commas between. Default: the latest, and the two newest others that have test runs."`
	Agent    string `query:"agentId" doc:"Count only this agent's test runs."`
},
) (*reply[client.TestGrid], error) {
	state, err := a.library().State(ctx, in.Skill)
	if err != nil {
		return nil, err
	}
	latest, err := a.latestTestRuns(ctx, state, in.Agent)
	if err != nil {
		return nil, err
	}
	versions, err := gridVersions(state, in.Versions, latest)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(latest, func(cell cellOf, _ testRun) bool { return !slices.Contains(versions, cell.version) })
	sources, err := a.readTestSources(ctx, slices.Collect(maps.Values(latest)), true)
	if err != nil {
		return nil, err
	}
	var positions []domain.Position
	for _, input := range state.SavedInputs() {
		positions = append(positions, input.ContentAt, input.ChecksAt)
	}
	present, err := a.Store.Texts(ctx, positions...)
	return answer(sources.viewGrid(state.SavedInputs(), present, versions, latest), err)
}

// latestTestRuns returns, for each saved input and version, the newest test run that was not cancelled.
func (a *API) latestTestRuns(ctx context.Context, state skill.State, agentName string) (map[cellOf]testRun, error) {
	ofSavedInput := func(t testruns.TestRun) bool { _, err := state.Input(t.Input); return err == nil }
	rows, err := allRows(ctx, a, testruns.Table.Where(ofSavedInput), testruns.Of(state.ID))
	if err != nil {
		return nil, err
	}
	runs, err := a.joinTestRuns(ctx, rows)
	latest := map[cellOf]testRun{}
	for _, t := range slices.Backward(runs) {
		if t.status() != testrun.Cancelled && (agentName == "" || agentName == t.run.Agent.Name) {
			latest[cellOf{t.Input, t.Version}] = t
		}
	}
	return latest, err
}

// gridVersions returns the numbers of a grid's columns, the oldest first.
func gridVersions(state skill.State, asked []int, latest map[cellOf]testRun) ([]int, error) {
	versions := map[int]bool{}
	for _, number := range asked {
		version, err := state.Version(number)
		if err != nil {
			return nil, err
		}
		versions[version.Number] = true
	}
	if len(asked) > 0 || len(state.Versions) == 0 {
		return slices.Sorted(maps.Keys(versions)), nil
	}
	versions[state.Head().Number] = true
	for cell := range latest {
		versions[cell.version] = true
	}
	return slices.Sorted(maps.Keys(versions))[max(0, len(versions)-defaultColumns):], nil
}

func (s testSources) viewGrid(inputs []skill.Input, present map[domain.Position]string, versions []int, latest map[cellOf]testRun) client.TestGrid {
	grid := client.TestGrid{Columns: each(versions, func(version int) client.TestColumn { return client.TestColumn{Version: version} })}
	spent := make([]agent.Usage, len(versions))
	grid.Rows = each(inputs, func(input skill.Input) client.TestRow {
		row := client.TestRow{InputID: input.ID, InputName: input.Name, Cells: make([]client.TestCell, len(versions))}
		text, checks := input.Read(present)
		for i, version := range versions {
			t, tried := latest[cellOf{input.ID, version}]
			if !tried {
				continue
			}
			result := s.viewResult(t)
			row.Cells[i] = client.TestCell{Run: &result, Stale: result.Input != text || !slices.Equal(t.PinnedChecks(s.texts), checks)}
			if !row.Cells[i].Stale {
				spent[i] = spent[i].Plus(*agent.Sum(t.task.Usage, agent.Usage{}))
				countIn(&grid.Columns[i], result.Passed, spent[i])
			}
		}
		return row
	})
	return grid
}

func countIn(column *client.TestColumn, passed *bool, spent agent.Usage) {
	switch column.Cost = viewTestCost(&spent); {
	case passed == nil:
		column.Pending++
	case *passed:
		column.Passed++
	default:
		column.Failed++
	}
}
