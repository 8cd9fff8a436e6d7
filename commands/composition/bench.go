package composition

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	turns "github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/workflow"
)

// Bench is what an agent can do in its composition, during one turn.
type Bench struct {
	h      *Handlers
	caller turns.Caller
	id     int
}

// BenchOf returns a caller's bench, if its turn is a composition's.
func (h *Handlers) BenchOf(caller turns.Caller) (Bench, bool) {
	id, ours := composition.IDOf(domain.ScopeOf(caller.Turn()))
	return Bench{h, caller, id}, ours
}

// View is a composition as its agent sees it: with the turn's working copy in place of the workflow.
type View struct {
	ID         int
	Turn, Goal string
	Drafts     []Draft
	Catalog    published.Catalog
}

// Draft is one item of a View.
type Draft struct {
	published.Key
	Hash, Content string
	Problems      workflow.Problems
}

// Find returns the draft of a key. The workflow is found by any name.
func (v View) Find(key published.Key) (Draft, bool) {
	for _, draft := range v.Drafts {
		if draft.Key == key || draft.Kind == published.Workflow && key.Kind == published.Workflow {
			return draft, true
		}
	}
	return Draft{}, false
}

// Look returns the composition, with every draft checked.
func (b Bench) Look(ctx context.Context) (View, error) {
	state, err := b.h.state(ctx, b.id)
	if err != nil {
		return View{}, err
	}
	turn, err := state.During(b.caller.Turn())
	if err != nil {
		return View{}, err
	}
	around, err := b.h.surroundings(ctx, state)
	if err != nil {
		return View{}, err
	}
	texts, err := b.h.Store.Texts(ctx, append(turn.Quoted(), state.GoalAt)...)
	if err != nil {
		return View{}, err
	}
	view, checker := View{ID: b.id, Turn: turn.ID, Goal: texts[state.GoalAt], Catalog: around.Catalog}, around.Checker(state.Drafts())
	for _, item := range state.Drafts() {
		content := composition.Content{Hash: item.Head().Hash, Text: around.Texts[item.Head().ContentAt]}
		if item.Kind == published.Workflow {
			if _, content, err = turn.WorkingCopy(texts); err != nil {
				return View{}, err
			}
		}
		view.Drafts = append(view.Drafts, Draft{item.Key, content.Hash, content.Text, checker.Check(item.Kind, content.Text)})
	}
	return view, nil
}

// Content returns a draft's content, or else that of the published item of its name.
func (b Bench) Content(ctx context.Context, key published.Key) (string, error) {
	view, err := b.Look(ctx)
	if draft, found := view.Find(key); found || err != nil {
		return draft.Content, err
	}
	item, err := b.h.findPublished(ctx, key)
	return item.Content, err
}

// Upsert saves the draft that document names, and returns it.
func (b Bench) Upsert(ctx context.Context, kind published.Kind, document []byte, base string) (Draft, error) {
	content, err := b.h.read(composition.Scope(b.id), document)
	if err != nil {
		return Draft{}, err
	}
	return b.change(ctx, published.Key{Kind: kind, Name: content.Name}, func(_ *commands.Work, drafts stream) {
		drafts.Decide(composition.Upsert{Turn: b.caller.Turn(), Kind: kind, Content: content, Base: base})
	})
}

// Remove takes a draft out.
func (b Bench) Remove(ctx context.Context, key published.Key, base string) error {
	_, err := b.change(ctx, key, func(_ *commands.Work, drafts stream) {
		drafts.Decide(composition.Discard{Turn: b.caller.Turn(), Key: key, Base: base})
	})
	return err
}

// Propose edits the working copy, and returns it. A refusal may be a *workflow.Rejection.
func (b Bench) Propose(ctx context.Context, set workflow.ChangeSet) (Draft, error) {
	texts := []string{set.Summary}
	for _, op := range set.Ops {
		texts = append(texts, string(op), unescaped(op))
	}
	if err := b.h.refuseSecrets(composition.Scope(b.id), texts...); err != nil {
		return Draft{}, err
	}
	return b.change(ctx, published.Key{Kind: published.Workflow}, func(w *commands.Work, drafts stream) {
		turn, _ := drafts.State.Working()
		drafts.Decide(composition.Propose{Turn: b.caller.Turn(), Set: set, Texts: w.Texts(turn.Quoted()...)})
	})
}

func (b Bench) change(ctx context.Context, key published.Key, decide func(*commands.Work, stream)) (Draft, error) {
	_, err := b.h.execute(b.caller.Speaking(ctx), b.id, func(w *commands.Work, drafts stream) {
		w.Turn = b.caller.Turn()
		decide(w, drafts)
	})
	if err != nil {
		return Draft{}, err
	}
	view, err := b.Look(ctx)
	draft, _ := view.Find(key)
	return draft, err
}
