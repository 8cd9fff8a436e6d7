// Package redact masks secrets in text. It is internal to the turnlog binary.
package redact

import (
	"encoding/json"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Redactor masks known values and common token shapes. A nil Redactor knows only the shapes.
type Redactor struct {
	values []string
	only   string // If set, it stands for the values in place of Mask, and shapes are left alone.
}

// New returns a Redactor that knows values, also as they look inside a JSON string.
func New(values ...string) *Redactor {
	var known []string
	for _, value := range values {
		if value != "" {
			known = append(known, value, inJSON(value, true), inJSON(value, false))
		}
	}
	slices.Sort(known)
	return &Redactor{values: slices.Compact(known)}
}

// Only returns a Redactor that puts standIn in the place of one value, and leaves all else.
func Only(value, standIn string) *Redactor {
	r := New(value)
	r.only = standIn
	return r
}

func inJSON(value string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // A string always encodes.
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}

// String returns text with every secret masked.
func (r *Redactor) String(text string) string {
	return r.mask(text, r.find("", text))
}

// span is a secret at text[from:to], recognised by what starts at text[lead].
type span struct{ lead, from, to int }

// find returns the secrets in text, in order, with overlapping ones joined. before is the end of what it follows.
func (r *Redactor) find(before, text string) []span {
	var spans []span
	if r.standIn() == Mask {
		spans = findShapes(before, text)
	}
	for _, value := range r.known() {
		for at := range occurrences(text, value) {
			spans = append(spans, span{at, at, at + len(value)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	var joined []span
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.from <= joined[last].to {
			joined[last].lead = min(joined[last].lead, s.lead)
			joined[last].to = max(joined[last].to, s.to)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func (r *Redactor) known() []string {
	if r == nil {
		return nil
	}
	return r.values
}

func (r *Redactor) standIn() string {
	if r == nil || r.only == "" {
		return Mask
	}
	return r.only
}

func (r *Redactor) mask(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	at := 0
	for _, s := range spans {
		masked.WriteString(text[at:s.from])
		masked.WriteString(r.standIn())
		at = s.to
	}
	masked.WriteString(text[at:])
	return masked.String()
}

// occurrences yields each index of part in text, overlapping ones too.
func occurrences(text, part string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], part)
			if at < 0 || !yield(from+at) {
				return
			}
			from += at + 1
		}
	}
}
