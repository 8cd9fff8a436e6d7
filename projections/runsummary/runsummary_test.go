package runsummary

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

func TestTheWordingOfTheLastEvent(t *testing.T) {
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for want, event := range map[string]domain.Event{
		"gate0 E1 running…":      task.GateStarted{},
		"dispatch E1 claude…":    conversation.TurnStarted{Adapter: "claude"},
		"dispatch E1 done rc=2":  conversation.TurnEnded{ExitCode: 2},
		"review E1 passed":       task.ReviewPassed{},
		"E2 → COMMITTED":         run.TaskMoved{Task: "r1.E2", Standing: run.Standing{State: run.Committed}},
		"ratelimit claude 1m30s": run.Held{Provider: "claude", Until: now.Add(90 * time.Second)},
		"run start":              run.Started{},
		"run resumed":            run.Resumed{},
		"run restarted":          run.Restarted{},
		"run done":               run.Finished{},
		"run error":              run.Stalled{},
		"run killed":             run.WasKilled{},
		"steer.requested E1":     conversation.SteerRequested{},
	} {
		name, _ := event.Type()
		entry := domain.Entry{Stream: "task/r1.E1", Scope: "r1", Type: name, Time: now}
		assert.Equal(t, want, fold(Run{}, domain.Recorded{Entry: entry, Event: event}).LastEvent.Text)
	}
	assert.Equal(t, "run.paused", Describe(domain.Recorded{Entry: domain.Entry{Stream: "run/r1", Scope: "r1", Type: "run.paused"}, Event: run.WasPaused{}}))
}

func TestDecisionsAndUsageAddUp(t *testing.T) {
	asked := conversation.DecisionRequested{}
	summary := domaintest.Given(t, fold, run.Started{}, asked, asked, asked, conversation.DecisionAnswered{}, conversation.DecisionWithdrawn{},
		conversation.UsageReported{Usage: agent.Usage{TotalTokens: 300}}, conversation.UsageReported{Usage: agent.Usage{TotalTokens: 700}}).State
	assert.Equal(t, 1, summary.PendingDecisions)
	assert.Equal(t, &agent.Usage{TotalTokens: 1000}, summary.Usage)
}

func TestAKilledRunStaysOpenUntilItsTasksHaveStopped(t *testing.T) {
	killed := domaintest.Given(t, fold, run.Started{}, run.TaskMoved{Task: "a", Standing: run.Standing{State: run.Working}}, run.WasKilled{})
	assert.False(t, Table.Open(killed.And(run.TaskMoved{Task: "a", Standing: run.Standing{State: run.Pending}}).State))
	assert.True(t, Table.Open(killed.State))
}
