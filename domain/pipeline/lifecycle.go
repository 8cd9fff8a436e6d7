package pipeline

import "github.com/turnlog/turnlog/domain"

// Stopped records that a session waits to be resumed. Its body says why.
type Stopped struct {
	Status Status `json:"status"`
	// Rejected says that the fault is in what the agent said, so that its next turn is told the reason.
	Rejected bool   `json:"rejected,omitempty"`
	Reason   string `json:"-"`
}

// Resumed records that a stopped session goes on.
type Resumed struct{}

// Discarded records that a session is hidden. Its artifact, its tasks and their links stay.
type Discarded struct{}

func (Stopped) Type() (string, int)   { return "session.stopped", 1 }
func (Resumed) Type() (string, int)   { return "session.resumed", 1 }
func (Discarded) Type() (string, int) { return "session.discarded", 1 }
func (e Stopped) Body() string        { return e.Reason }

// settled reports whether the session has completed, or waits to be resumed.
func (s State) settled() bool { return s.Completed || s.StoppedAs != "" }

// Stop settles a session short of its end. One that is settled stays as it is.
type Stop Stopped

func (c Stop) Decide(s State) ([]domain.Event, error) {
	if s.settled() {
		return nil, nil
	}
	return domain.Events(Stopped(c))
}

// Resume has a stopped session go on. Any other stays as it is.
type Resume struct{}

func (Resume) Decide(s State) ([]domain.Event, error) {
	if s.StoppedAs == "" {
		return nil, nil
	}
	return domain.Events(Resumed{})
}

// Discard hides a session.
type Discard struct{}

func (Discard) Decide(State) ([]domain.Event, error) { return domain.Events(Discarded{}) }
