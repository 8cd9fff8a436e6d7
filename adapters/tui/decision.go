package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/tui/ui"
	"github.com/turnlog/turnlog/domain"
)

// ballot answers one decision.
type ballot struct {
	client.Decision
	choices []choice
	list    ui.List
	prompt  sheet
	field   field
	typing  bool
	sender  sender
}

// choice is one way to answer. Without a value, it stands for feedback in the person's own words.
type choice struct {
	label, description string
	value              any
	ticked             bool
}

const ballotWidth = 92

// answer opens the decision of the chosen task, or else the first.
func answer(a *app) {
	open := a.decisions()
	if len(open) == 0 {
		a.tell("Nothing waits for you.")
		return
	}
	a.overlay = newBallot(a, open[max(0, a.run.value.decisionOf(a.worker().ID))])
}

func newBallot(a *app, decision client.Decision) *ballot {
	b := blankBallot(decision)
	b.field.set(a.drafts[decision.ID])
	return b
}

func blankBallot(decision client.Decision) *ballot {
	b := &ballot{Decision: decision, field: newField("Tab adds a comment", 3)}
	switch decision.Type {
	case "text":
		b.field, b.typing = newField("Your answer", 3), true
		return b
	case "confirm":
		b.choices = []choice{{label: "Yes", value: true}, {label: "No", value: false}}
	default:
		for _, option := range decision.Options {
			b.choices = append(b.choices, choice{label: cmp.Or(option.Label, option.ID), description: option.Description, value: option.ID})
		}
	}
	if decision.Kind != "budget" {
		b.choices = append(b.choices, choice{label: "Something else", description: "say what, in place of an answer"})
	}
	return b
}

func (b *ballot) isOpen(s *state) bool {
	return slices.ContainsFunc(s.decisions(), func(d client.Decision) bool { return d.ID == b.ID })
}

// heights shares the room out between the question and its choices.
func (b *ballot) heights(s *state) (prompt, choices int) {
	room := s.dialog(ballotWidth).Inside().H - 5
	choices = min(len(b.choices), max(2, room/2))
	return max(1, room-choices), choices
}

func (b *ballot) sync(a *app) {
	width := a.dialog(ballotWidth).Inside().W
	prompt, choices := b.heights(&a.state)
	if b.prompt.size.W != width {
		b.prompt.lines = ui.Paragraphs(b.Prompt, width)
	}
	b.prompt.size = ui.Size{W: width, H: prompt}
	b.list.Settle(len(b.choices), choices)
	b.field.fit(width - 2)
	b.field.focus(b.typing)
}

func (b *ballot) keys(s *state) []binding {
	keys := []binding{key("enter", "answer", "", b.send)}
	if len(b.choices) > 0 {
		keys = append(keys, key("tab shift+tab", "comment", "", func(*app) { b.typing = !b.typing }))
	}
	if !b.typing && b.onFeedback() { // No letter may answer while a person means to write.
		keys = append([]binding{key("up", "choose", "", func(*app) { b.list.At-- }).as("↑↓"), silent("down", func(*app) {})}, keys...)
	} else if !b.typing {
		keys = slices.Concat([]binding{
			key("up k", "choose", "", func(*app) { b.list.At-- }).as("↑↓"), silent("down j", func(*app) { b.list.At++ }),
		}, b.shortcuts(), keys)
	}
	if open := s.decisions(); len(open) > 1 {
		next := slices.IndexFunc(open, func(d client.Decision) bool { return d.ID == b.ID }) + 1
		keys = append(keys, key("ctrl+n", "next", "", func(a *app) { a.overlay = newBallot(a, open[next%len(open)]) }))
	}
	keys = append(keys, b.prompt.pageKeys()...)
	return append(keys, key("esc", "later", "", (*app).closeOverlay))
}

func (b *ballot) shortcuts() (keys []binding) {
	at := func(index int) action {
		return func(a *app) {
			b.list.At = index
			b.send(a)
		}
	}
	switch b.Type {
	case "confirm":
		keys = append(keys, key("y", "yes", "", at(0)), key("n", "no", "", at(1)))
	case "multi_select":
		keys = append(keys, key("space", "tick", "", func(*app) { b.tick(b.list.At) }))
	}
	if b.Kind == "approval" {
		keys = append(keys, key("d", "diff", "", func(a *app) {
			if a.closeOverlay(); !a.isAttached(b.Decision) {
				a.attach(b.Run)
			}
			a.choose(b.Task)
			read(client.Task{ID: b.Task, Key: domain.KeyOf(b.Task)}, "diff", func() source { return diffOf(b.Task) })(a)
			a.top().(*reader).decides = b
		}))
	}
	return keys
}

func (b *ballot) tick(index int) {
	c := &b.choices[index]
	c.ticked = !c.ticked && c.value != nil && b.Type == "multi_select"
}

func (b *ballot) onFeedback() bool { return len(b.choices) > 0 && b.choices[b.list.At].value == nil }

func (b *ballot) typed(a *app, message tea.Msg) bool {
	if _, pasted := message.(tea.PasteMsg); pasted || b.onFeedback() {
		b.typing = true
		b.field.focus(true)
	}
	if b.typing && !b.sender.busy {
		b.field.take(message)
		a.drafts[b.ID] = b.field.text()
	}
	return true
}

func (b *ballot) answer() client.Answer {
	text := strings.TrimSpace(b.field.text())
	if len(b.choices) == 0 {
		return client.Answer{Value: text}
	}
	var ticked []any
	for _, c := range b.choices {
		if c.ticked {
			ticked = append(ticked, c.value)
		}
	}
	switch chosen := b.choices[b.list.At]; {
	case chosen.value == nil:
		return client.Answer{Feedback: text}
	case len(ticked) > 0:
		return client.Answer{Value: ticked, Comment: text}
	case b.Type == "multi_select":
		return client.Answer{Value: []any{chosen.value}, Comment: text}
	default:
		return client.Answer{Value: chosen.value, Comment: text}
	}
}

func (b *ballot) send(a *app) {
	answer := b.answer()
	if answer.Value == nil && answer.Feedback == "" {
		b.typing = true
		return
	}
	send(a, &b.sender, fmt.Sprint(answer), func(ctx context.Context, api *client.Client) (client.Decision, error) {
		return api.Answer(ctx, b.ID, answer)
	}, func(a *app, _ client.Decision, err error) {
		if err == nil {
			delete(a.drafts, b.ID)
			a.tell("answered " + b.ID)
			a.dismiss(b)
		}
	})
}

func (b *ballot) view(s *state) ui.Block {
	size := s.dialog(ballotWidth)
	_, height := b.heights(s)
	shown := b.list.Over(len(b.choices), height)
	labels := widest(b.choices, size.W/3, func(c choice) string { return ui.Phrase(c.label) })
	choices := shown.Rows(func(i int) ui.Block {
		c, box := b.choices[i], ""
		if b.Type == "multi_select" && c.value != nil {
			box = map[bool]string{true: "[x] ", false: "[ ] "}[c.ticked]
		}
		label := box + ui.Phrase(c.label)
		text := ui.Fit(label, max(labels+len(box), ui.Width(label))) + "  " + ui.Dim(ui.Phrase(c.description))
		return ui.Row(text, size.Inside().W, i == b.list.At, !b.typing).OnClick(action(func(*app) {
			b.list.At, b.typing = i, false
			b.tick(i)
		}))
	})
	if len(b.choices) > 0 {
		choices.Lines = append(choices.Lines, "")
	}
	prompt, scroll := b.prompt.view()
	pane := ui.Pane{Title: ui.Dotted("⚠ "+b.Kind, domain.KeyOf(b.Task), b.ID), Edge: ui.Warn, Note: b.sender.note(), Scroll: scroll}
	if height < len(b.choices) {
		pane.Foot = ui.Dim(fmt.Sprintf("%d of %d", b.list.At+1, len(b.choices)))
	}
	return pane.Snug(ui.Stack(prompt, ui.Text(""), choices, b.field.view("› ").OnClick(action(func(*app) { b.typing = true }))), size.W)
}
