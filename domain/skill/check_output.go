package skill

import (
	"fmt"
	"regexp"
	"strings"
)

// Objection says why an output does not meet a check, or is empty. A Command is for its caller to run.
func (c Check) Objection(output string) string {
	if c.IsPurged() {
		return "The check was purged before it could be evaluated."
	}
	switch c.Kind {
	case Contains:
		if !strings.Contains(withLF(output), withLF(c.Value)) {
			return fmt.Sprintf("The output does not contain %q.", c.Value)
		}
	case Regex:
		if matched, _ := regexp.MatchString(c.Value, withLF(output)); !matched {
			return fmt.Sprintf("Nothing in the output matches `%s`.", c.Value)
		}
	case JSONSchema:
		return misfit(c.Value, output)
	default:
		return fmt.Sprintf("A check of kind %q cannot be evaluated here.", c.Kind)
	}
	return ""
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
