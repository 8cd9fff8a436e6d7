// Package runsummary is the read model of runs. It is internal to the turnlog binary.
package runsummary

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/projections"
)

// Table has a row for each run. The open ones may have work to do.
var Table = projections.Table[Run]{
	Name: "run_summary", Version: 1, Key: key, Fold: fold,
	Open: func(r Run) bool { return !r.Status.Ended() || len(r.Underway) > 0 || r.Baseline == run.Trying },
}

// Listed leaves out skills' test runs, which only their ids lead to.
var Listed = Table.Where(func(r Run) bool { return !r.IsTest() })

func key(r domain.Recorded) string {
	if r.IsActivity() || !domain.IsRun(r.Scope) {
		return ""
	}
	return r.Scope
}

// Run is a run as people see it.
type Run struct {
	run.Started               // Without its graph, which the board has.
	Status                    run.Status
	Tasks, Landed, Unverified int
	Baseline                  run.Baseline
	BaselineAt                domain.Position // Of the latest try's end.
	Collected                 bool            // What its tasks had left has been freed.
	PullRequest               string
	Underway                  map[string]bool
	Usage                     *agent.Usage
	PendingDecisions          int
	Held                      run.Held
	LostHosts                 []string
	Merged                    Merge
	LastEvent                 LastEvent
	Position                  domain.Position // Of the last event.

	StartedAt, EndedAt time.Time
}

// Merge is the latest try at merging the run's branch.
type Merge struct {
	Into, Commit string
	RefusalAt    domain.Position
}

// LastEvent is the latest thing that happened.
type LastEvent struct {
	Time             time.Time
	Kind, Task, Text string
}

// fold is the whole model.
func fold(s Run, r domain.Recorded) Run {
	switch e := r.Event.(type) {
	case run.Started:
		s = Run{Started: e, Tasks: len(e.Graph), StartedAt: r.Time}
		s.Graph = nil
	case run.TaskMoved:
		underway := map[string]bool{e.Task: true}
		maps.Copy(underway, s.Underway)
		if s.Underway = underway; !e.Underway() {
			delete(underway, e.Task)
		}
		if e.Landed() {
			s.Landed, s.Merged = s.Landed+1, Merge{} // An earlier merge no longer holds the whole branch.
		}
	case run.Replanned:
		s.Plan, s.Tasks = e.Plan, len(e.Graph)
	case run.Extended:
		s.Tasks++
	case run.Synced:
		s.Base = e.Base
	case run.Collected:
		s.Collected = true
	case run.BaselineEnded:
		s.BaselineAt = r.Position
	case run.ProposalEnded:
		s.PullRequest = cmp.Or(e.URL, s.PullRequest)
		if warning := e.Warning(); warning != "" && !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(slices.Clip(s.Warnings), warning)
		}
	case task.Landed:
		if e.Unverified {
			s.Unverified++
		}
	case run.HostLost:
		if !slices.Contains(s.LostHosts, e.Host) {
			s.LostHosts = append(slices.Clip(s.LostHosts), e.Host)
		}
	case run.Held:
		s.Held = e
	case run.Released:
		s.Held = run.Held{}
	case run.Merged:
		s.Merged = Merge{Into: e.Into, Commit: e.Commit}
	case run.MergeRefused:
		s.Merged = Merge{Into: e.Into, RefusalAt: r.Position}
	case conversation.UsageReported:
		s.Usage = agent.Sum(s.Usage, e.Usage)
	case conversation.DecisionRequested:
		s.PendingDecisions++
	case conversation.DecisionAnswered, conversation.DecisionWithdrawn:
		s.PendingDecisions--
	}
	s.Baseline = s.Baseline.After(r.Event)
	if status := s.Status.After(r.Event); status != s.Status {
		if s.Status, s.EndedAt = status, (time.Time{}); status.Ended() {
			s.EndedAt = r.Time
		}
	}
	s.Position, s.LastEvent = r.Position, LastEvent{Time: r.Time, Kind: r.Type, Task: r.Task(), Text: Describe(r)}
	return s
}
