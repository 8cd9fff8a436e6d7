package redact

import (
	"strings"
	"unicode/utf8"
)

// Stream redacts text that arrives in pieces, any of which may end in the middle of a secret.
type Stream struct {
	redactor *Redactor
	held     string
	before   string // The end of what it has let go, which may be the start of the word that it holds.
}

// Stream starts a new text.
func (r *Redactor) Stream() *Stream { return &Stream{redactor: r} }

// Push adds a piece, and returns the redacted text that no later piece can change.
func (s *Stream) Push(delta string) string {
	text := s.held + delta
	cut := s.undecidedFrom(text)
	spans := s.redactor.find(s.before, text)
	for len(spans) > 0 && spans[len(spans)-1].to >= cut {
		last := spans[len(spans)-1]
		if last.lead < len(text)-2*longestSecret { // An endless run of secrets must not be held for ever.
			cut = last.to
			break
		}
		cut, spans = min(cut, last.lead), spans[:len(spans)-1]
	}
	s.before, s.held = strings.Clone(lookBack(s.before, text[:cut])), strings.Clone(text[cut:])
	return s.redactor.mask(text[:cut], spans)
}

// Flush ends the text and returns the rest of it.
func (s *Stream) Flush() string {
	rest := s.redactor.mask(s.held, s.redactor.find(s.before, s.held))
	s.before, s.held = "", ""
	return rest
}

// undecidedFrom returns where the part of text begins that could still grow into a secret.
func (s *Stream) undecidedFrom(text string) int {
	floor := max(0, len(text)-longestSecret)
	for floor > 0 && !utf8.RuneStart(text[floor]) && len(text)-floor < longestSecret+utf8.UTFMax {
		floor--
	}
	recent := text[floor:]

	cut := strings.LastIndexAny(recent, " \t\r\n") + 1
	for _, lead := range []string{bearer, pemBegin} {
		if strings.HasSuffix(recent[:cut], lead) {
			cut -= len(lead)
		}
	}
	if begin := strings.LastIndex(recent, pemBegin); begin >= 0 && !strings.Contains(recent[begin:], "-----END") {
		cut = min(cut, begin)
	}
	cut += floor

	for _, value := range s.redactor.known() {
		for at := max(0, len(text)-len(value)+1); at < cut; at++ {
			if text[at] == value[0] && strings.HasPrefix(value, text[at:]) {
				cut = at
			}
		}
	}
	return cut
}
