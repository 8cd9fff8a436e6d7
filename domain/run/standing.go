package run

import (
	"github.com/turnlog/turnlog/domain/agent"
)

// TaskState is where a task stands, as everyone sees it.
type TaskState string

// The states of a task.
const (
	Pending     TaskState = "PENDING"     // It could work, and waits for a slot or for a hold to end.
	Blocked     TaskState = "BLOCKED"     // It waits for other tasks, or for a person.
	Working     TaskState = "WORKING"     // Its workspace is being made, or its agent is at work.
	Written     TaskState = "WRITTEN"     // Its change is with the gates or the reviewer.
	Reviewed    TaskState = "REVIEWED"    // It passed, and is in the landing queue.
	Committed   TaskState = "COMMITTED"   // It has landed.
	Completed   TaskState = "FINISHED"    // It is a test run's, and has done its work, of which nothing lands.
	Errored     TaskState = "ERROR"       // Something around it is broken: the agent, the set-up or git.
	Quarantined TaskState = "QUARANTINED" // It has used up its retries.
	Skipped     TaskState = "SKIPPED"     // A person gave it up, and its dependants go on.
)

// Reason says why a task is not moving. For a task that has stopped, it is the class of its failure.
type Reason string

// Why a task waits.
const (
	ByDependencies Reason = "dependencies"
	ByDecision     Reason = "decision"
	ByPause        Reason = "paused"
	ByKill         Reason = "killed"
	ByBudget       Reason = "budget"
	ByRateLimit    Reason = "rate-limit"
	ByBaseline     Reason = "baseline"
	ByQueue        Reason = "queued"
	ByFiles        Reason = "shared-files"
	ByUndo         Reason = "undo"
	ByAgent        Reason = "agent-unusable"
)

// Standing is a task's state and the reason for it.
type Standing struct {
	State  TaskState `json:"state"`
	Reason Reason    `json:"reason,omitempty"`
}

// FirstStanding is where a task with these dependencies begins.
func FirstStanding(deps []string) Standing {
	if len(deps) > 0 {
		return Standing{Blocked, ByDependencies}
	}
	return Standing{State: Pending}
}

// Active reports whether the task holds one of the run's slots.
func (s Standing) Active() bool {
	return s.State == Working || s.State == Written || s.State == Reviewed
}

// Stopped reports whether the task has failed and waits to be retried.
func (s Standing) Stopped() bool { return s.State == Errored || s.State == Quarantined }

// Landed reports whether the task is on the run's branch.
func (s Standing) Landed() bool { return s.State == Committed }

// Succeeded reports whether the task has reached its goal, which is final.
func (s Standing) Succeeded() bool { return s.State == Committed || s.State == Completed }

// Settled reports whether nothing waits for the task any more.
func (s Standing) Settled() bool { return s.Succeeded() || s.State == Skipped }

// Underway reports whether the task is active, or will be as soon as a person answers.
func (s Standing) Underway() bool { return s.Active() || s.Reason == ByDecision }

// BlamesAgent reports a failure that every other task would meet too.
func (s Standing) BlamesAgent() bool {
	return s.State == Errored && agent.Outcome(s.Reason).NeedsPerson()
}
