package domain

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// EncodeJSON leaves <, > and & as they are: people and agents read the text, and redaction would not
// know a secret with one of them escaped in it or before it.
func EncodeJSON(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// JSON is EncodeJSON for a value that JSON can always hold, such as an event's body.
func JSON(value any) string {
	text, _ := EncodeJSON(value)
	return string(text)
}

// ValidText replaces what is not UTF-8.
func ValidText(text string) string {
	if utf8.ValidString(text) { // Many times faster than ToValidUTF8 finding nothing.
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
