package skill

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/turnlog/turnlog/domain"
)

// InputNamed records a new input, or a new name of one. A slash in the name makes a folder.
type InputNamed struct {
	Input int    `json:"input"`
	Name  string `json:"name"`
}

// InputWritten records an input's text, which is its body.
type InputWritten struct {
	Input   int    `json:"input"`
	Content string `json:"-"`
}

// InputChecksSet records all of an input's checks. Its body lists them as JSON.
type InputChecksSet struct {
	Input  int     `json:"input"`
	Checks []Check `json:"-"`
}

// InputDeleted records that an input is no longer offered. Its test runs keep their own copies.
type InputDeleted struct {
	Input int `json:"input"`
}

func (InputNamed) Type() (string, int)     { return "skill.input-named", 1 }
func (InputWritten) Type() (string, int)   { return "skill.input-written", 1 }
func (InputChecksSet) Type() (string, int) { return "skill.input-checks-set", 1 }
func (InputDeleted) Type() (string, int)   { return "skill.input-deleted", 1 }
func (e InputWritten) Body() string        { return e.Content }
func (e InputChecksSet) Body() string      { return EncodeChecks(e.Checks) }

// Input is a saved text to try a skill on.
type Input struct {
	ID                   int
	Name                 string
	ContentAt, ChecksAt  domain.Position
	CreatedBy            domain.Actor
	CreatedAt, UpdatedAt time.Time
	Deleted              bool
}

// Read returns an input's text and checks, from the bodies at ContentAt and ChecksAt. Checks that
// were purged become one that says so and fails, since without any every output would pass.
func (i Input) Read(texts map[domain.Position]string) (content string, checks []Check) {
	if body := texts[i.ChecksAt]; body != "" && json.Unmarshal([]byte(body), &checks) != nil {
		checks = []Check{{Contains, domain.PurgedText}}
	}
	return texts[i.ContentAt], checks
}

// Input returns an input that was not deleted.
func (s State) Input(id int) (Input, error) {
	if id < 1 || id > len(s.Inputs) || s.Inputs[id-1].Deleted {
		return Input{}, domain.NotFound("input-not-found", "%s has no input %d", s.Name, id)
	}
	return s.Inputs[id-1], nil
}

// SavedInputs returns the inputs that were not deleted, by name and then by age.
func (s State) SavedInputs() []Input {
	inputs := slices.DeleteFunc(slices.Clone(s.Inputs), func(i Input) bool { return i.Deleted })
	slices.SortStableFunc(inputs, func(a, b Input) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return inputs
}

func (s State) withInput(id int, r domain.Recorded, change func(*Input)) State {
	if s.Inputs = slices.Clone(s.Inputs); id > len(s.Inputs) {
		s.Inputs = append(s.Inputs, Input{ID: id, CreatedBy: r.Actor, CreatedAt: r.Time})
	}
	s.Inputs[id-1].UpdatedAt = r.Time
	change(&s.Inputs[id-1])
	return s
}

// The limits of inputs.
const (
	MaxInputs    = 1000
	maxInputName = 500 // Characters.
	maxInputSize = 1 << 20
)

// AddInput saves a new input.
type AddInput struct {
	Name, Content string
	Checks        []Check
}

func (c AddInput) Decide(s State) ([]domain.Event, error) {
	if len(s.SavedInputs()) >= MaxInputs {
		return nil, domain.Unusable("too-many-inputs", "a skill has at most %d inputs", MaxInputs)
	}
	change := ChangeInput{ID: len(s.Inputs) + 1, Name: &c.Name, Content: &c.Content}
	if len(c.Checks) > 0 {
		change.Checks = &c.Checks
	}
	return change.events()
}

// ChangeInput changes whatever is not nil. A new name can move the input to another folder.
type ChangeInput struct {
	ID            int
	Name, Content *string
	Checks        *[]Check
}

func (c ChangeInput) Decide(s State) ([]domain.Event, error) {
	if _, err := s.Input(c.ID); err != nil {
		return nil, err
	}
	return c.events()
}

func (c ChangeInput) events() (events []domain.Event, _ error) {
	if c.Name != nil {
		name := TidyName(*c.Name)
		if name == "" || utf8.RuneCountInString(name) > maxInputName || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, domain.Invalid("invalid-name", "an input needs a name of 1 to %d characters, on one line", maxInputName)
		}
		events = append(events, InputNamed{c.ID, name})
	}
	if c.Content != nil {
		if strings.TrimSpace(*c.Content) == "" || len(*c.Content) > maxInputSize {
			return nil, domain.Invalid("invalid-input", "an input needs some text, and holds at most %d MiB", maxInputSize>>20)
		}
		events = append(events, InputWritten{c.ID, *c.Content})
	}
	if c.Checks != nil {
		if err := ValidateChecks(*c.Checks); err != nil {
			return nil, err
		}
		events = append(events, InputChecksSet{c.ID, *c.Checks})
	}
	return events, nil
}

// TidyName returns an input's name as it is saved: without space around its slashes, or empty folders.
func TidyName(name string) string {
	var parts []string
	for part := range strings.SplitSeq(name, "/") {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "/")
}

// DeleteInput takes an input out of the list.
type DeleteInput struct {
	ID int
}

func (c DeleteInput) Decide(s State) ([]domain.Event, error) {
	if _, err := s.Input(c.ID); err != nil {
		return nil, err
	}
	return domain.Events(InputDeleted{c.ID})
}
