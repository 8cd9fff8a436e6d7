package conversation

import (
	"regexp"
	"unicode/utf8"

	"github.com/turnlog/turnlog/domain"
)

// DocumentWritten records a new version of a text that the agent wrote for people. Its body is the text.
type DocumentWritten struct {
	Name string `json:"name"`
	Text string `json:"-"`
}

// FileAttached records a file that the agent picked for people to see. Its body is the file.
type FileAttached struct {
	Name    string `json:"name"`
	Content string `json:"-"`
}

func (DocumentWritten) Type() (string, int) { return "document.written", 1 }
func (FileAttached) Type() (string, int)    { return "document.attached", 1 }
func (e DocumentWritten) Body() string      { return e.Text }
func (e FileAttached) Body() string         { return e.Content }
func (FileAttached) Verbatim()              {}

var documentName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN _.,()+-]*$`)

// KeepDocument stores a text or a file under a name.
type KeepDocument struct {
	Attempt       int
	Name, Content string
	IsFile        bool
}

func (c KeepDocument) Decide(s State) ([]domain.Event, error) {
	switch {
	case utf8.RuneCountInString(c.Name) > 128 || !documentName.MatchString(c.Name):
		return nil, domain.Invalid("invalid-document", "name %q: use up to 128 letters, digits, spaces and _.,()+-", c.Name)
	case len(c.Content) > domain.MaxBody:
		return nil, domain.Invalid("invalid-document", "%s is larger than %d MiB", c.Name, domain.MaxBody>>20)
	case c.IsFile:
		return During{c.Attempt, FileAttached{c.Name, c.Content}}.Decide(s)
	}
	return During{c.Attempt, DocumentWritten{c.Name, c.Content}}.Decide(s)
}
