package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/workflow"
)

// WorkflowProblems lists a workflow file's problems.
func WorkflowProblems(file string, problems workflow.Problems) string {
	var text strings.Builder
	for _, p := range problems {
		fmt.Fprintf(&text, "%s: %s (%s)\n", p.Severity, p.Message, p.Code)
	}
	if problems.Valid() {
		text.WriteString(file + " is valid.\n")
	}
	return Safe(text.String())
}

// PublishProblems lists the errors that kept items from being published.
func PublishProblems(byItem map[string][]client.ConfigProblem) string {
	var text strings.Builder
	for _, item := range slices.Sorted(maps.Keys(byItem)) {
		for _, p := range byItem[item] {
			if p.Severity == string(workflow.Error) {
				fmt.Fprintf(&text, "%s: error: %s (%s)\n", item, p.Message, p.Code)
			}
		}
	}
	return Safe(text.String())
}

// Published names the items that went into the catalog, and says how many of them are new there.
func Published(result client.PublishResult) string {
	var names []string
	for _, item := range result.Items {
		names = append(names, item.Type+"/"+item.Name)
	}
	return Safe(fmt.Sprintf("Published %s: %d new, %d updated.\n", strings.Join(names, ", "), result.Created, result.Updated))
}

// WorkflowRuns is a table of runs.
func WorkflowRuns(runs []client.WorkflowRunSummary) string {
	if len(runs) == 0 {
		return "No runs yet. `turnlog workflow run NAME` starts a published workflow.\n"
	}
	rows := [][]string{{"RUN", "WORKFLOW", "VERSION", "STATUS", "STARTED"}}
	for _, run := range runs {
		rows = append(rows, []string{run.ID, Line(run.Workflow, 40), fmt.Sprint(run.Version), run.Status, run.CreatedOn.Local().Format(time.DateTime)})
	}
	return Table(rows)
}

// WorkflowRun shows a run's path, with each node's output or error.
func WorkflowRun(run client.WorkflowRun) string {
	rows := [][]string{{"NODE", "STATE", "OUTPUT"}}
	for _, v := range run.History {
		state, outcome := "stopped", v.Error
		switch {
		case v.CompletedOn != nil:
			state = "done"
		case !run.Ended():
			state = "active"
		case v.Error != "":
			state = "failed"
		}
		if len(v.Output) > 0 {
			outcome = workflow.Text(v.Output)
		}
		rows = append(rows, []string{Line(cmp.Or(v.NodeName, v.NodeID), 40), state, Line(outcome, 100)})
	}
	text := fmt.Sprintf("%s  %s, version %d: %s\n%s", run.ID, Line(run.Workflow, 60), run.Version, run.Status, Table(rows))
	if run.FailureReason != "" {
		text += "\n" + Safe(run.FailureReason) + "\n"
	}
	return text
}

// WorkflowProgress words a run's events, as they come in order.
type WorkflowProgress struct {
	Seen  int64    // The position of the last one.
	names []string // By visit.
}

// Tell returns a line for an event that is news.
func (p *WorkflowProgress) Tell(event client.Event) string {
	p.Seen = event.Position
	var line string
	switch data := gjson.ParseBytes(event.Data); event.Type {
	case "workflow.entered":
		line = Line(cmp.Or(gjson.Get(event.Body, "name").Str, data.Get("node").Str), 60)
		p.names = append(p.names, line)
	case "workflow.faulted":
		line = p.names[data.Get("visit").Int()] + " failed: " + Line(event.Body, 160)
	case "decision.requested":
		line = fmt.Sprintf("%s waits for you: `turnlog inbox` shows it, and `turnlog answer %[1]s VALUE` answers", data.Get("id").Str)
	default:
		return ""
	}
	return event.Time.Local().Format(time.TimeOnly) + "  " + line + "\n"
}
