package testrun

import (
	"context"
	"slices"
	"strings"

	runs "github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/testrun"
)

// Start is a wish to try versions of a skill on inputs.
type Start struct {
	Skill    int
	Versions []int  // Without any, the latest.
	Inputs   []int  // Without any, and without Pasted, all that are saved.
	Pasted   *Paste // In place of Inputs.
	Options
}

// Paste is an input that is not saved.
type Paste struct {
	Text   string
	Checks []skill.Check
}

// Start queues a test run for each input and version, and returns their batch.
func (h Handlers) Start(ctx context.Context, start Start) (batch string, err error) {
	if first, done, err := h.Store.Replay(ctx); done || err != nil {
		return first.Scope, err
	}
	state, err := h.Skills.State(ctx, start.Skill)
	if err != nil {
		return "", err
	}
	pins, err := pinVersions(state, start.Versions)
	if err != nil {
		return "", err
	}
	inputs, err := h.readInputs(ctx, state, start)
	if err != nil {
		return "", err
	}
	if err := testrun.CheckBatch(len(inputs)*len(pins), size(inputs)*len(pins)); err != nil {
		return "", err
	}
	var tests []runs.TestRun
	for _, input := range inputs {
		for _, input.Pin = range pins {
			tests = append(tests, input)
		}
	}
	tester, err := h.tester(ctx, start.Options)
	if err != nil {
		return "", err
	}
	return h.queue(ctx, tester, pins, tests)
}

func size(tests []runs.TestRun) (bytes int) {
	for _, t := range tests {
		bytes += len(t.Text) + len(t.Body())
	}
	return bytes
}

func pinVersions(state skill.State, numbers []int) (pins []skill.Pin, _ error) {
	if len(numbers) == 0 {
		numbers = []int{0}
	}
	for _, number := range numbers {
		pin, err := state.Pin(number)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(pins, pin) {
			pins = append(pins, pin)
		}
	}
	return pins, nil
}

func (h Handlers) readInputs(ctx context.Context, state skill.State, start Start) ([]runs.TestRun, error) {
	if pasted := start.Pasted; pasted != nil {
		return []runs.TestRun{{Started: testrun.Started{Checks: pasted.Checks}, Text: pasted.Text}}, nil
	}
	for _, id := range start.Inputs {
		if _, err := state.Input(id); err != nil {
			return nil, err
		}
	}
	inputs := slices.DeleteFunc(state.SavedInputs(), func(i skill.Input) bool { return len(start.Inputs) > 0 && !slices.Contains(start.Inputs, i.ID) })
	if len(inputs) == 0 {
		return nil, domain.Unusable("no-input", "%s has no saved input to run; save one in the Studio, or with `turnlog skill inputs %[1]s FILE`", state.Name)
	}
	var positions []domain.Position
	for _, input := range inputs {
		positions = append(positions, input.ContentAt, input.ChecksAt)
	}
	texts, err := h.Store.Texts(ctx, positions...)
	tests := make([]runs.TestRun, len(inputs))
	for i, input := range inputs {
		text, checks := input.Read(texts)
		tests[i] = runs.TestRun{Started: testrun.Started{Input: input.ID, InputName: input.Name, Checks: checks}, Text: text}
	}
	return tests, err
}

// queue refuses what would spend money on a test that can say nothing.
func (h Handlers) queue(ctx context.Context, tester runs.Tester, pins []skill.Pin, tests []runs.TestRun) (string, error) {
	for _, t := range tests {
		switch {
		case strings.TrimSpace(t.Text) == "":
			return "", domain.Unusable("no-input", "a test run needs an input: give inputId, or some text as content")
		case t.Text == domain.PurgedText || slices.ContainsFunc(t.Checks, skill.Check.IsPurged):
			return "", domain.Gone("input-purged", "the input or its checks were purged; write them again")
		}
	}
	if _, err := h.Skills.Load(ctx, pins...); err != nil {
		return "", err
	}
	return h.Runs.StartTestRuns(ctx, tester, tests)
}
