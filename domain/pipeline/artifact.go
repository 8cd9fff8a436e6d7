package pipeline

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
)

// Version is a file's content, as the body of an event. The zero Version is no file.
type Version struct {
	At   domain.Position `json:"at"`
	Hash string          `json:"hash"` // Hex SHA-256.
}

// Placed records the intent to write the artifact to a path of the checkout.
type Placed struct {
	Path string `json:"path"`
	// Replaces is an earlier session's artifact that lies there, and that nobody has edited.
	Replaces Version `json:"replaces,omitzero"`
}

// Written records that the artifact is in the checkout.
type Written struct {
	Path string `json:"path"`
}

// WasCompleted records that a session has its artifact, and that any tasks of it are on the board.
type WasCompleted struct {
	Artifact string `json:"artifact"` // An absolute path.
}

func (Placed) Type() (string, int)       { return "artifact.placed", 1 }
func (Written) Type() (string, int)      { return "artifact.written", 1 }
func (WasCompleted) Type() (string, int) { return "session.completed", 1 }

// PlaceArtifact picks the artifact's path. It is asked again if that is taken before the artifact is written.
type PlaceArtifact Placed

func (c PlaceArtifact) Decide(s State) ([]domain.Event, error) {
	if s.Written {
		return nil, nil
	}
	return domain.Events(Placed(c))
}

// ConfirmArtifact reports that the artifact is where it was placed.
type ConfirmArtifact struct{}

func (ConfirmArtifact) Decide(s State) ([]domain.Event, error) {
	if s.Written {
		return nil, nil
	}
	return domain.Events(Written{s.Placed.Path})
}

// Complete ends a session. A second one is refused, and so is the run that would start with it.
type Complete struct{}

func (Complete) Decide(s State) ([]domain.Event, error) {
	if s.settled() || !s.Written {
		return nil, domain.Conflict("session-settled", "session %s has completed or stopped meanwhile", s.ID)
	}
	return domain.Events(WasCompleted{s.ArtifactPath()})
}

// ArtifactPath returns the absolute path of the artifact, or "" before it is written.
func (s State) ArtifactPath() string {
	if !s.Written {
		return ""
	}
	return s.Repository.Path + "/" + s.Placed.Path
}

// Swap is a change to one file. It is made only if the file is as From says.
type Swap struct {
	Path     string
	From, To Version
}

// Reversed returns the swap that takes this one back.
func (s Swap) Reversed() Swap { return Swap{s.Path, s.To, s.From} }

// Writing returns the swap that puts the artifact in place.
func (s State) Writing() Swap { return Swap{s.Placed.Path, s.Placed.Replaces, s.Submission.Artifact} }

// UndoneBy returns the undo that has taken the artifact back, or "".
func (s Session) UndoneBy() string { return s.Talk.Undos.InEffect()[s.Submission.Turn].ID }

// Change returns what a turn or an undo did to the checkout. It is the zero Swap for any turn but the artifact's.
func (s Session) Change(id string) (Swap, error) {
	if undo, ok := s.Talk.Undos.Find(id); ok {
		if len(undo.Covers) == 0 {
			return Swap{}, nil
		}
		undone, err := s.Change(undo.Target)
		return undone.Reversed(), err
	}
	for attempt := range s.Talk.Attempt {
		if conversation.TurnID(s.ID, attempt+1) != id {
			continue
		}
		if s.Written && id == s.Submission.Turn {
			return s.Writing(), nil
		}
		return Swap{}, nil
	}
	return Swap{}, domain.NotFound("turn-not-found", "there is no turn or undo %q; `turnlog compound show %s` names the one that wrote the artifact", id, s.ID)
}
