package workflowrun

import (
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/workflow"
)

const maxSignals = 1000

// Send gives a run an event from outside.
type Send Signalled

func (c Send) Decide(s State) ([]domain.Event, error) {
	kind, _ := c.Event["type"].(string)
	_, unfit := workflow.Decode([]byte(workflow.Text(c.Event)))
	switch {
	case kind == "":
		return nil, domain.Invalid("invalid-event", "an event needs a type")
	case unfit != nil:
		return nil, domain.Invalid("invalid-event", "%v", unfit)
	case !s.Unfinished():
		return nil, domain.Conflict("workflow-run-ended", "%s has ended as %s", s.ID, s.Status)
	case len(s.Signals) >= maxSignals:
		return nil, domain.Conflict("too-many-events", "a run takes at most %d events", maxSignals)
	}
	return domain.Events(Signalled(c))
}

// Candidates are the events that count for a receiver, the oldest first. A node takes each event once, even in a loop.
func (s State) Candidates(v Visit, node workflow.Node) (positions []domain.Position) {
	from, due := node.Lookback(s.CreatedOn, v.EnteredOn), node.Due(v.EnteredOn)
	for _, signal := range s.Signals {
		taken := slices.ContainsFunc(s.Visits, func(earlier Visit) bool { return earlier.Node == v.Node && earlier.Signal == signal.At })
		if !taken && !signal.Time.Before(from) && (due.IsZero() || !signal.Time.After(due)) {
			positions = append(positions, signal.At)
		}
	}
	return positions
}
