package domaintest

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// SavedForms returns a text as other editors and systems save it, by the name of the form.
// It returns none for a text that is not clean itself: UTF-8 with LF and no byte order mark.
func SavedForms(text string) map[string]string {
	if !utf8.ValidString(text) || strings.Contains(text, "\r") || strings.HasPrefix(text, "\ufeff") {
		return nil
	}
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows) // Valid text encodes.
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{"CRLF": windows, "BOM": "\ufeff" + text, "UTF-16LE with CRLF": little, "UTF-16BE": big}
}
