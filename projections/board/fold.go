package board

import (
	"slices"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/domain/workspace"
)

// fold is the whole model.
func fold(t Task, r domain.Recorded) Task {
	switch e := r.Event.(type) {
	case task.Created:
		t = Task{Created: e, TextAt: r.Position, Standing: run.FirstStanding(e.Deps)}
	case task.Revised:
		t.Created, t.TextAt = e.Created, r.Position
	case run.TaskMoved:
		t.Standing, t.EndedAt = e.Standing, time.Time{}
		if t.StartedAt.IsZero() && e.Active() {
			t.StartedAt = r.Time
		}
		if e.Settled() || e.Stopped() {
			t.EndedAt = r.Time
		}
	case run.Placed:
		t.Host = e.Host
	case task.WorkspaceStarted:
		t.Root = e.Root
	case run.SourcesAttached:
		t.Root = e.Root
	case task.WorkspaceReady:
		t.Warnings = slices.Concat(t.Warnings, e.Warnings)
	case task.Cautioned:
		t.Warnings = append(slices.Clip(t.Warnings), e.Warning)
	case task.WorkspaceRemoved:
		if t.FailureAt = r.Position; !e.Kept {
			t.Root, t.FailureAt = "", 0
		}
	case task.GateStarted:
		t.Results = append(slices.Clip(t.Results[:e.Index]), Gate{Command: e.Command})
	case task.GateEnded:
		t.Results = append(slices.Clip(t.Results[:e.Index]), Gate{t.Results[e.Index].Command, &e.Exit, r.Position})
	case task.CheckEnded:
		t.Checks = append(slices.Clip(t.Checks[:e.Index]), Check{e.Passed, r.Position})
	case task.Reopened:
		t.Checks = nil
	case task.ReviewPassed:
		t.Verdict, t.ReviewAt = conversation.Pass, r.Position
	case task.ReviewFailed:
		t.Verdict, t.ReviewAt = conversation.Fail, r.Position
	case task.WasStopped:
		t.FailureAt = r.Position
	case task.Retried, task.Accepted, task.Skipped:
		t.FailureAt = 0
	case task.Landed:
		t.Commit, t.Elsewhere, t.Empty, t.Unverified = e.Commits[t.Project], e.Elsewhere, e.Empty, e.Unverified
	default:
		return foldConversation(t, r)
	}
	return t
}

// foldConversation counts the author's and the reviewer's work, but shows only the author's turns.
func foldConversation(t Task, r domain.Recorded) Task {
	if r.Turn != "" {
		t.ActiveAt = r.Time
	}
	switch e := r.Event.(type) {
	case conversation.ToolCalled:
		t.ToolCalls++
	case conversation.UsageReported:
		t.Usage = agent.Sum(t.Usage, e.Usage)
	case conversation.DocumentWritten:
		t.Documents = replace(t.Documents, Document{e.Name, false, r.Position})
	case conversation.FileAttached:
		t.Documents = replace(t.Documents, Document{e.Name, true, r.Position})
	}
	if r.Subject() == t.ID {
		return foldAuthor(t, r)
	}
	return t
}

func foldAuthor(t Task, r domain.Recorded) Task {
	if t.IsTest() {
		t.Result = t.Result.After(r)
	}
	switch e := r.Event.(type) {
	case conversation.Opened:
		t.Agent, t.Model = e.Agent.Name, e.Agent.Model
	case conversation.SessionStarted:
		if e.Model != "" {
			t.Model = e.Model
		}
	case conversation.TurnStarted:
		t.Attempt, t.Mode, t.AgentLog, t.PromptAt = e.Attempt, e.Mode, e.AgentLog, r.Position
		t.Turns = append(slices.Clip(t.Turns), Turn{Mode: e.Mode, PromptAt: r.Position, StartedAt: r.Time})
	case conversation.OutputKept:
		if t.Output = t.Output.of(e.Attempt); e.Channel == conversation.Stdout {
			t.Output.StdoutAt = r.Position
		} else {
			t.Output.StderrAt = r.Position
		}
	case conversation.TurnEnded:
		t.Output = t.Output.of(e.Attempt)
		t.Output.ReplyAt = r.Position
		t.Turns = slices.Clone(t.Turns)
		t.Turns[e.Attempt-1].Outcome, t.Turns[e.Attempt-1].EndedAt = e.Outcome, r.Time
	case conversation.Undone:
		e.Reversal = workspace.Reversal{}
		t.Undos = t.Undos.After(e)
	case conversation.UndoSettled:
		t.Undos = t.Undos.After(e)
	case conversation.SteerRequested:
		t.Steers = append(slices.Clip(t.Steers), Steer{ID: e.ID, By: e.By, At: r.Position, Time: r.Time})
	case conversation.SteerConsumed:
		t.Steers = slices.Clone(t.Steers)
		t.Steers[slices.IndexFunc(t.Steers, func(s Steer) bool { return s.ID == e.ID })].Attempt = e.Attempt
	}
	return t
}

func (t Transcript) of(attempt int) Transcript {
	if t.Attempt == attempt {
		return t
	}
	return Transcript{Attempt: attempt}
}

func replace(documents []Document, latest Document) []Document {
	return append(slices.DeleteFunc(slices.Clone(documents), func(d Document) bool { return d.Name == latest.Name }), latest)
}
