package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/tui/ui"
)

// undoer takes back a turn or a whole task, once it has shown what that would do to the files.
type undoer struct {
	task    client.Task
	detail  query[client.TaskDetail]
	preview query[client.UndoResult]
	targets []undoTarget
	list    ui.List
	files   sheet
	sender  sender
}

// undoTarget is something to take back. If that has been done, undoing the undo brings it back.
type undoTarget struct {
	id, label, undoneBy string
}

const (
	undoWidth   = 92
	mostTargets = 4 // In view at once.
)

func undo(a *app) { a.overlay = &undoer{task: a.worker()} }

func undoTargets(task client.TaskDetail) (targets []undoTarget) {
	for _, turn := range slices.Backward(task.Turns) {
		label := ui.Dotted(fmt.Sprintf("Turn %d", turn.Attempt), turn.Mode, cmp.Or(turn.Outcome, "running"))
		if sharesUndo(task, turn) {
			label += " · redone with the whole task"
		}
		targets = append(targets, undoTarget{turn.ID, label, turn.UndoneBy})
	}
	return append(targets, undoTarget{task.ID, "The whole task", task.UndoneBy})
}

// sharesUndo reports whether what undid a turn undid more than that turn.
func sharesUndo(task client.TaskDetail, turn client.Turn) bool {
	alike := func(other client.Turn) bool { return other.ID != turn.ID && other.UndoneBy == turn.UndoneBy }
	return turn.UndoneBy != "" && (turn.UndoneBy == task.UndoneBy || slices.ContainsFunc(task.Turns, alike))
}

func (t undoTarget) verb() string {
	if t.undoneBy != "" {
		return "redo"
	}
	return "undo"
}

func (t undoTarget) call(request client.Undo) func(context.Context, *client.Client) (client.UndoResult, error) {
	return func(ctx context.Context, api *client.Client) (client.UndoResult, error) {
		return api.Undo(ctx, cmp.Or(t.undoneBy, t.id), request)
	}
}

func (u *undoer) sync(a *app) {
	edition := a.taskEdition(u.task.ID)
	u.detail.need(a, u.task.ID, edition, about(u.task.ID, (*client.Client).Task))
	room := a.dialog(undoWidth).Inside()
	u.files.size = ui.Size{W: room.W, H: max(1, min(8, room.H-mostTargets-1))}
	if !u.detail.loaded {
		u.targets, u.files.lines = nil, ui.Paragraphs(u.detail.absence(), room.W)
		return
	}
	u.targets = undoTargets(u.detail.value)
	u.list.Settle(len(u.targets), mostTargets)
	if target := u.targets[u.list.At]; !u.sender.busy {
		u.preview.need(a, target.id+target.undoneBy, edition, target.call(client.Undo{DryRun: true}))
	}
	if u.files.lines = ui.Paragraphs(u.preview.absence(), room.W); u.preview.loaded {
		u.files.lines = describeUndo(u.preview.value, room.W)
	}
}

func describeUndo(undone client.UndoResult, width int) (lines []string) {
	say := func(style ui.Style, text string) {
		for _, row := range ui.Paragraphs(text, width) {
			lines = append(lines, style(row))
		}
	}
	switch {
	case undone.Repeat:
		say(ui.Dim, "It is undone already.")
	case changesNothing(undone):
		say(ui.Dim, "No file would change.")
	}
	if len(undone.Dependants) > 0 {
		say(ui.Warn, "⚠ These landed tasks depend on it, and stay: "+few(undone.Dependants, 12))
	}
	for _, file := range undone.Skipped {
		say(ui.Warn, "keep     "+file.Path+": "+file.Reason)
	}
	for _, path := range undone.Restored {
		lines = append(lines, ui.Good("restore  ")+ui.Phrase(path))
	}
	for _, path := range undone.Removed {
		lines = append(lines, ui.Bad("remove   ")+ui.Phrase(path))
	}
	return lines
}

func changesNothing(undone client.UndoResult) bool {
	return len(undone.Restored)+len(undone.Removed) == 0
}

func (u *undoer) keys(*state) (keys []binding) {
	if len(u.targets) > 0 && !u.sender.busy {
		target := u.targets[u.list.At]
		keys = []binding{key("up k", "choose", "", func(*app) { u.list.At-- }).as("↑↓"), silent("down j", func(*app) { u.list.At++ })}
		if u.preview.loaded && !u.preview.value.Repeat {
			keys = append(keys, key("y", target.verb(), "", func(a *app) { u.send(a, target) }))
		}
		keys = append(keys, key("d", "its diff", "", func(a *app) {
			a.closeOverlay()
			read(u.task, "diff of "+target.id, func() source { return diffOf(target.id) })(a)
		}))
	}
	return slices.Concat(keys, u.files.pageKeys(), []binding{key("esc n q", "cancel", "", (*app).closeOverlay)})
}

func (u *undoer) send(a *app, target undoTarget) {
	send(a, &u.sender, target.id+target.undoneBy, target.call(client.Undo{}), func(a *app, undone client.UndoResult, err error) {
		switch done := fmt.Sprintf("%s of %s", target.verb(), target.id); {
		case err != nil:
			return
		case undone.Task != "":
			a.tell(done + " is being gated, and lands as " + undone.Task)
		default:
			a.tell(fmt.Sprintf("%s: %d restored, %d removed, %d kept", done, len(undone.Restored), len(undone.Removed), len(undone.Skipped)))
		}
		a.dismiss(u)
	})
}

func (u *undoer) view(s *state) ui.Block {
	size := s.dialog(undoWidth)
	targets := u.list.Over(len(u.targets), mostTargets).Rows(func(i int) ui.Block {
		text := ui.Phrase(u.targets[i].label)
		if by := u.targets[i].undoneBy; by != "" {
			text += ui.Dim(" · undone by " + by)
		}
		return ui.Row(text, size.Inside().W, i == u.list.At, true).OnClick(action(func(*app) { u.list.At = i }))
	})
	files, scroll := u.files.view()
	// A fixed height keeps the list still while one preview follows another.
	files = files.Fit(u.files.size)
	pane := ui.Pane{Title: "Undo " + u.task.Key + " · " + ui.Phrase(u.task.Title), Edge: ui.Warn, Note: u.sender.note(), Scroll: scroll}
	return pane.Snug(ui.Stack(targets, ui.Text(""), files), size.W)
}
