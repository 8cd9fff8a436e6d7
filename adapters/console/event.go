package console

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/projections/runsummary"
)

// Decode leaves Event nil for a type that only a newer server knows.
func Decode(event client.Event) domain.Recorded {
	recorded, _ := catalog.Decode(domain.Entry{
		Stream: event.Stream, Type: event.Type, Schema: event.Schema, Time: event.Time, Scope: event.Scope, Data: event.Data,
	})
	return recorded
}

// LogLine shows an event of the log on one line.
func LogLine(event client.Event) string {
	about := cmp.Or(event.Turn, Decode(event).Task(), event.Scope, "-")
	detail := strings.TrimPrefix(string(event.Data), "{}") + " " + event.Body
	if event.Body != "" && len(event.Data) > 60 {
		detail = event.Body
	}
	return strings.TrimRight(fmt.Sprintf("%6d  %s  %-20s  %-12s  %s", event.Position, event.Time.Local().Format(time.DateTime), event.Type, about, Line(detail, 100)), " ") + "\n"
}

// news returns what a person who follows a run should read of an event, if anything, and whether
// it matters enough to stay on a terminal that redraws the rest.
func news(event client.Event) (text string, lasting bool) {
	recorded := Decode(event)
	key := domain.KeyOf(recorded.Task())
	switch e := recorded.Event.(type) {
	case conversation.ToolCalled:
		return key + " " + Line(event.Body, 120), false
	case conversation.DecisionRequested:
		question := conversation.Texts{1: event.Body}.Question(1)
		return fmt.Sprintf("%s needs you: %s\n          `turnlog inbox` shows it, and `turnlog answer %s …` answers it", cmp.Or(key, event.Scope), Line(question.Prompt, 300), e.ID), true
	case task.SetBack:
		first, _, _ := strings.Cut(event.Body, "\n")
		return fmt.Sprintf("%s set back (%s): %s", key, e.Cause, Line(first, 200)), true
	case task.WasStopped:
		first, _, _ := strings.Cut(event.Body, "\n")
		return fmt.Sprintf("%s stopped (%s): %s", key, e.Reason, Line(first, 400)), true
	case run.BaselineStarted:
		return "trying the set-up and the gates on the base, before any agent starts", true
	case run.Placed:
		return cmp.Or(key, "the base") + " is placed on " + e.Host, false
	case run.HostLost:
		return fmt.Sprintf("leaving host %s: %s", e.Host, Line(event.Body, 300)), true
	case task.SetupStarted:
		return key + " set-up: " + Line(e.Command, 120), false
	case task.Rebased:
		return key + " merged with what has landed since it began", false
	case conversation.TurnStarted:
		return fmt.Sprintf("%s %s turn %d", key, e.Mode, e.Attempt), false
	case conversation.TurnEnded:
		return fmt.Sprintf("%s turn %d %s", key, e.Attempt, e.Outcome), false
	case conversation.Noticed:
		return key + " " + Line(event.Body, 200), false
	case task.GateStarted:
		return key + " gate: " + Line(e.Command, 120), false
	case run.Stalled:
		return "nothing more can land without you", false
	case run.Held, run.WasPaused, run.Resumed, run.Restarted:
		return runsummary.Describe(recorded), true
	case run.TaskMoved, run.Finished, run.WasKilled, conversation.SteerRequested, conversation.DecisionAnswered, task.ReviewPassed:
		return runsummary.Describe(recorded), false
	}
	return "", false
}
