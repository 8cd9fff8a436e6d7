package skill

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/turnlog/turnlog/domain"
)

// CheckKind is how a Check judges an output.
type CheckKind string

// The kinds of check.
const (
	Contains   CheckKind = "contains"    // The output holds the text.
	Regex      CheckKind = "regex"       // A regular expression matches somewhere in it.
	JSONSchema CheckKind = "json-schema" // It is JSON that fits the schema.
	Command    CheckKind = "command"     // A shell command that reads it exits with 0.
)

// Check is something that the output for an input must satisfy. Its Value is free text, so it belongs in a body.
type Check struct {
	Kind  CheckKind `json:"kind"`
	Value string    `json:"value"`
}

// IsPurged reports whether it stands for a check that was erased.
func (c Check) IsPurged() bool { return c.Value == domain.PurgedText }

// EncodeChecks returns the body that lists checks.
func EncodeChecks(checks []Check) string {
	if len(checks) == 0 {
		return ""
	}
	return domain.JSON(checks)
}

// The limits of an input's checks.
const (
	maxChecks     = 50
	maxCheckBytes = 64 << 10
	// maxPatternSize bounds the time of a match, which is the size of the output times that of the pattern.
	maxPatternSize = 5000
)

// ValidateChecks refuses checks that could never be evaluated.
func ValidateChecks(checks []Check) error {
	if len(checks) > maxChecks {
		return domain.Invalid("invalid-check", "an input has at most %d checks", maxChecks)
	}
	for i, check := range checks {
		if err := check.validate(); err != nil {
			return domain.Invalid("invalid-check", "check %d: %v", i+1, err)
		}
	}
	return nil
}

func (c Check) validate() (err error) {
	switch {
	case strings.TrimSpace(c.Value) == "":
		err = errors.New("its value is empty")
	case len(c.Value) > maxCheckBytes:
		err = fmt.Errorf("its value is larger than %d KiB", maxCheckBytes>>10)
	case c.Kind == Regex:
		_, err = compilePattern(c.Value)
	case c.Kind == JSONSchema:
		_, err = compileSchema(c.Value)
	case strings.ContainsRune(c.Value, 0):
		err = errors.New("its value holds a NUL byte")
	case c.Kind != Contains && c.Kind != Command:
		err = fmt.Errorf("its kind is %q; use %s, %s, %s or %s", c.Kind, Contains, Regex, JSONSchema, Command)
	}
	return err
}

func compilePattern(pattern string) (*regexp.Regexp, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	const frame = 2 // Every program has a step to fail and one to match.
	if program, err := syntax.Compile(parsed.Simplify()); err == nil && len(program.Inst)-frame > maxPatternSize {
		return nil, fmt.Errorf("with its repeats written out, the pattern has more than %d parts", maxPatternSize)
	}
	return regexp.Compile(pattern)
}
