package workflow

import (
	"crypto/sha256"
	"fmt"

	"github.com/gowebpki/jcs"

	"github.com/turnlog/turnlog/domain"
)

// Revision names the content of a workflow, an action type or a tool: "sha256:" and the hash of its canonical JSON
// (RFC 8785). The positions of nodes are left out, so moving one changes nothing.
func Revision(document []byte) (string, error) {
	content, err := decodeObject(document)
	if err != nil {
		return "", err
	}
	for _, node := range as[[]any](content["nodes"]) {
		delete(as[Object](node), "position")
	}
	text, err := domain.EncodeJSON(content)
	if err == nil {
		text, err = jcs.Transform(text)
	}
	if err != nil {
		return "", fmt.Errorf("the JSON has no canonical form: %w", err)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text)), nil
}
