package task

import (
	"github.com/turnlog/turnlog/domain"
)

// SetupStarted records that the project's set-up command is about to run.
type SetupStarted struct {
	Command string `json:"command"`
}

// SetupEnded records how it went. Its body is the output.
type SetupEnded struct {
	Exit
	Installed string `json:"installed,omitempty"` // If it passed: the fingerprint of the lockfiles.
	Reused    bool   `json:"reused,omitempty"`    // It did not run, since another worktree's result was copied.
}

func (SetupStarted) Type() (string, int) { return "setup.start", 1 }
func (SetupEnded) Type() (string, int)   { return "setup.done", 1 }

// EndSetup reports the set-up command's end. In a new workspace no agent can mend a failure, so it
// uses up no retry. When it runs again for a changed lockfile, it counts as a gate.
type EndSetup struct {
	Command string
	SetupEnded
}

func (c EndSetup) Decide(s State) ([]domain.Event, error) {
	step, details := Prepare, c.Explain("The set-up command", c.Command)
	if s.prepared {
		step = Check
	}
	switch {
	case c.Passed():
		return s.at(step, c.SetupEnded)
	case s.prepared:
		return s.at(step, append([]domain.Event{SetupEnded{Exit: c.Exit}}, s.fail(GateFailed, details)...)...)
	}
	return s.at(step, SetupEnded{Exit: c.Exit}, broken(SetupFailed, details))
}
