package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/tui/pager"
	"github.com/turnlog/turnlog/adapters/tui/ui"
)

// reader is the one screen for a task's long texts.
type reader struct {
	task   client.Task
	name   string
	source source
	pager  pager.Pager
	empty  string // What to say in place of a text that has no lines.
	// decides is the decision that the text was opened for, which comes back when it is closed.
	decides *ballot

	searching, missed bool
	query             field
}

// read opens a text. One that grows is followed while its task is at work.
func read(task client.Task, name string, open func() source) action {
	return func(a *app) {
		r := &reader{task: task, name: name, source: open()}
		_, static := r.source.(*fetched)
		r.pager.Follow = !static && task.Active()
		a.choose(a.task().ID)
		a.push(r)
	}
}

func (r *reader) sync(a *app) {
	var lines []pager.Line
	lines, r.empty = r.source.lines(a, r.task.ID)
	r.pager.Show(lines, a.body().Inside())
	if len(lines) > 0 {
		r.empty = ""
	}
	if r.searching {
		r.query.fit(a.size.W / 2)
	}
}

func (r *reader) keys(s *state) []binding {
	if r.searching {
		return []binding{
			key("enter", "keep", "", func(*app) { r.searching = false }),
			key("esc", "cancel", "", func(*app) {
				r.pager.Search("")
				r.searching = false
			}),
		}
	}
	page := s.body().Inside().H - 1
	next := func(direction int) action { return func(*app) { r.missed = !r.pager.Next(direction) } }
	matches := ""
	if r.pager.Query() != "" {
		matches = "match"
	}
	follow := key("end F", "follow", "stay at the end, or let go", func(*app) { r.pager.ToggleFollow() })
	return slices.Concat([]binding{follow}, moves("scroll", "scroll", page, func(_ *app, by int) { r.pager.Scroll(by) }), []binding{
		silent("g", func(*app) { r.pager.Scroll(-ui.Far) }), silent("space", func(*app) { r.pager.Scroll(page) }), silent("b", func(*app) { r.pager.Scroll(-page) }),
		key("/", "search", "search as you type", func(*app) {
			r.searching, r.missed, r.query = true, false, newField("", 1)
			r.pager.BeginSearch()
		}),
		key("n", matches, "next or previous match", next(+1)).as("n N"), silent("N", next(-1)),
		key("s", "steer", "steer the task", present(func(a *app) {
			a.choose(r.task.ID)
			steer(a)
		})),
	})
}

func (r *reader) typed(_ *app, message tea.Msg) bool {
	if r.searching {
		r.query.take(message)
		r.missed = !r.pager.Search(ui.Clean(r.query.text()))
	}
	return r.searching
}

func (r *reader) view(s *state) ui.Block {
	text, scroll := r.pager.View()
	if r.empty != "" {
		text = ui.Notice(ui.Dim, r.empty, s.body().Inside())
	}
	pane := ui.Pane{Title: r.task.Key + " ▸ " + r.name + "  " + r.pager.Status(), Edge: ui.Accent, Scroll: scroll}
	if query := r.pager.Query(); query != "" || r.searching {
		if pane.Foot = ui.Heading("/") + query; r.searching {
			pane.Foot = r.query.compact("/")
		}
		if r.missed && query != "" {
			pane.Note = ui.Bad("no match")
		}
	}
	return pane.Around(text, s.body())
}
