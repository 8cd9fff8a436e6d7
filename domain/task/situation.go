package task

import (
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pool"
	"github.com/turnlog/turnlog/domain/run"
)

// Situation is all that bears on a task's next move.
type Situation struct {
	Task             State
	Run              run.State
	Author, Reviewer conversation.State
	Seats            pool.Seats
}

// Next returns the task's next move, for a caller that has none in hand. It depends on the
// situation alone, which is why recovery needs no path of its own.
func (s Situation) Next() Step {
	_, answered := s.Author.Find(IsOwnAnswer)
	_, sourcesDue := s.DueBatch()
	step, standing := s.step(), s.Run.Standing(s.Task.ID)
	switch {
	case s.Task.Rewinding != nil:
		return Rewind
	case s.Task.Attaching():
		return Attach
	case !s.Task.Exists() || step == Rest:
		return Wait
	case s.turning():
		return SettleTurn
	case s.Run.Status == run.Killed && s.asks(func(conversation.Decision) bool { return true }):
		return Withdraw
	case answered && s.Task.Stopped == nil:
		return ApplyAnswer
	case s.Standing() != standing:
		return ShowStanding
	case step == CleanUp:
		return CleanUp
	case !standing.Active(), standing.Reason == run.ByHost, step == Land && s.Run.Queue[0] != s.Task.ID:
		return Wait
	case sourcesDue:
		return Attach
	case step.takesTurn() && s.overBudget():
		return AskBudget
	}
	return step
}

// IsOwnAnswer reports whether a decision has an answer that is Turnlog's to act on.
func IsOwnAnswer(d conversation.Decision) bool { return d.Due() && !d.ForAgent() }

// step is the task's own, except that whatever a person has said gets a turn before anything lands.
func (s Situation) step() Step {
	if step := s.Task.Step(); !step.judges() || !s.Author.HasNews() {
		return step
	}
	return Write
}

func (s Situation) turning() bool { return s.Author.Running || s.Reviewer.Running }

// asks reports whether an open decision of either conversation matches.
func (s Situation) asks(matches func(conversation.Decision) bool) bool {
	open := func(d conversation.Decision) bool { return d.Open() && matches(d) }
	_, byAuthor := s.Author.Find(open)
	_, byReviewer := s.Reviewer.Find(open)
	return byAuthor || byReviewer
}

// Standing returns where the run should show the task.
func (s Situation) Standing() run.Standing {
	step, now := s.step(), s.Run.Standing(s.Task.ID)
	// An approval stops holding the task once a steer sends it back to its agent.
	waits := s.asks(func(d conversation.Decision) bool { return d.Kind != conversation.Approval || step == Approve })
	switch {
	case s.Task.Rewinding != nil, s.Task.Attaching():
		return now
	case s.Task.landed:
		return run.Standing{State: run.Committed}
	case s.Task.finished:
		return run.Standing{State: run.Completed}
	case s.Task.Skip != nil:
		return run.Standing{State: run.Skipped}
	case s.Task.Stopped != nil:
		return *s.Task.Stopped
	case now.Reason == run.ByDependencies, now.State == run.Pending && !waits:
		return now
	case now.Active() && (s.turning() || step == Advance):
		return s.busy(step)
	case waits && s.Run.Status != run.Killed:
		return run.Standing{State: run.Blocked, Reason: run.ByDecision}
	case !now.Active():
		return run.Standing{State: run.Pending}
	case s.Run.Status == run.Killed, s.Run.Hold() != "" && (step.takesTurn() || step == Prepare && s.Task.Planned()):
		return run.Standing{State: run.Pending, Reason: s.Run.Hold()}
	case !s.Run.Seated(s.Task.ID, s.Seats): // Out of the landing queue, where it would hold up those who have the seats.
		return run.Standing{State: run.Working, Reason: run.ByHost}
	}
	return s.busy(step)
}

func (s Situation) busy(step Step) run.Standing {
	switch {
	case s.Reviewer.Running:
		return run.Standing{State: run.Written}
	case step == Prepare || step == Write || step == Join:
		return run.Standing{State: run.Working}
	case step == Land || step == Advance || s.Task.queued:
		return run.Standing{State: run.Reviewed}
	}
	return run.Standing{State: run.Written}
}

// Spent returns what the task's author and reviewer have used.
func (s Situation) Spent() agent.Usage { return s.Author.Usage.Plus(s.Reviewer.Usage) }

// overBudget reports whether the task has spent what it may.
func (s Situation) overBudget() bool { return s.Task.Limit.UsedUpBy(s.Spent()) }

// Interruption says why the work in hand must stop, or is empty.
func (s Situation) Interruption() conversation.Interruption {
	switch {
	case s.Run.Status == run.Killed:
		return conversation.ByKill
	case s.Author.Interrupt != "":
		return s.Author.Interrupt
	case s.turning() && (s.overBudget() || s.Run.OverBudget()):
		return conversation.ByBudget
	}
	return ""
}
