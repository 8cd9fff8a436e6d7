package composition

import (
	"slices"
	"strings"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/revision"
)

// Status is how a turn stands.
type Status string

// The statuses. Only a completed turn's workflow changes are kept.
const (
	Running     Status = "running"
	Completed   Status = "completed"
	Interrupted Status = "interrupted"
	Failed      Status = "failed"
)

// Turn is what a composition knows of one of its conversation's turns.
type Turn struct {
	ID, RetryOf string
	Selection
	Status               Status
	Time                 time.Time
	RequestedAt, EndedAt domain.Position
	Wrote                bool

	// Base is the workflow as the turn found it. With the Proposals, it is the turn's working copy.
	Base      revision.Revision
	Proposals []domain.Position

	// Its change set, if it has one.
	Outcome               Outcome
	Result                string
	OfferedAt, ResolvedAt domain.Position
}

// Selection is what a person has selected on the canvas.
type Selection struct {
	NodeIDs []string `json:"nodeIds,omitempty"`
	EdgeIDs []string `json:"edgeIds,omitempty"`
}

// TurnRequested records that the agent is to work. Its body is the person's message, if there is one.
type TurnRequested struct {
	Turn string `json:"turn"`
	Selection
	// RetryOf is the turn whose stale change set is to be made again.
	RetryOf string `json:"retryOf,omitempty"`
	Message string `json:"-"`
}

// TurnFinished records that the agent works no more. Unless it completed, its body says why.
type TurnFinished struct {
	Turn   string `json:"turn"`
	Status Status `json:"status"`
	Reason string `json:"-"`
}

func (TurnRequested) Type() (string, int) { return "composition.turn-requested", 1 }
func (TurnFinished) Type() (string, int)  { return "composition.turn-finished", 1 }
func (e TurnRequested) Body() string      { return e.Message }
func (e TurnFinished) Body() string       { return e.Reason }

func (s State) evolveTurns(r domain.Recorded) State {
	switch e := r.Event.(type) {
	case TurnRequested:
		workflow, _ := s.Workflow()
		// A turn that ended before its agent started leaves its id to the next.
		s.Turns = append(slices.DeleteFunc(slices.Clone(s.Turns), func(turn Turn) bool { return turn.ID == e.Turn }), Turn{
			ID: e.Turn, RetryOf: e.RetryOf, Selection: e.Selection, Status: Running, Time: r.Time, RequestedAt: r.Position, Base: workflow.Head(),
		})
	case ChangesProposed:
		s.Turns = s.withTurn(e.Turn, func(turn *Turn) { turn.Proposals = append(slices.Clip(turn.Proposals), r.Position) })
	case ChangeSetOffered:
		s.Turns = s.withTurn(e.Turn, func(turn *Turn) { turn.Outcome, turn.Result, turn.OfferedAt = Pending, e.Result, r.Position })
	case ChangeSetResolved:
		s.Turns = s.withTurn(e.Turn, func(turn *Turn) { turn.Outcome, turn.ResolvedAt = e.Outcome, r.Position })
	case TurnFinished:
		s.Turns = s.withTurn(e.Turn, func(turn *Turn) { turn.Status, turn.EndedAt = e.Status, r.Position })
		if turn, _ := s.Turn(e.Turn); e.Status == Completed {
			s.ToldAt = turn.RequestedAt
		}
	}
	return s
}

func (s State) withTurn(id string, change func(*Turn)) []Turn {
	at := slices.IndexFunc(s.Turns, func(turn Turn) bool { return turn.ID == id })
	if at < 0 {
		return s.Turns
	}
	turns := slices.Clone(s.Turns)
	change(&turns[at])
	return turns
}

func (s State) firstTurn(matches func(Turn) bool) (Turn, bool) {
	if at := slices.IndexFunc(s.Turns, matches); at >= 0 {
		return s.Turns[at], true
	}
	return Turn{}, false
}

// Turn returns the turn with an id.
func (s State) Turn(id string) (Turn, bool) {
	return s.firstTurn(func(turn Turn) bool { return turn.ID == id })
}

// Working returns the turn that has not finished, if there is one.
func (s State) Working() (Turn, bool) {
	return s.firstTurn(func(turn Turn) bool { return turn.Status == Running })
}

var errWorking = domain.Conflict("turn-running", "the AI is working on a turn; wait for its end, or interrupt it")

// During returns a turn if it is the running one.
func (s State) During(id string) (Turn, error) {
	if turn, working := s.Working(); working && turn.ID == id && !s.Deleted {
		return turn, nil
	}
	return Turn{}, conversation.ErrTurnEnded
}

// Send asks for a turn with a person's message.
type Send struct {
	Turn, Message string
	Selection
}

func (c Send) Decide(s State) ([]domain.Event, error) {
	if strings.TrimSpace(c.Message) == "" || len(c.Message)+len(strings.Join(slices.Concat(c.NodeIDs, c.EdgeIDs), " ")) > maxText {
		return nil, domain.Invalid("invalid-message", "a message needs some text, and holds at most %d KiB with its selection", maxText>>10)
	}
	if _, working := s.Working(); working {
		return nil, errWorking
	}
	return domain.Events(TurnRequested{Turn: c.Turn, Selection: c.Selection, Message: c.Message})
}

// GoOn asks for a turn that only brings the agent the answers which it stopped for.
type GoOn struct {
	Turn string
}

func (c GoOn) Decide(s State) ([]domain.Event, error) {
	if _, working := s.Working(); working || !s.Exists() {
		return nil, nil
	}
	return domain.Events(TurnRequested{Turn: c.Turn})
}

// Finish ends the running turn. What a completed one proposed becomes one change set, which live mode applies at once.
type Finish struct {
	Status Status
	Reason string
	Next   string // The id that a retry would have.
	Texts  Texts  // Those of Turn.Quoted, and the workflow.
}

func (c Finish) Decide(s State) ([]domain.Event, error) {
	turn, working := s.Working()
	if !working {
		return nil, conversation.ErrTurnEnded
	}
	finished := TurnFinished{turn.ID, c.Status, c.Reason}
	if c.Status != Completed || len(turn.Proposals) == 0 || s.Deleted {
		return domain.Events(finished)
	}
	set, result, err := turn.WorkingCopy(c.Texts)
	if err != nil {
		return domain.Events(TurnFinished{turn.ID, Failed, "Its workflow changes are lost: " + err.Error()})
	}
	turn.Result = result.Hash
	events := []domain.Event{ChangeSetOffered{turn.ID, result.Hash, domain.JSON(set)}}
	if s.Mode == Review {
		return append(events, finished), nil
	}
	if applied, fits := s.apply(turn, set, c.Texts); fits {
		return append(append(events, applied...), finished), nil
	}
	resolved, retry := turn.stale(c.Next)
	return append(append(events, resolved, finished), retry...), nil
}
