package tui

import (
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

func before(d time.Duration) *time.Time { return new(time.Now().Add(-d)) }

const gateOutput = "--- FAIL: TestGzip\n    gzip_test.go:41: unexpected EOF\nFAIL\n"

// sampleRun has a task that has landed, one at work, one that asks, one that failed, and two that wait.
func sampleRun() client.Run {
	spent := &client.Usage{TotalTokens: 48_200, Cost: new(0.31)}
	tasks := []client.Task{
		{
			Key: "E1", Title: "Define the schema", Wave: 1, State: client.TaskCommitted, Commit: "0b5d5816aa",
			Attempt: 1, Usage: spent, StartedAt: before(9 * time.Minute), EndedAt: before(5 * time.Minute),
		},
		{
			Key: "E2", Title: "Write JSON Lines", Wave: 2, Deps: []string{"E1"}, State: client.TaskWorking,
			Attempt: 1, Usage: spent, ToolCalls: new(2), IdleSeconds: new(50), StartedAt: before(5 * time.Minute),
		},
		{Key: "E3", Title: "CSV を書き出す処理を追加する", Wave: 2, Deps: []string{"E1"}, State: client.TaskBlocked, Reason: "decision", Attempt: 1},
		{
			Key: "E4", Title: "Compress exports", Wave: 2, Deps: []string{"E1"}, State: client.TaskQuarantined, Reason: "gate",
			Failure: "The gate `make test` failed with exit code 1.\n\n```\n" + gateOutput + "```\n",
			Attempt: 3, StartedAt: before(5 * time.Minute), EndedAt: before(time.Minute),
		},
		{Key: "E5", Title: "Add the command", Wave: 3, Deps: []string{"E1", "E2", "E3"}, State: client.TaskBlocked, Reason: "dependencies"},
		{Key: "E6", Title: "Export nightly", Wave: 4, Deps: []string{"E4", "E5"}, State: client.TaskBlocked, Reason: "dependencies"},
	}
	for i := range tasks {
		t := &tasks[i]
		t.ID, t.Run, t.Agent, t.Model, t.Mode, t.Gates = "r1."+t.Key, "r1", "north", "opus", "implement", []string{"make test"}
	}
	return client.Run{Tasks: tasks, RunSummary: client.RunSummary{
		ID: "r1", State: client.RunRunning, Title: "Export orders", Plan: "docs/plans/export.md", Repo: "/src/shop",
		Branch: "turnlog/r1", Base: "a0d67be1ff", Into: "main", Parallel: 4, Total: len(tasks), Landed: 1, PendingDecisions: 1,
		Agent: client.Binding{Name: "north", Model: "opus", Protocol: "acp", Permissions: "unattended", Command: []string{"claude-agent-acp"}},
		Usage: &client.Usage{TotalTokens: 96_400, Cost: new(0.62)}, StartedAt: *before(9 * time.Minute),
		RateLimit: &client.RateLimit{Provider: "claude", Until: time.Now().Add(10 * time.Minute)},
	}}
}

func sampleDecision() client.Decision {
	return client.Decision{
		ID: "r1.E3@d1", Kind: "question", Run: "r1", Task: "r1.E3", Type: "single_select", Prompt: "Which delimiter?",
		Options: []client.Option{{ID: "semi", Label: "Semicolon", Description: "what Excel expects"}, {ID: "comma", Label: "Comma"}},
	}
}

func sample() *server {
	current, decision := sampleRun(), sampleDecision()
	plan := func(name, state string) client.Plan {
		return client.Plan{Repo: "/src/shop", Path: "docs/plans/" + name, Title: "Plan of " + name, State: state, Total: 4, ModifiedAt: *before(3 * time.Hour)}
	}
	running, invalid := plan("export.md", client.RunRunning), plan("notes.md", client.PlanInvalid)
	running.Run, running.Decision, invalid.Problem = &current.RunSummary, &decision, "notes.md:1: the plan has no tasks"
	s := &server{changed: make(chan struct{}), answers: map[string]any{
		"GET /runs/r1": current, "GET /runs": []client.RunSummary{current.RunSummary}, "GET /decisions": []client.Decision{decision},
		"GET /plans": []client.Plan{plan("billing.jsonl", client.PlanReady), running, invalid},
		"POST /runs/preview": client.RunPreview{
			Plan: "docs/plans/billing.jsonl", Branch: "turnlog/r2", From: "main", Base: current.Base, Parallel: 4,
			Agent: client.Binding{Name: "claude", Permissions: "unattended"}, SuggestedGates: []string{"make test"},
			Tasks: []client.PlannedTask{{Key: "B1", Title: "Add invoices", Wave: 1}, {Key: "B2", Title: "Send them", Wave: 2, Gates: []string{"make mail"}}},
		},
		"GET /agents": []client.Agent{{Name: "claude", Installed: true}, {Name: "cursor"}, {Name: "pi", Installed: true}},

		"GET /tasks/r1.E1/transcript": client.Transcript{Attempt: 1, Reply: new("Added the schema, with tests."), Stderr: new("a warning")},
		"POST /turns/r1.E4@3/undo": client.UndoResult{
			Restored: []string{"gzip.go"}, Removed: []string{"gzip_test.go"}, Skipped: []client.SkippedFile{{Path: "go.mod", Reason: "a later change overlaps"}},
		},
		"GET /tasks/r1.E1/diff": client.Diff{
			Files: []client.FileChange{{Path: "schema.go", Status: "modified", Additions: 1, Deletions: 1}},
			Patch: "diff --git a/schema.go b/schema.go\n--- a/schema.go\n+++ b/schema.go\n@@ -1,2 +1,2 @@\n package export\n-type Row any\n+type Row struct{}\n",
		},
	}}
	gates := map[string][]client.GateResult{
		"E1": {{Command: "make test", ExitCode: new(0)}}, "E4": {{Command: "make test", ExitCode: new(1), Output: gateOutput}},
	}
	turns := map[string][]client.Turn{"E4": {
		{ID: "r1.E4@1", Attempt: 1, Mode: "implement", Outcome: "completed"},
		{ID: "r1.E4@2", Attempt: 2, Mode: "fix", Outcome: "completed", UndoneBy: "r1.E4@u1"},
		{ID: "r1.E4@3", Attempt: 3, Mode: "fix", Outcome: "completed"},
	}}
	for _, t := range current.Tasks {
		s.answers["GET /tasks/"+t.ID] = client.TaskDetail{Task: t, GateResults: gates[t.Key], Turns: turns[t.Key]}
		s.answers["GET /tasks/"+t.ID+"/prompt"] = client.Prompt{Prompt: "# Task " + t.Key + "\n\n" + t.Title + ".\nKeep it simple.\n"}
	}
	s.recordSample()
	return s
}

func moved(key string, state run.TaskState) run.TaskMoved {
	return run.TaskMoved{Task: "r1." + key, Standing: run.Standing{State: state}}
}

func (s *server) recordSample() {
	s.record(*before(9 * time.Minute), "run/r1", run.Started{ID: "r1", Title: "Export orders"})
	s.record(*before(9 * time.Minute), "task/r1.E1", task.Created{ID: "r1.E1", Title: "Define the schema"})
	s.record(*before(8 * time.Minute), "run/r1", moved("E1", run.Working))
	s.record(*before(5 * time.Minute), "run/r1", moved("E1", run.Committed), moved("E2", run.Working))
	s.record(*before(4 * time.Minute), "conversation/r1.E2", conversation.TurnStarted{Task: "r1.E2", Attempt: 1, Adapter: "claude", Mode: "implement"})
	s.record(*before(3 * time.Minute), "conversation/r1.E3", conversation.DecisionRequested{ID: "r1.E3@d1", Question: agent.Question{Prompt: "Which delimiter?"}})
	s.record(*before(2 * time.Minute), "task/r1.E4", task.GateStarted{Command: "make test"}, task.GateEnded{Exit: task.Exit{Code: 1}})
	s.record(*before(time.Minute), "run/r1", moved("E4", run.Quarantined))
	s.record(*before(4 * time.Second), "activity/r1.E2@1",
		conversation.Thought{Text: "The writer should be reused."},
		conversation.Said{Text: "I will read \x1b[3"}, conversation.Said{Text: "1mthe writer\x1b[0m first.\n"},
		conversation.ToolCalled{Label: "Read(writer.go)"}, conversation.ToolReturned{Output: "package export\n\tfunc Write()\n"},
		conversation.ToolCalled{Label: "Edit(lines.go)"},
		conversation.ToolCalled{Label: "Bash(make test)"}, conversation.ToolReturned{Failed: true, Output: "10%\r100%\n"},
		conversation.ToolCalled{Label: "Edit(lines.go)"})
}
