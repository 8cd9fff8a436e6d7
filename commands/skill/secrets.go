package skill

import (
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
)

// vetFiles refuses files with a secret, since masking it would change them. What only looks like a
// secret passes if a person calls it an example, or if the file had it before.
func (h Handlers) vetFiles(files, before []skill.File, examples bool) error {
	redactor, err := h.Store.Redactor("")
	if err != nil {
		return err
	}
	had := map[string]string{}
	for _, file := range before {
		had[file.Path] = file.Content
	}
	for _, file := range files {
		if err := h.vetName(file.Path); err != nil {
			return err
		}
		for _, found := range redactor.Findings(file.Content) {
			if !found.Known && (examples || strings.Contains(had[file.Path], found.Text)) {
				continue
			}
			line := 1 + strings.Count(file.Content[:found.At], "\n")
			if found.Known {
				return domain.Invalid("secret-in-content", "%s:%d holds the value of one of the server's secrets, which would be recorded; remove it", file.Path, line)
			}
			return domain.Unusable("possible-secret", "%s:%d holds what looks like a key or a password, which would be recorded; remove it, or allow it if it is an example", file.Path, line)
		}
	}
	return nil
}

// vetName guards what goes into an event's data, which can be neither masked nor purged.
func (h Handlers) vetName(name string) error {
	redactor, err := h.Store.Redactor("")
	if err == nil && redactor.String(name) != name {
		return domain.Invalid("invalid-name", "the name %q holds a secret, which would be recorded", redactor.String(name))
	}
	return err
}
