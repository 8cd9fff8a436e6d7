package savedtext

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lookalike names a character that looks like plain syntax but is none, and says what to do. It is "" for any other.
func Lookalike(r rune) string {
	var name, advice string
	switch {
	case r < utf8.RuneSelf:
		return ""
	case r == '\u00a0' || r == '\u202f':
		name, advice = "a no-break space", "type a plain space in its place"
	case unicode.IsSpace(r):
		name, advice = "a typographic space", "type a plain space in its place"
	case unicode.Is(unicode.Cf, r):
		name, advice = "an invisible character", "delete it"
	case unicode.Is(unicode.Quotation_Mark, r):
		name, advice = "a typographic quote", "type a straight one in its place"
	case unicode.Is(unicode.Pd, r) || r == '−':
		name, advice = "a typographic dash", "type a hyphen in its place"
	default:
		return ""
	}
	return fmt.Sprintf("%s (%U); %s", name, r, advice)
}

// SyntaxFault returns a parser's complaint about the word at an offset. If that word holds a
// Lookalike, which a parser quotes as a byte or not at all, the Fault names that instead.
func SyntaxFault(text string, offset int, complaint string) *Fault {
	word := text[offset:]
	if end := strings.IndexAny(word, " \t\n\"'"); end >= 0 {
		word = word[:end]
	}
	for _, r := range word {
		if name := Lookalike(r); name != "" {
			return FaultAt(text, offset, "this line has %s", name)
		}
	}
	return FaultAt(text, offset, "%s", complaint)
}

// JSONFault returns the Fault for an error with which encoding/json refused a text's syntax.
func JSONFault(text string, err error) *Fault {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset > 0 {
		return SyntaxFault(text, int(syntax.Offset)-1, syntax.Error())
	}
	return FaultAt(text, len(strings.TrimRight(text, "\n")), "it ends too early")
}
