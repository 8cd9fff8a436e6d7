package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/agent"
)

var permissions = map[string]string{
	"unattended": "the agent edits, installs and runs commands as you, without asking",
	"edits":      "the agent edits without asking; its other requests go to your inbox",
	"ask":        "the agent's requests go to your inbox",
}

// Permissions says what a mode lets an agent do.
func Permissions(mode string) string {
	return Safe(mode) + ": " + cmp.Or(permissions[mode], "not unattended, edits or ask, so the first turn fails unless the agent has this mode; its requests go to your inbox")
}

// Preview says what a run is about to do, and whether it merges its branch at the end.
func Preview(p client.RunPreview, merges bool) string {
	rows := [][]string{
		{"  repository", Safe(p.Repo)},
		{"  base", strings.TrimSpace(Short(p.Base) + " " + Safe(p.From))},
		{"  branch", Safe(p.Branch)},
		{"  agent", binding(p.Agent)},
		{"  permissions", Permissions(p.Agent.Permissions)},
	}
	add := func(name string, values ...string) {
		for _, value := range slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }) {
			rows, name = append(rows, []string{"  " + name, whole(value)}), ""
		}
	}
	if p.Reviewer != nil {
		add("reviewer", binding(*p.Reviewer))
	}
	if p.Executor.Kind != "worktree" {
		add("executor", p.Executor.Name+": "+p.Executor.Where)
	}
	add("set-up", p.Setup)
	add("gates", p.Gates...)
	if len(p.Documents) > 0 {
		add("documents", strings.Join(p.Documents, ", ")+" (for agents to read; they do not land)")
	}
	tasks := fmt.Sprintf("%d, up to %d at a time", len(p.Tasks), p.Parallel)
	if len(p.Skipped) > 0 {
		tasks += fmt.Sprintf("; %d ticked and skipped (--all runs them)", len(p.Skipped))
	}
	add("tasks", tasks)
	add("budget", agent.Budget(p.Budget).String())
	add("task budget", agent.Budget(p.TaskBudget).String())
	if merges {
		add("merge", "into "+p.Into+", once every task has landed")
	}
	return Line(p.Title, 200) + "\n" + Table(rows) + "\n" + plannedTasks(p) + "\n" + warningLines(p.Warnings) + ungated(p)
}

// whole cuts nothing off, since a preview is where a person sees what a stranger's plan would run.
func whole(text string) string { return Line(text, 8*len(text)) }

func binding(b client.Binding) string {
	return Line(fmt.Sprintf("%s (%s, %s), %s", b.Name, b.Command[0], b.Protocol, cmp.Or(b.Model, "its default model")), 200)
}

func plannedTasks(p client.RunPreview) string {
	rows := [][]string{{"  TASK", "WAITS FOR", "TITLE", "GATES"}}
	for _, task := range p.Tasks {
		key, title := task.Key, task.Title
		if len(task.Items) > 0 {
			key, title = key+"…"+task.Items[len(task.Items)-1], task.Phase
		}
		if title = Line(title, 50); task.Approval {
			title += " (needs approval)"
		}
		if task.Lead == "" {
			rows = append(rows, []string{"  " + key, Line(strings.Join(task.Deps, " "), 24), title, whole(cmp.Or(strings.Join(task.Gates, "; "), "none: unverified"))})
		}
	}
	return Table(rows)
}

func ungated(p client.RunPreview) string {
	n := len(slices.DeleteFunc(slices.Clone(p.Tasks), func(t client.PlannedTask) bool { return len(t.Gates) > 0 }))
	if n == 0 {
		return ""
	}
	text := fmt.Sprintf("warning: no gate checks %s, which would land as unverified; --gate or `turnlog init` adds gates\n", Count(n, "task"))
	if len(p.SuggestedGates) > 0 {
		text += "These were found in the repository and the plan:\n"
	}
	for i, gate := range p.SuggestedGates {
		text += fmt.Sprintf("  %d  --gate %s\n", i+1, shellquote.Join(Line(gate, 1000)))
	}
	return text
}

// PlanDifference says what a changed plan does to a run.
func PlanDifference(d client.PlanDifference) string {
	var rows [][]string
	if d.Shared {
		rows = append(rows, []string{"  changed", "the sections that every task gets"})
	}
	for _, change := range d.Changes {
		detail := strings.Join(change.Parts, ", ")
		if change.Effect == "ignored" {
			detail += "; it has landed or was skipped"
		}
		rows = append(rows, []string{"  " + change.Effect, change.Key + " " + Line(change.Title, 50), detail})
	}
	if len(rows) == 0 {
		return "The plan is the same as the one that the run has.\n" + warningLines(d.Warnings)
	}
	return "The plan differs from the one that the run has:\n" + Table(rows) + warningLines(d.Warnings)
}
