// Package provider tracks the rate limit of whoever serves an agent's model, across runs.
// It is internal to the turnlog binary.
package provider

import (
	"time"

	"github.com/turnlog/turnlog/domain"
)

// State is one provider's limit.
type State struct {
	Until   time.Time
	strikes int // Limits since the last turn that went through.
}

// Limited records that the provider takes no work until a time.
type Limited struct {
	Until time.Time `json:"until"`
}

// Recovered records that a turn went through again.
type Recovered struct{}

func (Limited) Type() (string, int)   { return "provider.limited", 1 }
func (Recovered) Type() (string, int) { return "provider.recovered", 1 }

// Evolve folds one event.
func Evolve(s State, r domain.Recorded) State {
	switch e := r.Event.(type) {
	case Limited:
		s.Until = e.Until
		s.strikes++
	case Recovered:
		s.strikes = 0
	}
	return s
}

const (
	firstBackOff   = 30 * time.Second
	longestBackOff = 30 * time.Minute
	// longestLimit has room for a monthly quota. A later reset is a misreading, and would hold every run of the agent.
	longestLimit = 32 * 24 * time.Hour
)

// Limit reports a refusal. Without a reset time that lies ahead, each one in a row doubles the wait.
type Limit struct {
	Now, ResetAt time.Time
}

func (c Limit) Decide(s State) ([]domain.Event, error) {
	until := c.ResetAt
	if !until.After(c.Now) || until.Sub(c.Now) > longestLimit {
		if s.Until.After(c.Now) {
			return nil, nil // Parallel turns met the same limit.
		}
		until = c.Now.Add(min(firstBackOff<<min(s.strikes, 10), longestBackOff))
	}
	if !until.After(s.Until) {
		return nil, nil
	}
	return domain.Events(Limited{Until: until.UTC()})
}

// Recover reports a turn that went through.
type Recover struct{}

func (Recover) Decide(s State) ([]domain.Event, error) {
	if s.strikes == 0 {
		return nil, nil
	}
	return domain.Events(Recovered{})
}
