// Package conversation decides for one agent's series of turns, with the steers and decisions
// that pass between it and a person. It is internal to the turnlog binary.
package conversation

import (
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/workspace"
)

// State is a conversation, folded from its stream. It holds positions, never text.
type State struct {
	Opened
	Attempt int // How many turns have started.
	Running bool
	Mode    Mode // Of the latest turn.
	Session agent.Session
	Usage   agent.Usage

	Interrupt Interruption    // Asked for the running turn, if any.
	Last      TurnEnded       // How the latest finished turn ended.
	ReplyAt   domain.Position // Where its last message is.
	Report    *Report         // What the agent declared in the latest turn.
	NoteAt    domain.Position // The grounds of its latest verdict in any turn.

	Steers    []Note     // Queued for the next turn.
	Decisions []Decision // In the order asked.
	// Unheard are steers that went into a prompt which the agent may never have read.
	Unheard []Note
	Heard   []Note // The steers that it has read.
	steered int

	Turns      []workspace.Change // What each did to the files.
	Undos      Undos
	undosHeard int
}

// Note is a steer, by the position of its text.
type Note struct {
	ID string
	At domain.Position
}

// Evolve folds one event. It never changes what s shares with earlier states.
func Evolve(s State, r domain.Recorded) State {
	switch e := r.Event.(type) {
	case Opened:
		s.Opened = e
	case TurnStarted:
		s.Attempt, s.Running, s.Mode, s.Report = e.Attempt, true, e.Mode, nil
		s.Turns = append(slices.Clip(s.Turns), workspace.Change{From: e.Before})
	case Undone, UndoSettled:
		s.Undos = s.Undos.After(e)
	case SessionStarted:
		s.Session = e.Session
	case Relocated:
		s.Session = agent.Session{}
	case UsageReported:
		s.Usage = s.Usage.Plus(e.Usage)
	case Reported:
		s.Report, s.NoteAt = &Report{Verdict: e.Verdict, At: r.Position}, r.Position
	case InterruptRequested:
		s.Interrupt = e.Reason
	case TurnEnded:
		s.Running, s.Interrupt, s.Last, s.ReplyAt = false, "", e, r.Position
		s.Turns = slices.Clone(s.Turns)
		s.Turns[len(s.Turns)-1].To = e.After
		if e.Session.ID != "" {
			s.Session = e.Session
		}
		if e.heard() {
			s.Heard, s.Unheard, s.undosHeard = slices.Concat(s.Heard, s.Unheard), nil, len(s.Undos)
			s.Decisions = s.withDecisions(func(d *Decision) { d.Unheard = false })
		}
	case SteerRequested:
		s.Steers = append(slices.Clip(s.Steers), Note{e.ID, r.Position})
		s.steered++
	case SteerConsumed:
		at := slices.IndexFunc(s.Steers, func(n Note) bool { return n.ID == e.ID })
		s.Unheard = append(slices.Clip(s.Unheard), s.Steers[at])
		s.Steers = slices.Delete(slices.Clone(s.Steers), at, at+1)
	default:
		s.Decisions = s.evolveDecisions(r)
	}
	return s
}

// Opened records who a conversation is with. One that only holds decisions has no agent.
type Opened struct {
	ID    string        `json:"id"`
	Agent agent.Binding `json:"agent,omitzero"`
}

func (Opened) Type() (string, int) { return "conversation.opened", 1 }

// Open begins a conversation, unless it has begun.
type Open Opened

func (c Open) Decide(s State) ([]domain.Event, error) {
	if s.ID != "" {
		return nil, nil
	}
	return domain.Events(Opened(c))
}

// HasNews reports whether a person has said something that the agent has not been told.
func (s State) HasNews() bool {
	return len(s.Steers) > 0 || slices.ContainsFunc(s.Decisions, Decision.isNews)
}

func (s State) task() string { return domain.TaskOf(s.ID) }
