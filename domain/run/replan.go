package run

import (
	"slices"

	"github.com/turnlog/turnlog/domain"
)

// Replanned replaces the graph, and drops the documents. Its body is the plan's new shared text.
type Replanned struct {
	Plan   string `json:"plan"`
	Graph  []Node `json:"graph"` // Every task that the run has ever had.
	Shared string `json:"-"`
}

// Extended records a task that the plan did not have.
type Extended struct {
	Node
}

// Synced records that the run's branch now holds a newer commit of its base.
type Synced struct {
	Base string `json:"base"`
}

func (Replanned) Type() (string, int) { return "run.replanned", 1 }
func (Extended) Type() (string, int)  { return "run.extended", 1 }
func (Synced) Type() (string, int)    { return "run.synced", 1 }
func (e Replanned) Body() string      { return e.Shared }

// Note records an event on which the run has nothing to decide.
type Note struct {
	Event domain.Event
}

func (c Note) Decide(State) ([]domain.Event, error) { return domain.Events(c.Event) }

// Replan gives the run the graph of a changed plan. Tasks that Graph lacks keep their old places.
type Replan Replanned

func (c Replan) Decide(s State) ([]domain.Event, error) {
	if s.IsTest() {
		return nil, s.errTestRun()
	}
	next := State{}.withGraph(c.Graph)
	kept := slices.DeleteFunc(slices.Clone(s.Graph), func(node Node) bool { return next.Standing(node.Task).State != "" })
	for i, node := range kept {
		if next.Standing(node.Lead).State != "" {
			kept[i].Lead = "" // It has left its phase.
		}
	}
	replanned := Replanned{c.Plan, append(kept, c.Graph...), c.Shared}
	events, next := []domain.Event{replanned}, s.withGraph(replanned.Graph)
	for _, node := range c.Graph {
		if node.Lead != "" {
			continue
		}
		standing := next.Standing(node.Task)
		wasLed := s.Standing(node.Task).State != "" && s.Graph[s.index[node.Task]].Lead != ""
		if wasLed || !standing.Underway() && !standing.Stopped() {
			standing = FirstStanding(node.Deps)
		}
		events = append(events, next.move(node.Task, standing)...)
	}
	return events, nil
}

// Reopen sets a run going that has ended by itself, because its tasks have changed.
type Reopen struct{}

func (Reopen) Decide(s State) ([]domain.Event, error) {
	if s.IsTest() {
		return nil, s.errTestRun()
	}
	if s.Status == Failed || s.Status == Done && !s.AllSettled() {
		return domain.Events(Restarted{})
	}
	return nil, nil
}
