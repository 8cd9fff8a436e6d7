package console

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/task"
)

// live is the block at the bottom of a terminal that shows a run as it goes.
type live struct {
	terminal *os.File
	doing    map[string]string // By task id: the latest news of it.
	drawn    []string
	frame    int
}

// How a task's state is drawn.
var (
	Spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	Colours = map[string]ansi.BasicColor{
		client.TaskWorking: ansi.Cyan, client.TaskWritten: ansi.Cyan, client.TaskReviewed: ansi.Cyan,
		client.TaskCommitted: ansi.Green, client.TaskError: ansi.Red, client.TaskQuarantined: ansi.Yellow,
	}
)

func (l *live) size() (width, height int) {
	width, height, _ = term.GetSize(int(l.terminal.Fd()))
	return cmp.Or(width, 80), cmp.Or(height, 24)
}

// erase returns what removes the block. A narrower window has wrapped its lines since.
func (l *live) erase() string {
	width, _ := l.size()
	rows := 0
	for _, text := range l.drawn {
		rows += max(1, (ansi.StringWidth(text)+width-1)/width)
	}
	if l.drawn = nil; rows == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(rows) + ansi.EraseScreenBelow
}

// note keeps the latest news of a task, for its row.
func (l *live) note(r domain.Recorded, text string) {
	switch r.Event.(type) {
	case conversation.TurnStarted, conversation.ToolCalled, conversation.Noticed, task.GateStarted, task.SetupStarted, task.Rebased:
		_, l.doing[r.Task()], _ = strings.Cut(text, " ")
	}
}

// print leaves text above the block.
func (l *live) print(text string) { _, _ = l.terminal.WriteString(l.erase() + text) }

// draw shows a run as it stands at a time, with a hint in its footer.
func (l *live) draw(run client.Run, now time.Time, hint string) {
	width, height := l.size()
	l.frame++
	lines := l.lines(run, now, hint, max(1, height-4))
	for i := range lines {
		lines[i] = ansi.Truncate(lines[i], width-1, "…")
	}
	if !slices.Equal(lines, l.drawn) {
		l.print(strings.Join(lines, "\n") + "\n")
		l.drawn = lines
	}
}

func (l *live) lines(run client.Run, now time.Time, hint string, room int) []string {
	tasks, done := mostTelling(run.Tasks, room), landed(run)
	keyWidth, titleWidth := 0, 0
	for _, task := range tasks {
		keyWidth, titleWidth = max(keyWidth, len(task.Key)), max(titleWidth, ansi.StringWidth(Line(task.Title, 32)))
	}
	lines := []string{""}
	for _, task := range tasks {
		glyph, detail, title := Glyphs[task.State], Remark(task, done), Line(task.Title, 32)
		if task.Active() && task.Lead == "" && task.StartedAt != nil && task.Reason != "host" {
			detail = fmt.Sprintf("%s  %s", now.Sub(*task.StartedAt).Round(time.Second), l.doing[task.ID])
		}
		if task.State == client.TaskWorking {
			glyph = string(Spinner[l.frame%len(Spinner)])
		}
		state := fmt.Sprintf("%s %-*s  %-11s", glyph, keyWidth, task.Key, task.State)
		if colour, ok := Colours[task.State]; ok && os.Getenv("NO_COLOR") == "" {
			state = ansi.Style{}.ForegroundColor(colour).Styled(state)
		}
		lines = append(lines, fmt.Sprintf("  %s  %s%s  %s", state, title, strings.Repeat(" ", titleWidth-ansi.StringWidth(title)), detail))
	}
	footer := state(run)
	if run.Usage != nil {
		footer += " · " + Spent(run.Usage)
	}
	return append(lines, footer+" · "+hint)
}

// mostTelling picks up to room tasks, in the plan's order: those at work or in trouble before the rest.
func mostTelling(tasks []client.Task, room int) []client.Task {
	rank := func(t client.Task) int {
		switch {
		case t.Active() && t.Lead == "":
			return 0
		case HasFailed(t) || t.Reason == "decision":
			return 1
		case t.State != client.TaskCommitted && t.Lead == "":
			return 2
		}
		return 3
	}
	picked := map[string]bool{}
	for _, task := range slices.SortedStableFunc(slices.Values(tasks), func(a, b client.Task) int { return rank(a) - rank(b) })[:min(room, len(tasks))] {
		picked[task.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(tasks), func(t client.Task) bool { return !picked[t.ID] })
}
