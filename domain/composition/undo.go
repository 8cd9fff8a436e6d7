package composition

import (
	"fmt"
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/revision"
)

// Undone records what the undo of a turn, or of an earlier undo, did to each item. The revisions that it made follow it.
type Undone struct {
	ID       string   `json:"id"`
	Target   string   `json:"target"`
	Restored []string `json:"restored,omitempty"`
	Removed  []string `json:"removed,omitempty"`
	Skipped  []string `json:"skipped,omitempty"`
	// Kept are the parts of the workflow that were left as they are.
	Kept []string `json:"kept,omitempty"`
	// WorkflowBefore is the position of the workflow as the target found it.
	WorkflowBefore domain.Position `json:"workflowBefore,omitempty"`
	// WorkflowRestored says that the workflow has that content again.
	WorkflowRestored bool `json:"workflowRestored,omitempty"`
}

func (Undone) Type() (string, int) { return "composition.undone", 1 }

// UndoneBy returns the undo that must be undone to redo a turn, or "" if the turn is in effect.
func (s State) UndoneBy(turn string) string {
	latest, undone := turn, false
	for _, undo := range s.Undos {
		if (undo.Target == latest || !undone && undo.Target == turn) && len(undo.Restored)+len(undo.Removed) > 0 {
			latest, undone = undo.ID, !undone
		}
	}
	if !undone {
		return ""
	}
	return latest
}

// Undo takes back what a turn or an undo wrote, and keeps whatever has changed since.
type Undo struct {
	Target string
	Texts  Texts // Those of Quoted.
}

// span returns all that the target did to an item.
func (c Undo) span(item Item) (span revision.Span, wrote bool) {
	spans := item.History.Spans(func(r revision.Revision) bool { return r.Turn == c.Target || r.Undo == c.Target })
	if len(spans) == 0 || c.Target == "" {
		return span, false
	}
	return revision.Span{From: spans[0].From, To: spans[len(spans)-1].To}, true
}

// Quoted returns the positions of the content that the undo compares.
func (c Undo) Quoted(s State) (positions []domain.Position) {
	for _, item := range s.Items {
		if span, wrote := c.span(item); wrote {
			positions = append(positions, span.From.ContentAt, span.To.ContentAt, item.Head().ContentAt)
		}
	}
	return positions
}

func (c Undo) Decide(s State) ([]domain.Event, error) {
	if _, working := s.Working(); working {
		return nil, errWorking
	}
	turn, _ := s.Turn(c.Target)
	if len(c.Quoted(s)) == 0 && turn.Outcome != Pending {
		return nil, domain.NotFound("turn-not-found", "no revision of composition %d is from the turn %q", s.ID, c.Target)
	}
	u := undoing{state: s, texts: c.Texts, Undone: Undone{ID: fmt.Sprintf("%s@u%d", Scope(s.ID), len(s.Undos)+1), Target: c.Target}}
	// The newest first, so that an item gives up its name before an older one needs it back.
	for _, item := range slices.Backward(s.Items) {
		if span, wrote := c.span(item); wrote && span.From.Hash != span.To.Hash {
			u.takeBack(item, span)
		}
	}
	if turn.Outcome == Pending {
		u.events = append(u.events, ChangeSetResolved{Turn: turn.ID, Outcome: Rejected})
	}
	for _, keys := range [][]string{u.Restored, u.Removed, u.Skipped} {
		slices.Sort(keys)
	}
	u.Skipped = slices.Compact(u.Skipped) // A removed item and the one that took its name.
	return append([]domain.Event{u.Undone}, u.events...), nil
}

// undoing is an undo as far as it has come.
type undoing struct {
	Undone
	state  State
	texts  Texts
	events []domain.Event
}

func (u *undoing) takeBack(item Item, span revision.Span) {
	head, by := item.Head(), revision.ByUndo(u.ID)
	untouched, before := head.Hash == span.To.Hash, u.texts[span.From.ContentAt]
	isWorkflow, kept := item.Kind == published.Workflow, []string(nil)
	if isWorkflow && span.From.Exists() {
		u.WorkflowBefore = span.From.ContentAt
	}
	switch {
	case untouched && !span.From.Exists():
		u.Removed = append(u.Removed, item.String())
		u.record(item.removal(by))
		return
	case isWorkflow && span.From.Exists() && span.To.Exists() && head.Exists():
		before, kept = revert(before, u.texts[span.To.ContentAt], u.texts[head.ContentAt])
		u.Kept = kept
	case !untouched:
		before = ""
	}
	content, err := Read([]byte(before))
	saved, refused := u.state.save(item, renamed(u.texts[head.ContentAt], content), content, by)
	restored := err == nil && refused == nil && content.Hash != head.Hash
	if restored {
		u.Restored = append(u.Restored, saved.String())
		u.WorkflowRestored = u.WorkflowRestored || isWorkflow && content.Hash == span.From.Hash
		u.record(saved)
	}
	if !restored || len(kept) > 0 {
		u.Skipped = append(u.Skipped, item.String())
	}
}

func (u *undoing) record(event domain.Event) {
	u.events, u.state = append(u.events, event), Evolve(u.state, domain.Recorded{Event: event})
}
