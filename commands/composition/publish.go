package composition

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/published"
)

// Publish puts drafts into the catalog in one append, and returns the new versions. A refusal may be a composition.Blocked.
func (h *Handlers) Publish(ctx context.Context, id int, items []int, force bool) ([]published.Released, error) {
	recorded, err := h.execute(ctx, id, func(w *commands.Work, drafts stream) {
		catalog := commands.Catalog.Open(w, commands.All)
		around := h.around(w, drafts.State, catalog.State)
		chosen, err := composition.Publish{Items: items, Force: force, Surroundings: around}.Chosen(drafts.State)
		w.Fail(err)
		for _, item := range chosen {
			head := item.Head()
			catalog.Decide(published.Release{Key: item.Key, Hash: head.Hash, Composition: id, Content: around.Texts[head.ContentAt]})
		}
		for _, item := range chosen {
			drafts.Decide(composition.MarkPublished{Item: item.ID, Origin: composition.Origin{ID: catalog.State[item.Key].ID, Hash: item.Head().Hash}})
		}
	})
	if err == nil && len(recorded) == 1 {
		recorded, err = h.appendOf(ctx, recorded[0])
	}
	var releases []published.Released
	for _, r := range recorded {
		if released, ok := r.Event.(published.Released); ok {
			releases = append(releases, released)
		}
	}
	return releases, err
}

// appendOf finds the releases that were appended with the first, which is all that a repeated request is given.
// They stand at consecutive positions, and the drafts' own events part them from any others.
func (h *Handlers) appendOf(ctx context.Context, first domain.Recorded) (together []domain.Recorded, err error) {
	all, err := commands.Catalog.Events(ctx, h.Store, commands.All)
	for _, r := range all {
		if r.Position == first.Position+domain.Position(len(together)) {
			together = append(together, r)
		}
	}
	return together, err
}

func (h *Handlers) around(w *commands.Work, state composition.State, catalog published.Catalog) composition.Surroundings {
	return composition.Surroundings{Catalog: catalog, Texts: w.Texts(state.Quoted(catalog)...), HasSecret: h.hasSecret}
}

// Amend publishes document as the next version of an item, without a composition.
func (h *Handlers) Amend(ctx context.Context, key published.Key, base string, document []byte) error {
	content, err := h.read("", document)
	if err != nil {
		return err
	}
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		catalog := commands.Catalog.Open(w, commands.All)
		at := catalog.State[key].At
		checker := h.around(w, composition.State{}, catalog.State).Checker(nil)
		catalog.Decide(composition.Amend{Key: key, Content: content, Base: base, Present: w.Texts(at)[at], Checker: checker})
	})
	return err
}

// findPublished returns the latest version of a published item, with its content.
func (h *Handlers) findPublished(ctx context.Context, key published.Key) (published.Item, error) {
	catalog, err := commands.Catalog.State(ctx, h.Store, commands.All)
	if err != nil {
		return published.Item{}, err
	}
	item, exists := catalog[key]
	if !exists {
		return item, published.ErrNotFound(key)
	}
	texts, err := h.Store.Texts(ctx, item.At)
	item.Content = texts[item.At]
	return item, err
}
