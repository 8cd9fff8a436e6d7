package workflowrun

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/workflow"
)

// MaxVisits ends a run that loops for ever.
const MaxVisits = 1000

// nextID returns the id that the next run gets.
func nextID(taken domain.Counter) string { return fmt.Sprintf("w%d", taken+1) }

// Number takes the next id.
type Number struct{}

func (Number) Decide(taken domain.Counter) ([]domain.Event, error) {
	return domain.Events(Numbered{ID: nextID(taken)})
}

// Start begins a run, and takes it as far as it goes without work.
type Start struct {
	Started
	Graph *workflow.Workflow
	Now   time.Time
}

func (c Start) Decide(State) (_ []domain.Event, err error) {
	if c.Inputs, err = Conform(c.Graph.Inputs(), c.Inputs); err != nil {
		return nil, Refuse(err)
	}
	after, err := c.Graph.Start(c.ID, c.Inputs, workflow.Host{Now: c.Now})
	if err != nil {
		return nil, Refuse(err)
	}
	return append([]domain.Event{c.Started}, changes(c.Graph, workflow.Instance{Context: c.Inputs}, after, 0)...), nil
}

// Refuse words the reason why a workflow cannot start.
func Refuse(err error) error {
	if problems, ok := errors.AsType[workflow.Problems](err); ok {
		return domain.Unusable("invalid-workflow", "it cannot run: %v", problems)
	}
	return domain.Invalid("invalid-inputs", "the inputs do not fit: %v", err)
}

// Result is how a visit's work ended: with an output, an error, or a receiver's timeout.
type Result struct {
	Output   workflow.Object
	Err      error
	TimedOut bool
	Signal   domain.Position
	Printed  string
}

// Report moves a run on by a visit's result. One that comes late, or from an earlier attempt, is dropped.
type Report struct {
	Result
	Visit, Attempt int
	Graph          *workflow.Workflow
	Texts          Texts // With the context.
	Now            time.Time
	Chance         float64
}

func (c Report) Decide(s State) (events []domain.Event, err error) {
	if !s.Awaits(c.Visit) || s.Visits[c.Visit].Attempt != c.Attempt {
		return nil, nil
	}
	if c.Printed != "" {
		events = append(events, Printed{c.Visit, c.Printed})
	}
	before, node := s.Instance(c.Texts), s.Visits[c.Visit].Node
	host := workflow.Host{Now: c.Now, Chance: c.Chance, Recover: workflow.RetryByPolicy}
	var after workflow.Instance
	switch {
	case before.Context == nil:
		return append(events, Ended{workflow.Failed, "the run's context can no longer be read: it was purged, or a secret was masked in it"}), nil
	case c.TimedOut:
		after = c.Graph.TimeOut(before, node, host)
	case c.Err != nil:
		after, err = c.Graph.Fail(before, node, c.Err, host)
	default:
		after, err = c.Graph.Complete(before, node, c.Output, host)
	}
	return append(events, changes(c.Graph, before, after, c.Signal)...), err
}

// changes tells a step as events. Signal is what the node that it began with has taken.
func changes(graph *workflow.Workflow, before, after workflow.Instance, signal domain.Position) (events []domain.Event) {
	for n, v := range after.History {
		if n >= len(before.History) {
			node, _ := graph.Node(v.NodeID)
			events, signal = append(events, Entered{Visit: n, Node: v.NodeID, Kind: node.Type, Edge: v.EdgeID, Branch: v.BranchID, Details: detailsOf(v)}), 0
		} else if !before.History[n].CompletedOn.IsZero() {
			continue
		}
		if !v.CompletedOn.IsZero() {
			events = append(events, Left{Visit: n, Signal: signal, Output: v.Output})
		}
		if v.Error != "" {
			events = append(events, Faulted{Visit: n, Attempt: v.Attempt, RetryAt: v.RetryAt.UTC(), Error: v.Error})
		}
	}
	moved := Moved{Branches: after.ActiveBranches, JoinArrivals: after.JoinArrivals, Edges: after.EdgeIDs[len(before.EdgeIDs):]}
	if !reflect.DeepEqual(before.Context, after.Context) {
		moved.NewContext, moved.Context = true, after.Context
	}
	switch events = append(events, moved); {
	case after.Status != workflow.Waiting:
		return append(events, Ended{after.Status, after.FailureReason})
	case len(after.History) > MaxVisits:
		return append(events, Ended{workflow.Failed, fmt.Sprintf("the run has entered more than %d nodes", MaxVisits)})
	}
	return events
}

// Launch records that a script is about to run, if the run still waits for that attempt.
type Launch Launched

func (c Launch) Decide(s State) ([]domain.Event, error) {
	if !s.Awaits(c.Visit) || s.Visits[c.Visit].Attempt != c.Attempt {
		return nil, nil
	}
	return domain.Events(Launched(c))
}

// End stops a run, unless it is over.
type End Ended

func (c End) Decide(s State) ([]domain.Event, error) {
	if !s.Unfinished() {
		return nil, nil
	}
	return domain.Events(Ended(c))
}
