// Package promisetest holds what other programs rely on to a committed baseline, and generated pages to the code.
// It is internal to Turnlog's tests.
package promisetest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Surface is what a caller can rely on, as facts by subject. Each fact may be added and never removed, but for
// one that begins with "needs": that may be removed, and never added to a subject that callers already use.
type Surface map[string][]string

const needs = "needs "

// Add notes facts of a subject, which exists from then on.
func (s Surface) Add(subject string, facts ...string) {
	s[subject] = slices.Compact(slices.Sorted(slices.Values(append(s[subject], facts...))))
}

// String gives a line to each subject, with tabs between its facts.
func (s Surface) String() string {
	var text strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(s)) {
		text.WriteString(strings.Join(append([]string{subject}, s[subject]...), "\t") + "\n")
	}
	return text.String()
}

func parse(text string) Surface {
	surface := Surface{}
	for line := range strings.Lines(text) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		surface.Add(fields[0], fields[1:]...)
	}
	return surface
}

// Breaks lists how a program that was written against the baseline could fail with s.
func (s Surface) Breaks(baseline Surface) (breaks []string) {
	for _, subject := range slices.Sorted(maps.Keys(baseline)) {
		before := baseline[subject]
		now, exists := s[subject]
		if !exists {
			breaks = append(breaks, subject+" is gone")
			continue
		}
		for _, fact := range before {
			if !strings.HasPrefix(fact, needs) && !slices.Contains(now, fact) {
				breaks = append(breaks, fmt.Sprintf("%s has lost: %s", subject, fact))
			}
		}
		for _, fact := range now {
			if strings.HasPrefix(fact, needs) && !slices.ContainsFunc(before, func(old string) bool { return implies(old, fact) }) {
				breaks = append(breaks, fmt.Sprintf("%s now %s", subject, fact))
			}
		}
	}
	return breaks
}

const (
	atLeast = needs + "at least %v"
	atMost  = needs + "at most %v"
)

// implies reports whether whatever met one need meets the other.
func implies(old, now string) bool {
	bounds := func(format string) (was, is float64, both bool) {
		_, errOld := fmt.Sscanf(old, format, &was)
		_, errNow := fmt.Sscanf(now, format, &is)
		return was, is, errOld == nil && errNow == nil
	}
	if was, is, both := bounds(atLeast); both {
		return is <= was
	}
	if was, is, both := bounds(atMost); both {
		return is >= was
	}
	return old == now
}
