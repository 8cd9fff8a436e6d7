package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/kballard/go-shellquote"

	"github.com/turnlog/turnlog/adapters/client"
)

// Glyphs stand for the states of a task.
var Glyphs = map[string]string{
	client.TaskPending: "○", client.TaskBlocked: "◌", client.TaskWorking: "⠋", client.TaskWritten: "◐",
	client.TaskReviewed: "◑", client.TaskCommitted: "✓", client.TaskError: "✗", client.TaskQuarantined: "⚠", client.TaskSkipped: "–",
	client.TaskFinished: "✓",
}

// warningLines lists warnings.
func warningLines(warnings []string) string {
	var text strings.Builder
	for _, warning := range warnings {
		text.WriteString("warning: " + Line(warning, 1000) + "\n")
	}
	return text.String()
}

// HasFailed reports whether a task has stopped, and waits to be retried.
func HasFailed(t client.Task) bool {
	return t.State == client.TaskError || t.State == client.TaskQuarantined
}

func landed(run client.Run) map[string]bool {
	keys := map[string]bool{}
	for _, task := range run.Tasks {
		keys[task.Key] = task.State == client.TaskCommitted || task.State == client.TaskSkipped
	}
	return keys
}

// Remark says in a few words what a task is waiting for, or what came of it.
func Remark(task client.Task, landed map[string]bool) string {
	var parts []string
	switch {
	case task.Reason == "dependencies":
		parts = append(parts, "waits "+strings.Join(slices.DeleteFunc(slices.Clone(task.Deps), func(key string) bool { return landed[key] }), " "))
	case task.Reason == "decision":
		parts = append(parts, "waits for your answer")
	case task.Reason == "shared-files":
		parts = append(parts, "waits for a task with the same file")
	case task.Reason == "host":
		parts = append(parts, "waits for a host")
	case task.Reason != "":
		parts = append(parts, task.Reason)
	case task.Commit != "":
		parts = append(parts, Short(task.Commit))
	}
	if task.Host != "" && task.Reason != "host" {
		parts = append(parts, "on "+task.Host)
	}
	if task.Lead != "" {
		parts = append(parts, "with "+task.Lead)
	}
	if task.UndoneBy != "" {
		parts = append(parts, "undone")
	}
	if task.Unverified {
		parts = append(parts, "unverified")
	}
	if task.Empty {
		parts = append(parts, "changed nothing")
	}
	if task.Attempt > 1 {
		parts = append(parts, Count(task.Attempt, "turn"))
	}
	if task.Undelivered > 0 {
		parts = append(parts, Count(task.Undelivered, "undelivered steer"))
	}
	return Line(strings.Join(parts, ", "), 60)
}

// failureLines is how much of a failure a run's status shows.
const failureLines = 14

// Status shows a run: its tasks, what went wrong, its branch and cost, and what to type next.
func Status(run client.Run) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Run %s: %s\n", run.ID, Line(run.Title, 200))
	var rows [][]string
	var warnings []string
	done := landed(run)
	for _, task := range run.Tasks {
		rows = append(rows, []string{"  " + Glyphs[task.State] + " " + task.Key, task.State, Line(task.Title, 50), Remark(task, done)})
		for _, warning := range task.Warnings {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	for _, host := range run.LostHosts {
		warnings = append(warnings, "host "+host+" was out of reach, so its work left it; `turnlog doctor` tries it")
	}
	text.WriteString(Table(rows) + warningLines(warnings))
	if IsRed(run.RunSummary) {
		text.WriteString("\n" + indented(run.Baseline.Failure, failureLines))
	}
	shown := ""
	for _, task := range run.Tasks {
		if task.Failure != "" && task.Failure != shown { // A logged-out agent fails them all alike.
			shown = task.Failure
			fmt.Fprintf(&text, "\n%s:\n%s", task.ID, indented(task.Failure, failureLines))
			if task.Worktree != "" && task.Attempt > 0 && run.TestOf == 0 {
				fmt.Fprintf(&text, "  Its files are kept in %s\n", Safe(task.Worktree))
			}
		}
	}
	if rows = [][]string{{"State", state(run)}}; run.TestOf == 0 {
		rows = append(rows, []string{"Branch", Safe(run.Branch)})
	}
	rows = append(append(rows, landedElsewhere(run.Tasks...)...), []string{"Cost", Spent(run.Usage)})
	if merge := run.Merge; merge != nil && merge.Refusal != "" {
		rows = append(rows, []string{"Not merged", Line(merge.Refusal, 1000)})
	} else if merge != nil {
		rows = append(rows, []string{"Merged", fmt.Sprintf("into %s at %s", Safe(merge.Into), Short(merge.Commit))})
	}
	if run.PullRequest != "" {
		rows = append(rows, []string{"Pull request", Line(run.PullRequest, 1000)})
	}
	return text.String() + "\n" + Table(append(rows, []string{"Next", next(run)}))
}

// IsRed reports whether the set-up or a gate fails on the base of a run.
func IsRed(run client.RunSummary) bool { return run.Baseline != nil && run.Baseline.State == "red" }

func state(run client.Run) string {
	text := fmt.Sprintf("%s, %d of %s landed", run.State, run.Landed, Count(run.Total, "task"))
	if run.TestOf != 0 {
		text = run.State + ", a skill's test run"
	}
	if run.Unverified > 0 {
		text += fmt.Sprintf(", %d unverified", run.Unverified)
	}
	if IsRed(run.RunSummary) {
		text += "; its base is red, so no agent was started"
	}
	if run.RateLimit != nil && !run.Ended() {
		text += fmt.Sprintf("; %s is rate-limited until %s", run.RateLimit.Provider, run.RateLimit.Until.Local().Format(time.DateTime))
	}
	if run.PendingDecisions > 0 {
		text += "; " + Count(run.PendingDecisions, "decision") + " for you"
	}
	return text
}

// next returns the command that a person most likely wants now.
func next(run client.Run) string {
	failed := slices.IndexFunc(run.Tasks, func(t client.Task) bool { return t.State == client.TaskQuarantined && t.Lead == "" })
	switch {
	case run.PendingDecisions > 0:
		return "turnlog inbox"
	case run.State == client.RunRunning:
		return "turnlog wait " + run.ID
	case run.TestOf != 0 && run.Ended():
		return fmt.Sprintf("turnlog open '/skills/%d/studio?run=%s'", run.TestOf, run.ID)
	case IsRed(run.RunSummary):
		return "mend that and run the plan again, or go on regardless: turnlog resume " + run.ID + " --allow-red-base"
	case run.State == client.RunError && failed >= 0:
		return fmt.Sprintf("turnlog steer %s \"what to do differently\" --restart, or mend it with `turnlog task shell|accept|skip %[1]s`", run.Tasks[failed].ID)
	case run.State != client.RunDone:
		return "turnlog resume " + run.ID
	case run.Merge != nil && run.Merge.Commit != "":
		return fmt.Sprintf("git log %s..%s", Short(run.Base), Short(run.Merge.Commit))
	case run.PullRequest != "":
		return "gh pr view " + shellquote.Join(Line(run.Branch, 1000))
	case run.Into == "":
		return "turnlog merge " + run.ID + " --into BRANCH"
	}
	return "turnlog merge " + run.ID
}

// Runs lists runs.
func Runs(runs []client.RunSummary) string {
	if len(runs) == 0 {
		return NoRuns
	}
	rows := [][]string{{"RUN", "STATE", "LANDED", "STARTED", "TITLE", "REPOSITORY"}}
	for _, run := range runs {
		landed := fmt.Sprintf("%d/%d", run.Landed, run.Total)
		if run.Unverified > 0 {
			landed += fmt.Sprintf(", %d unverified", run.Unverified)
		}
		rows = append(rows, []string{run.ID, run.State, landed, humanize.Time(run.StartedAt), Line(run.Title, 40), Line(run.Repo, 200)})
	}
	return Table(rows)
}

// NoRuns is what an empty home shows.
const NoRuns = "No runs yet. Start one with `turnlog run PLAN`, or try `turnlog demo`.\n"
