package run

import "github.com/turnlog/turnlog/domain"

// WasPaused records that no new turn may start. Running turns finish, and finished work lands.
type WasPaused struct {
	Reason Reason `json:"reason"`
}

// Resumed records the end of a pause, or that an imported run is to go on.
type Resumed struct{}

// WasKilled records that all work is to stop at once. Files are kept.
type WasKilled struct{}

// Restarted records that the run goes on after it had ended, or with its failed tasks.
type Restarted struct{}

func (WasPaused) Type() (string, int) { return "run.paused", 1 }
func (Resumed) Type() (string, int)   { return "run.resumed", 1 }
func (WasKilled) Type() (string, int) { return "run.killed", 1 }
func (Restarted) Type() (string, int) { return "run.restarted", 1 }

// ErrEnded matches the refusal of what only a live run can do.
var ErrEnded = domain.Conflict("run-ended", "the run has ended")

func (s State) errEnded() error {
	return domain.Conflict("run-ended", "run %s has ended as %s", s.ID, s.Status)
}

// Pause holds back new turns.
type Pause struct{}

func (Pause) Decide(s State) ([]domain.Event, error) {
	switch s.Status {
	case Running:
		return domain.Events(WasPaused{ByPause})
	case Paused:
		return nil, nil
	}
	return nil, s.errEnded()
}

// Kill stops a run.
type Kill struct{}

func (Kill) Decide(s State) ([]domain.Event, error) {
	switch {
	case s.IsTest() && s.Exhausted(): // Its result stands, and could never be had again.
		return nil, nil
	case !s.Status.Ended():
		return domain.Events(WasKilled{})
	case s.Status == Killed:
		return nil, nil
	}
	return nil, s.errEnded()
}

// Resume ends a pause. A run that has ended short of its goal is restarted.
type Resume struct {
	Imported domain.Position // Where the log's import ended, if it had one.
}

func (c Resume) Decide(s State) ([]domain.Event, error) {
	switch {
	case s.Dormant(c.Imported):
		return domain.Events(Resumed{})
	case s.Status == Running:
		return nil, nil
	case s.Status == Paused && !s.OverBudget():
		return domain.Events(Resumed{})
	}
	return Restart{}.Decide(s)
}

// Restart sets a run going again, whatever stopped it.
type Restart struct{}

func (Restart) Decide(s State) ([]domain.Event, error) {
	switch {
	case s.IsTest() && (s.Status.Ended() || s.Exhausted()):
		return nil, s.errTestRun()
	case s.Status == Done:
		return nil, s.errEnded()
	case s.Status == Paused && s.OverBudget() && s.anyReady():
		return nil, domain.Conflict("budget-used-up", "run %s has used up its budget; answer its decision in `turnlog inbox`", s.ID)
	}
	return domain.Events(Restarted{})
}

// Revive restarts a run if it has ended, so that one of its tasks can be retried.
type Revive struct{}

func (Revive) Decide(s State) ([]domain.Event, error) {
	if !s.Status.Ended() {
		return nil, nil
	}
	return Restart{}.Decide(s)
}
