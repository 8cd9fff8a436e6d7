// Package planfile reads plans as people and planning tools write them, in Markdown or JSON Lines.
// docs/plans.md states the rules. It is internal to the turnlog binary.
package planfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/plan"
)

const (
	maxSize     = 8 << 20
	maxLists    = 100_000 // And quotes. One line can open dozens.
	maxLines    = 250_000
	maxNesting  = 32       // Lists and quotes inside one another.
	maxTaskText = 64 << 20 // Over all tasks, each of which repeats its phase's introduction.
	maxWarnings = 100
)

const (
	dialectWaves       = "waves"
	dialectSuperpowers = "superpowers"
	dialectUnits       = "units"
	dialectOpenSpec    = "openspec"
	dialectSpecKit     = "speckit"
	dialectChecklist   = "checklist"
	dialectJSONL       = "jsonl"
)

// Parse reads and checks a plan. The name appears in warnings and errors, and is the title of a plan that has none.
// Every error is an "invalid-plan" refusal that starts with "NAME:LINE: ".
func Parse(name string, source []byte) (plan.Plan, error) {
	var notes warnings
	p, err := read(name, source, &notes)
	if err != nil {
		return plan.Plan{}, refusal(name, err)
	}
	p.Title = cmp.Or(p.Title, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	p.Warnings = notes.format(name)
	return p, nil
}

func refusal(name string, err error) error {
	if err == nil {
		return nil
	}
	problem := &plan.Problem{Line: 1, Message: err.Error()}
	errors.As(err, &problem)
	return domain.Unusable("invalid-plan", "%s:%d: %s", name, problem.Line, problem.Message)
}

func read(name string, source []byte, notes *warnings) (plan.Plan, error) {
	text, err := decode(bytes.NewReader(source))
	if err != nil {
		return plan.Plan{}, err
	}
	if strings.EqualFold(filepath.Ext(name), ".jsonl") || jsonStart().MatchString(text) {
		return readJSONLines(text, notes)
	}
	return readMarkdown(text, notes)
}

// warnings collects what a plan's author should know, though the plan can run.
type warnings struct {
	kept    []plan.Problem
	dropped int
}

func (w *warnings) add(line int, format string, args ...any) {
	if len(w.kept) == maxWarnings {
		w.dropped++
		return
	}
	w.kept = append(w.kept, plan.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

func (w *warnings) format(name string) []string {
	slices.SortStableFunc(w.kept, func(a, b plan.Problem) int { return cmp.Compare(a.Line, b.Line) })
	var messages []string
	for _, warning := range w.kept {
		messages = append(messages, fmt.Sprintf("%s:%d: %s", name, warning.Line, warning.Message))
	}
	if w.dropped > 0 {
		messages = append(messages, fmt.Sprintf("%s: %d more warnings", name, w.dropped))
	}
	return messages
}
