package console

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
)

// Task shows one task.
func Task(task client.TaskDetail) string {
	remark := Remark(task.Task, nil)
	if task.Reason == "dependencies" { // Only its run knows which of them have landed.
		remark = "depends on " + Line(strings.Join(task.Deps, " "), 200)
	}
	rows := [][]string{
		{"State", strings.TrimSuffix(task.State+", "+remark, ", ")},
		{"Agent", Line(task.Agent+" "+task.Model, 200)},
		{"Cost", Spent(task.Usage)},
	}
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name, Line(value, 1000)})
		}
	}
	add("Worktree", task.Worktree)
	rows = append(rows, landedElsewhere(task.Task)...)
	if task.AgentLog != nil {
		add("Agent log", *task.AgentLog)
	}
	for _, turn := range task.Turns {
		outcome := turn.Mode + ", " + cmp.Or(turn.Outcome, "running")
		if turn.UndoneBy != "" {
			outcome += ", undone by " + turn.UndoneBy
		}
		add("Turn "+turn.ID, outcome)
	}
	for _, gate := range task.GateResults {
		add("Gate", GateOutcome(gate)+": "+gate.Command)
	}
	if task.Review != nil {
		add("Review", task.Review.Verdict+" "+task.Review.Findings)
	}
	for _, steer := range task.Steers {
		add("Steer "+steer.ID, steer.State+": "+steer.Text)
	}
	add("Documents", strings.Join(task.Documents, ", "))
	text := fmt.Sprintf("Task %s: %s\n%s%s", task.ID, Line(task.Title, 200), Table(rows), warningLines(task.Warnings))
	if task.Failure != "" {
		text += "\n" + Safe(task.Failure) + "\n"
	}
	return text
}

// GateOutcome says in a word or two how a gate went.
func GateOutcome(gate client.GateResult) string {
	switch {
	case gate.ExitCode == nil:
		return "started"
	case gate.TimedOut:
		return "timed out"
	case *gate.ExitCode != 0:
		return fmt.Sprintf("failed (%d)", *gate.ExitCode)
	}
	return "passed"
}

// Inbox lists open decisions, each with the command that answers it.
func Inbox(decisions []client.Decision) string {
	if len(decisions) == 0 {
		return "Nothing waits for you.\n"
	}
	cards := make([]string, len(decisions))
	for i, decision := range decisions {
		cards[i] = card(decision)
	}
	return strings.Join(cards, "\n")
}

var answerForms = map[string]string{"confirm": "yes|no", "single_select": "OPTION", "multi_select": "OPTION,OPTION", "text": `"your answer"`}

func card(decision client.Decision) string {
	return fmt.Sprintf("%s (%s)\n%s%s  turnlog answer %s %s\n",
		decision.ID, decision.Kind, indented(decision.Prompt, 1000), optionTable(decision.Options), decision.ID, answerForms[decision.Type])
}

func optionTable(all []client.Option) string {
	var options [][]string
	for _, option := range all {
		label := option.Label
		if label == option.ID {
			label = ""
		}
		options = append(options, []string{"    " + Line(option.ID, 200), Line(label+" "+option.Description, 500)})
	}
	return Table(options)
}
