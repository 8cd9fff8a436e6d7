package task

import (
	"github.com/turnlog/turnlog/domain"
)

// Step is what a task needs next.
type Step string

// The steps, in the order of a task that meets no trouble, and then those of a merge.
const (
	Prepare Step = "prepare" // Make the workspace and set it up.
	Write   Step = "write"   // Give the agent a turn.
	Check   Step = "check"   // Run the gates.
	Review  Step = "review"
	Approve Step = "approve"
	Land    Step = "land"    // At the head of the queue: catch up with the branch, or commit.
	Advance Step = "advance" // Move the branch to the commit.
	CleanUp Step = "clean-up"
	Rest    Step = "rest"
	Join    Step = "join"    // Make the change of a sync or an undo.
	Restore Step = "restore" // Put a merge's result into the workspace.
	Finish  Step = "finish"  // Judge a test run's output, in place of all from Check to Advance.
)

// Moves that are not a Step of the task's own way.
const (
	Wait         Step = "wait"          // Nothing can be done now.
	SettleTurn   Step = "settle-turn"   // A turn was left running by a server that is gone.
	Rewind       Step = "rewind"        // A person has asked for an undo.
	ApplyAnswer  Step = "apply-answer"  // An approval or a budget has been decided.
	AskBudget    Step = "ask-budget"    // The task needs more than it may spend.
	Withdraw     Step = "withdraw"      // The run was killed with decisions open.
	ShowStanding Step = "show-standing" // The run has yet to learn where the task stands.
)

// Step returns what the task needs next.
func (s State) Step() Step {
	switch {
	case s.removed || s.Skip != nil || s.Lead != "":
		return Rest
	case s.landed || s.finished:
		return CleanUp
	case s.Commits != nil:
		return Advance
	case !s.prepared:
		return Prepare
	case !s.Planned() && s.Trees == nil:
		return Join
	case s.merging:
		return Restore
	case !s.written:
		return Write
	case s.IsTest():
		return Finish
	case !s.checked:
		return Check
	case s.Reviewed && !s.reviewed:
		return Review
	case s.Approval && !s.approved:
		return Approve
	}
	return Land
}

// judges reports whether a step works on a finished change that is not final yet.
func (s Step) judges() bool {
	return s == Check || s == Review || s == Approve || s == Land || s == Finish
}

func (s Step) takesTurn() bool { return s == Write || s == Review }

// NeedsFiles reports whether a move works in the task's workspace.
func (s Step) NeedsFiles() bool {
	return s.takesTurn() || s == Check || s == Land || s == Restore || s == Finish
}

// ErrOutOfStep drops a report that the task is not waiting for.
var ErrOutOfStep = domain.Conflict("out-of-step", "the task has moved on")

// at decides events if the task is at a step.
func (s State) at(step Step, events ...domain.Event) ([]domain.Event, error) {
	if s.Stopped != nil || s.Step() != step {
		return nil, ErrOutOfStep
	}
	return events, nil
}

// Note records what happens within a step.
type Note struct {
	Step  Step
	Event domain.Event
}

func (c Note) Decide(s State) ([]domain.Event, error) { return s.at(c.Step, c.Event) }
