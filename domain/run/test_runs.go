package run

import (
	"slices"

	"github.com/turnlog/turnlog/domain"
)

// TestRunsAtOnce is how many test runs of a home are given an agent at the same time.
const TestRunsAtOnce = 4

// IsTest reports whether a run is a skill's test run.
func (s Settings) IsTest() bool { return s.TestOf != 0 }

// Line holds the test runs that have not been seen to end, the oldest first.
type Line []string

// Queued records that a test run takes its place in the line.
type Queued struct {
	ID string `json:"id"`
}

// Dequeued records that a test run has ended, and has left the line.
type Dequeued struct {
	ID string `json:"id"`
}

// Cleared records that it is a test run's turn.
type Cleared struct{}

func (Queued) Type() (string, int)   { return "test-run.queued", 1 }
func (Dequeued) Type() (string, int) { return "test-run.dequeued", 1 }
func (Cleared) Type() (string, int)  { return "test-run.cleared", 1 }

// EvolveLine folds one event.
func EvolveLine(line Line, r domain.Recorded) Line {
	switch e := r.Event.(type) {
	case Queued:
		return append(slices.Clip(line), e.ID)
	case Dequeued:
		return slices.DeleteFunc(slices.Clone(line), func(id string) bool { return id == e.ID })
	}
	return line
}

// Enqueue puts a test run at the end of the line.
type Enqueue Queued

func (c Enqueue) Decide(Line) ([]domain.Event, error) { return domain.Events(Queued(c)) }

// Dequeue takes a test run out of the line.
type Dequeue Dequeued

func (c Dequeue) Decide(line Line) ([]domain.Event, error) {
	if !slices.Contains(line, c.ID) {
		return nil, nil
	}
	return domain.Events(Dequeued(c))
}

// Clear lets a queued test run start.
type Clear struct{}

func (Clear) Decide(s State) ([]domain.Event, error) {
	if !s.Queued || s.Status.Ended() {
		return nil, nil
	}
	return domain.Events(Cleared{})
}

// WaitsForPerson reports whether a test run can do nothing by itself, and so keeps no other from starting.
func (s State) WaitsForPerson() bool {
	asks := slices.ContainsFunc(s.standings, func(t Standing) bool { return t.Reason == ByDecision })
	return asks || s.Status == Paused && !slices.ContainsFunc(s.standings, Standing.Active)
}

// CheckFilesKept refuses to look at the files of a test run that no longer has a repository.
func (s State) CheckFilesKept() error {
	if s.Expired {
		return domain.Gone("test-run-expired", "the files of test run %s were freed when it expired or was deleted; re-run it to get new ones", s.ID)
	}
	return nil
}

// errTestRun keeps a test run a true record of its snapshots.
func (s State) errTestRun() error {
	return domain.Conflict("test-run-final", "%s is a skill's test run, which cannot be changed or revived; re-run it instead", s.ID)
}
