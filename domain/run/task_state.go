package run

import (
	"github.com/turnlog/turnlog/domain"
)

// TaskMoved records a task's new standing.
type TaskMoved struct {
	Task string `json:"task"`
	Standing
}

func (TaskMoved) Type() (string, int) { return "task.state", 1 }
func (e TaskMoved) AboutTask() string { return e.Task }

// MoveTask reports a task's standing. It hands out no slot, and a landing is final.
type MoveTask struct {
	Task string
	To   Standing
}

func (c MoveTask) Decide(s State) ([]domain.Event, error) {
	switch from := s.Standing(c.Task); {
	case from == c.To:
		return nil, nil
	case from.State == "" || from.Succeeded() || c.To.Active() && !from.Active():
		return nil, domain.Conflict("task-not-movable", "task %s cannot go from %s to %s", c.Task, from.State, c.To.State)
	}
	return s.move(c.Task, c.To), nil
}

// Admit gives a slot to a task that a person has asked for and that needs no agent, whatever holds
// the others. A killed run comes back paused, so that they stay stopped.
type Admit struct {
	Task string
}

func (c Admit) Decide(s State) ([]domain.Event, error) {
	if s.IsTest() {
		return nil, s.errTestRun()
	}
	var events []domain.Event
	if s.Status.Ended() {
		events = append(events, Restarted{})
	}
	if s.Status == Killed {
		events = append(events, WasPaused{ByPause})
	}
	return append(events, s.move(c.Task, Standing{State: Working})...), nil
}

// Lend has a task at rest worked on for as long as an undo takes, even in a run that has ended.
type Lend struct {
	Task string
}

func (c Lend) Decide(s State) ([]domain.Event, error) {
	if s.IsTest() {
		return nil, s.errTestRun()
	}
	return s.move(c.Task, Standing{Working, ByUndo}), nil
}
