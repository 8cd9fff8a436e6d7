package run

import (
	"github.com/turnlog/turnlog/domain"
)

// DocumentPinned holds, as its body, an uncommitted document that agents get and that never lands.
type DocumentPinned struct {
	Path    string `json:"path"` // In the workspace.
	Content string `json:"-"`
}

func (DocumentPinned) Type() (string, int) { return "run.document", 1 }
func (e DocumentPinned) Body() string      { return e.Content }

// DocumentFolder holds, in a workspace, the documents that cannot stand at their own paths.
const DocumentFolder = ".turnlog/"

// Document is a pinned document, by the position of its content.
type Document struct {
	Path string
	At   domain.Position
}
