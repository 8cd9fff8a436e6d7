package testrun

import (
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

// Status is where a test run stands. It is read off its run, and recorded nowhere else.
type Status string

// The statuses. The last three are final.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// StatusOf translates a run's status, given whether its task has begun.
func StatusOf(status run.Status, begun bool) Status {
	switch {
	case status == run.Done:
		return Succeeded
	case status == run.Failed:
		return Failed
	case status == run.Killed:
		return Cancelled
	case begun:
		return Running
	}
	return Queued
}

// Headline says in a few words why a test run's task has stopped.
func Headline(reason run.Reason) string {
	switch {
	case reason == run.ByBudget:
		return "Stopped at its budget"
	case reason == run.Reason(task.AgentFailed):
		return "The agent failed"
	case reason == run.Reason(task.Silent):
		return "The agent fell silent"
	case agent.Outcome(reason).NeedsPerson():
		return "The agent could not be used"
	}
	return "The workspace failed"
}
