package composition

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/turnlog/turnlog/domain"
)

// ApplyMode says when a turn's change set is applied.
type ApplyMode string

// The modes.
const (
	Live   ApplyMode = "live"   // At the turn's end.
	Review ApplyMode = "review" // When a person accepts it.
)

// Numbered records that a composition has taken the next id.
type Numbered struct {
	ID int `json:"id"`
}

// Created records a new composition. Its body is the goal.
type Created struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Agent string `json:"agent,omitempty"`
	Model string `json:"model,omitempty"`
	Goal  string `json:"-"`
}

// Updated records a composition's name and apply mode, after a change to either.
type Updated struct {
	Name string    `json:"name"`
	Mode ApplyMode `json:"applyMode"`
}

// WasDeleted records the end of a composition. What it published stays.
type WasDeleted struct{}

func (Numbered) Type() (string, int)   { return "composition.numbered", 1 }
func (Created) Type() (string, int)    { return "composition.created", 1 }
func (Updated) Type() (string, int)    { return "composition.updated", 1 }
func (WasDeleted) Type() (string, int) { return "composition.deleted", 1 }
func (e Created) Body() string         { return e.Goal }

// Number takes the next id.
type Number struct{}

func (Number) Decide(taken domain.Counter) ([]domain.Event, error) {
	return domain.Events(Numbered{int(taken) + 1})
}

// The limits.
const (
	maxName  = 200 // Characters.
	maxText  = 64 << 10
	maxItems = 100
)

func checkName(what, name string) error {
	if name == "" || name == "." || name == ".." || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return domain.Invalid("invalid-name", "the %s needs a name of 1 to %d characters, on one line", what, maxName)
	}
	return nil
}

// Create begins a composition.
type Create Created

func (c Create) Decide(State) ([]domain.Event, error) {
	c.Name = strings.TrimSpace(c.Name)
	if err := checkName("composition", c.Name); err != nil {
		return nil, err
	}
	if len(c.Goal) > maxText || len(c.Agent) > maxName || len(c.Model) > maxName {
		return nil, domain.Invalid("invalid-request", "a goal holds at most %d KiB, and an engine or a model %d bytes", maxText>>10, maxName)
	}
	return domain.Events(Created(c))
}

// Update changes whatever is not nil.
type Update struct {
	Name *string
	Mode *ApplyMode
}

func (c Update) Decide(s State) ([]domain.Event, error) {
	present := Updated{s.Name, s.Mode}
	updated := present
	if c.Name != nil {
		updated.Name = strings.TrimSpace(*c.Name)
	}
	if c.Mode != nil {
		updated.Mode = *c.Mode
	}
	if err := checkName("composition", updated.Name); err != nil || updated == present {
		return nil, err
	}
	return domain.Events(updated)
}

// Delete ends a composition.
type Delete struct{}

func (Delete) Decide(State) ([]domain.Event, error) { return domain.Events(WasDeleted{}) }
