package task

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
)

// Restart is what comes of a steer's wish for a restart.
type Restart int

// The ways of restarting.
const (
	NoRestart Restart = iota // The task's state allows none.
	CutShort                 // Its turn is interrupted, and the next one begins.
	TryAgain                 // It has stopped or was skipped, and is retried.
)

// Restart returns how a task that stands so can be restarted.
func (s State) Restart(standing run.Standing) Restart {
	switch {
	case standing.Stopped(), standing.State == run.Skipped && s.Planned():
		return TryAgain
	case standing.State == run.Working:
		return CutShort
	}
	return NoRestart
}

// MissesSteer reports whether a steer came too late for any turn of a task to get it.
func MissesSteer(standing run.Standing, queued bool) bool { return queued && standing.Settled() }

// ErrNotRestartable refuses a restart. A steer that came with it stays queued.
func ErrNotRestartable(id string) error {
	return domain.Conflict("task-not-restartable", "task %s is not WORKING, QUARANTINED or ERROR, so it cannot be restarted", id)
}
