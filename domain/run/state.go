// Package run decides for a run as a whole: its graph, its slots, its landing queue and its end.
// It is internal to the turnlog binary.
package run

import (
	"regexp"
	"slices"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

// Status is where a run stands.
type Status string

// The statuses. A run that is Failed or Killed can be revived.
const (
	Running Status = "RUNNING"
	Paused  Status = "PAUSED"
	Done    Status = "DONE"
	Failed  Status = "ERROR"
	Killed  Status = "KILLED"
)

// Ended reports whether nothing more will happen without a person.
func (s Status) Ended() bool { return s != Running && s != Paused }

// State is a run, folded from its stream.
type State struct {
	Started
	SharedAt  domain.Position // Where the plan's shared text is.
	Status    Status
	Queue     []string  // The tasks that wait to land, the next one first.
	HeldUntil time.Time // A rate limit holds the run until then.
	Spent     agent.Usage
	Limit     agent.Budget
	MergeDue  bool // The run is to merge by itself, and has not tried yet.
	Queued    bool // It is a test run that waits for its turn.
	Expired   bool // It is a test run whose files have been freed.

	Baseline    Baseline
	Documents   []Document
	Attachments []Attachment

	graph
	placement
	standings  []Standing // One for each of Graph.
	setGoingAt domain.Position
}

// Evolve folds one event. It never changes what s shares with earlier states.
func Evolve(s State, r domain.Recorded) State {
	s.Status, s.Baseline = s.Status.After(r.Event), s.Baseline.After(r.Event)
	s.placement = s.after(r.Event)
	if setsGoing(r.Event) {
		s.setGoingAt = r.Position
	}
	switch e := r.Event.(type) {
	case Started:
		s.Started, s.SharedAt, s.Limit, s.MergeDue = e, r.Position, e.Budget, e.Merge
		s.Queued = e.IsTest()
		s = s.withGraph(e.Graph)
	case Cleared:
		s.Queued = false
	case Collected:
		s.Expired = s.IsTest()
	case Replanned:
		s.Plan, s.SharedAt, s.Documents = e.Plan, r.Position, nil
		s = s.withGraph(e.Graph)
	case Extended:
		s = s.withGraph(append(slices.Clip(s.Graph), e.Node))
	case DocumentPinned:
		s.Documents = append(slices.Clip(s.Documents), Document{e.Path, r.Position})
	case SourcesAttached:
		s = s.withSources(e, r.Time)
	case Synced:
		s.Base = e.Base
	case TaskMoved:
		s.standings = slices.Clone(s.standings)
		s.standings[s.index[e.Task]] = e.Standing
		s.Queue = slices.DeleteFunc(slices.Clone(s.Queue), func(id string) bool { return id == e.Task })
		if e.State == Reviewed && s.Graph[s.index[e.Task]].Lead == "" {
			s.Queue = append(s.Queue, e.Task)
		}
	case Held:
		s.HeldUntil = e.Until
	case Released:
		s.HeldUntil = time.Time{}
	case Charged:
		s.Spent = s.Spent.Plus(e.Usage)
	case BudgetRaised:
		s.Limit = e.Limit
	case Merged, MergeRefused:
		s.MergeDue = false
	}
	return s
}

// After returns the status that an event leaves a run in.
func (s Status) After(event domain.Event) Status {
	switch event.(type) {
	case Started, Resumed, Restarted:
		return Running
	case WasPaused:
		return Paused
	case Finished:
		return Done
	case Stalled:
		return Failed
	case WasKilled:
		return Killed
	}
	return s
}

// Exists reports whether the run was started.
func (s State) Exists() bool { return s.Status != "" }

// ErrNotFound refuses an unknown run.
func ErrNotFound(id string) error {
	if task := domain.TaskOf(id); task != "" {
		return domain.NotFound("run-not-found", "there is no run %q; give %s for the whole run, or see `turnlog task show %s`", id, domain.ScopeOf(id), task)
	}
	if other := otherScope.FindStringSubmatch(id); other != nil {
		return domain.NotFound("run-not-found", "there is no run %q; try `turnlog %s %s`", id, showsScope[other[1]], id)
	}
	return domain.NotFound("run-not-found", "there is no run %q; `turnlog runs` lists them", id)
}

// The ids of a workflow's run, a session, a composition and a skill look like a run's.
var (
	otherScope = regexp.MustCompile(`^([wfcs])\d+$`)
	showsScope = map[string]string{"w": "workflow status", "f": "compound show", "c": "open", "s": "open"}
)

// Hold says why no agent may start now, or is empty.
func (s State) Hold() Reason {
	switch {
	case s.Status == Killed:
		return ByKill
	case s.OverBudget():
		return ByBudget
	case s.Status == Paused:
		return ByPause
	case s.Queued:
		return ByQueue
	case s.Baseline != "":
		return ByBaseline
	case !s.HeldUntil.IsZero():
		return ByRateLimit
	case slices.ContainsFunc(s.standings, Standing.BlamesAgent):
		return ByAgent
	}
	return ""
}
