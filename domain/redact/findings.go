package redact

import (
	"slices"
	"strings"
)

// Finding is a secret in a text.
type Finding struct {
	At   int // Its offset.
	Text string
	// Known is set for one of the Redactor's values. Anything else only has a secret's shape.
	Known bool
}

// Findings returns what String would mask, in order.
func (r *Redactor) Findings(text string) (findings []Finding) {
	for _, s := range r.find("", text) {
		secret := text[s.from:s.to]
		known := slices.ContainsFunc(r.known(), func(value string) bool { return strings.Contains(secret, value) })
		findings = append(findings, Finding{s.from, secret, known})
	}
	return findings
}
