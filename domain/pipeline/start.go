package pipeline

import (
	"fmt"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Started pins all that a session depends on. Its body is the opening message.
type Started struct {
	ID         string               `json:"id"`
	Stage      Stage                `json:"stage"`
	Skill      skill.Pin            `json:"skill"`
	Repository workspace.Repository `json:"repository"`
	Base       string               `json:"base"` // The commit that its agent reads.
	// Source is the path of the artifact that it goes on from, and SourceSession what wrote that.
	Source        string        `json:"source,omitempty"`
	SourceSession string        `json:"sourceSession,omitempty"`
	IdleTimeout   time.Duration `json:"idleTimeoutNs"`
	Message       string        `json:"-"`
}

// Numbered records that a session's id is taken.
type Numbered struct {
	ID string `json:"id"`
}

func (Started) Type() (string, int)  { return "session.started", 1 }
func (Numbered) Type() (string, int) { return "session.numbered", 1 }
func (e Started) Body() string       { return e.Message }

const maxMessage = 256 << 10

// Start begins a session.
type Start Started

func (c Start) Decide(s State) ([]domain.Event, error) {
	switch {
	case s.ID != "":
		return nil, domain.Conflict("session-exists", "another server has just started session %s; try again", c.ID)
	case len(c.Message) > maxMessage:
		return nil, domain.Invalid("invalid-message", "a message holds at most %d KiB; put the rest in a file and name it", maxMessage>>10)
	}
	return domain.Events(Started(c))
}

// NextID returns the id that the next session gets.
func NextID(taken domain.Counter) string { return fmt.Sprintf("f%d", taken+1) }

// Number takes the next id.
type Number struct{}

func (Number) Decide(taken domain.Counter) ([]domain.Event, error) {
	return domain.Events(Numbered{NextID(taken)})
}
