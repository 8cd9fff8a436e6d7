package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/tui/feed"
	"github.com/turnlog/turnlog/adapters/tui/pager"
	"github.com/turnlog/turnlog/adapters/tui/ui"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
)

// source is a text about a task.
type source interface {
	// lines returns the text as far as it is known, and what to say if that is nothing.
	lines(a *app, task string) (lines []pager.Line, empty string)
}

// fetched is a text that the server gives whole.
type fetched struct {
	query[[]pager.Line]
	empty string
	write func(ctx context.Context, api *client.Client, task string, text *pager.Text) error
}

func (f *fetched) lines(a *app, task string) ([]pager.Line, string) {
	f.need(a, task, a.taskEdition(task), func(ctx context.Context, api *client.Client) ([]pager.Line, error) {
		var text pager.Text
		err := f.write(ctx, api, task, &text)
		return text.Lines, err
	})
	if !f.loaded {
		return nil, f.absence()
	}
	return f.value, f.empty
}

// unlessMissing takes the lack of a text for an empty one.
func unlessMissing(err error) error {
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Status == http.StatusNotFound {
		return nil
	}
	return err
}

func promptOf() source {
	return &fetched{empty: "It has not had a turn yet.", write: func(ctx context.Context, api *client.Client, task string, text *pager.Text) error {
		prompt, err := api.Prompt(ctx, task)
		text.Add(ui.Plain, prompt.Prompt)
		return unlessMissing(err)
	}}
}

func gatesOf() source {
	return &fetched{empty: "No gate has run.", write: func(ctx context.Context, api *client.Client, task string, text *pager.Text) error {
		detail, err := api.Task(ctx, task)
		for _, gate := range detail.GateResults {
			text.Section(ui.Heading, "$ "+gate.Command)
			text.Add(ui.Plain, gate.Output)
			text.Add(gateStyle(gate), "── "+console.GateOutcome(gate))
		}
		return err
	}}
}

func outcomeOf() source {
	return &fetched{empty: "It has not finished a turn yet.", write: func(ctx context.Context, api *client.Client, task string, text *pager.Text) error {
		detail, err := api.Task(ctx, task)
		if err != nil {
			return err
		}
		output, err := api.Transcript(ctx, task)
		add := func(heading string, body *string) {
			if body != nil && *body != "" {
				text.Section(ui.Heading, heading)
				text.Add(ui.Plain, *body)
			}
		}
		add("Failure", &detail.Failure)
		if review := detail.Review; review != nil {
			add("Review: "+review.Verdict, new(cmp.Or(review.Findings, none)))
		}
		add(fmt.Sprintf("Reply of turn %d", output.Attempt), output.Reply)
		add("Standard error", output.Stderr)
		if output.Stdout != nil && (output.Reply == nil || *output.Reply != strings.TrimSpace(*output.Stdout)) {
			add("Standard output", output.Stdout)
		}
		return unlessMissing(err)
	}}
}

// diffOf is the change of a task, or of one turn.
func diffOf(id string) source {
	fetch := about(id, (*client.Client).TaskDiff)
	if id != domain.TaskOf(id) {
		fetch = about(id, (*client.Client).TurnDiff)
	}
	return &fetched{empty: "It has changed nothing.", write: func(ctx context.Context, api *client.Client, _ string, text *pager.Text) error {
		diff, err := fetch(ctx, api)
		for _, file := range diff.Files {
			text.Add(ui.Plain, fmt.Sprintf("%-8s  %5s %5s  %s", file.Status, fmt.Sprint("+", file.Additions), fmt.Sprint("-", file.Deletions), ui.Phrase(file.Path)))
		}
		writePatch(text, diff.Patch)
		if diff.Truncated {
			text.Section(ui.Warn, "The patch is too large, and was cut.")
		}
		return err
	}}
}

var hunkStyles = map[byte]ui.Style{'+': ui.Good, '-': ui.Bad, '@': ui.Accent, ' ': ui.Plain}

func writePatch(text *pager.Text, patch string) {
	inHunk := false
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "diff ") {
			text.Section(ui.Bold, line)
			inHunk = false
			continue
		}
		inHunk = inHunk || line[0] == '@'
		line = conversation.Visible(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if style, ok := hunkStyles[(line + " ")[0]]; ok && inHunk {
			text.Add(style, line+"\n")
		} else {
			text.Add(ui.Dim, line+"\n")
		}
	}
}

// activity is a task's tool calls, which the run's feed already has.
type activity struct{ text pager.Text }

func (t *activity) lines(a *app, task string) ([]pager.Line, string) {
	calls := a.feed.Of(task).Calls
	for _, call := range calls[len(t.text.Lines):] {
		t.text.Lines = append(t.text.Lines, pager.Line{Text: call.Time.Local().Format(time.TimeOnly) + "  " + call.Detail, Style: ui.Plain})
	}
	return t.text.Lines[:len(calls.Until(a.horizon()))], "It has called no tool."
}

// transcript has a stream of its own, so that only one task's output is ever in memory.
type transcript struct {
	feed.Transcript
	heard int64 // Its stream stops while another text is over it, and goes on from here.
}

func newTranscript(task client.Task) *transcript {
	return &transcript{Transcript: feed.Transcript{Task: task.ID}}
}

func (t *transcript) lines(a *app, _ string) ([]pager.Line, string) {
	return t.Until(a.horizon()), "Its agent has said nothing yet."
}

func (t *transcript) listen(s *state) (feed.Stream, bool) {
	stream := feed.Stream{Scope: s.runID, After: t.heard}
	if begun := s.feed.Of(t.Task).Doing; len(begun) > 0 {
		stream.After = max(t.heard, begun[0].Position-1)
	}
	return stream, true
}

func (t *transcript) hear(events []client.Event) {
	t.Add(events)
	t.heard = events[len(events)-1].Position
}
