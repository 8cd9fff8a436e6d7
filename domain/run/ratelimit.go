package run

import (
	"time"

	"github.com/turnlog/turnlog/domain"
)

// Held records that the run starts no turn until a provider's rate limit ends.
type Held struct {
	Task     string    `json:"task"` // The one that met the limit.
	Provider string    `json:"provider"`
	Until    time.Time `json:"until"`
}

// Released records that the wait is over.
type Released struct{}

func (Held) Type() (string, int)     { return "ratelimit.wait", 1 }
func (Released) Type() (string, int) { return "ratelimit.done", 1 }
func (e Held) AboutTask() string     { return e.Task }

// Hold makes the run wait for a provider.
type Hold Held

func (c Hold) Decide(s State) ([]domain.Event, error) {
	if !c.Until.After(s.HeldUntil) {
		return nil, nil
	}
	return domain.Events(Held(c))
}
