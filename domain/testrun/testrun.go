// Package testrun decides for the test runs of skills. A test run is an ordinary task in a hidden run
// of its own, whose id it shares; this package holds only what those two do not know.
// It is internal to the turnlog binary.
package testrun

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/task"
)

// CheckTimeout is how long each check's command may take.
const CheckTimeout = 5 * time.Minute

// The limits of what one request starts.
const (
	maxBatch      = 500
	maxBatchBytes = 64 << 20
)

// CheckBatch refuses more test runs, or more bytes of their inputs, than belong in one append.
func CheckBatch(runs, bytes int) error {
	if runs > maxBatch || bytes > maxBatchBytes {
		return domain.Unusable("too-many-test-runs", "that is %d test runs with %d MiB of input; start at most %d with %d MiB at a time",
			runs, bytes>>20, maxBatch, maxBatchBytes>>20)
	}
	return nil
}

// TaskID returns the id of a test run's task.
func TaskID(id string) string { return task.ID(id, "test") }

// Started records what a hidden run is the test of. Its body is the checks, as JSON.
type Started struct {
	ID         string        `json:"id"`
	Batch      string        `json:"batch"` // The first of those that were started with it.
	Skill      int           `json:"skill"`
	Version    int           `json:"version"`
	Input      int           `json:"input,omitempty"` // 0 for a text that was not saved.
	InputName  string        `json:"inputName,omitempty"`
	RerunOf    string        `json:"rerunOf,omitempty"`
	CheckCount int           `json:"checks,omitempty"`
	Checks     []skill.Check `json:"-"`
}

// Deleted records that a test run is no longer shown, and is the intent to free its files.
type Deleted struct {
	Skill int `json:"skill"`
}

func (Started) Type() (string, int) { return "test-run.started", 1 }
func (Deleted) Type() (string, int) { return "test-run.deleted", 1 }
func (e Started) Body() string      { return skill.EncodeChecks(e.Checks) }

// State is a test run, folded from its stream.
type State struct {
	Started
	ChecksAt domain.Position
	Deleted  bool
}

// Evolve folds one event.
func Evolve(s State, r domain.Recorded) State {
	switch e := r.Event.(type) {
	case Started:
		s = State{Started: e, ChecksAt: r.Position}
	case Deleted:
		s.Deleted = true
	}
	return s
}

// Of reports whether this is a test run of a skill that has not been deleted.
func (s State) Of(skillID int) bool { return s.ID != "" && s.Skill == skillID && !s.Deleted }

// PinnedChecks decodes the checks. If they were purged, each says so, and fails.
func (s State) PinnedChecks(texts map[domain.Position]string) []skill.Check {
	var checks []skill.Check
	if json.Unmarshal([]byte(texts[s.ChecksAt]), &checks) != nil {
		return slices.Repeat([]skill.Check{{Kind: skill.Contains, Value: domain.PurgedText}}, s.CheckCount)
	}
	return checks
}

// ErrNotFound refuses an unknown test run.
func ErrNotFound(id string) error {
	return domain.NotFound("test-run-not-found", "the skill has no test run %q", id)
}

// Start marks a new run as a test.
type Start Started

func (c Start) Decide(State) ([]domain.Event, error) {
	c.CheckCount = len(c.Checks)
	return []domain.Event{Started(c)}, skill.ValidateChecks(c.Checks)
}

// Delete takes a test run that is over out of its skill's history.
type Delete struct {
	ID    string
	Skill int
	Run   run.State
}

func (c Delete) Decide(s State) ([]domain.Event, error) {
	switch {
	case !s.Of(c.Skill):
		return nil, ErrNotFound(c.ID)
	case !c.Run.AtRest():
		return nil, domain.Unusable("test-run-active", "test run %s has not ended; cancel it first", s.ID)
	}
	return domain.Events(Deleted{c.Skill})
}
