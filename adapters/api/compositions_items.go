package api

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/turnlog/turnlog/adapters/client"
	workbench "github.com/turnlog/turnlog/commands/composition"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/workflow"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/revisions"
)

// ItemPath is embedded by the requests about one draft. Huma binds only exported structs.
type ItemPath struct {
	ID   int `path:"id"`
	Item int `path:"itemId"`
}

type bodyForItem[T any] struct {
	ItemPath
	Body T
}

type revisionPath struct {
	ItemPath
	Revision int `path:"revisionId"`
}

type itemReply = reply[client.CompositionItem]

func (r router) routeCompositionsItems() {
	route(r, past(get("/compositions/{id}/items", "listItems", "List a composition's drafts")), func(ctx context.Context, in *byNumber) (*reply[[]client.CompositionItem], error) {
		row, err := r.composition(ctx, in.ID)
		return answer(viewItems(row.State, row.Drafts()...), err)
	})
	route(r, post("/compositions/{id}/items", "addItem", "Add a blank draft, or a copy of a published item"), func(ctx context.Context, in *bodyFor[client.AddItem]) (*itemReply, error) {
		added, err := r.Compositions.AddItem(ctx, in.ID, workbench.NewItem{
			Key: published.Key{Kind: published.Kind(in.Body.Type), Name: in.Body.Name}, Existing: in.Body.ExistingItemID, Mode: workflow.Mode(in.Body.ExecutionMode),
		})
		return r.itemAfter(ctx, ItemPath{in.ID, added}, err)
	})
	route(r, past(get("/compositions/{id}/items/{itemId}", "getItem", "Get a draft with its content")), func(ctx context.Context, in *ItemPath) (*itemReply, error) {
		return r.itemAfter(ctx, *in, nil)
	})
	route(r, put("/compositions/{id}/items/{itemId}", "saveItem", "Save a draft, valid or not"), func(ctx context.Context, in *bodyForItem[client.SaveItem]) (*itemReply, error) {
		save := composition.Save{Item: in.Item, Base: in.Body.BaseRevision, Turn: in.Body.TurnID, Name: in.Body.Name}
		return r.itemAfter(ctx, in.ItemPath, r.Compositions.SaveItem(ctx, in.ID, save, in.Body.Content))
	})
	route(r, remove("/compositions/{id}/items/{itemId}", "deleteItem", "Remove a draft"), func(ctx context.Context, in *ItemPath) (*struct{}, error) {
		return nil, r.Compositions.RemoveItem(ctx, in.ID, in.Item)
	})
	route(r, past(get("/compositions/{id}/items/{itemId}/revisions", "listRevisions", "List a draft's revisions, the newest first")), r.listRevisions)
	route(r, past(get("/compositions/{id}/items/{itemId}/revisions/{revisionId}", "getRevision", "Get a revision with its content")), r.getRevision)
	route(r, post("/compositions/{id}/items/{itemId}/revisions/{revisionId}/restore", "restoreRevision", "Save a revision's content as a new one"), func(ctx context.Context, in *revisionPath) (*itemReply, error) {
		return r.itemAfter(ctx, in.ItemPath, r.Compositions.Restore(ctx, in.ID, in.Item, in.Revision))
	})
	route(r, post("/compositions/{id}/items/{itemId}/validate", "validateItem", "Check content as a draft's, and save nothing"), func(ctx context.Context, in *bodyForItem[client.ItemContent]) (*reply[client.ContentValidity], error) {
		problems, err := r.Compositions.ValidateAs(ctx, in.ID, in.Item, in.Body.Content)
		return answer(viewValidity(problems), err)
	})
}

// itemAfter answers with a draft, unless the command before it failed.
func (a *API) itemAfter(ctx context.Context, path ItemPath, err error) (*itemReply, error) {
	if err != nil {
		return nil, err
	}
	state, item, err := a.item(ctx, path)
	if err != nil {
		return nil, err
	}
	view := viewItems(state, item)[0]
	view.Content, err = a.content(ctx, item.Head().ContentAt)
	return answer(view, err)
}

func (a *API) item(ctx context.Context, path ItemPath) (composition.State, composition.Item, error) {
	row, err := a.composition(ctx, path.ID)
	if err != nil {
		return row.State, composition.Item{}, err
	}
	item, err := row.Item(path.Item)
	return row.State, item, err
}

func (a *API) content(ctx context.Context, at domain.Position) (json.RawMessage, error) {
	texts, err := a.Store.Texts(ctx, at)
	return asContent(texts[at]), err
}

// asContent shows purged content as a string that says so.
func asContent(text string) json.RawMessage {
	if text == domain.PurgedText {
		text = strconv.Quote(text)
	}
	return json.RawMessage(text)
}

func viewItems(state composition.State, items ...composition.Item) []client.CompositionItem {
	return each(items, func(item composition.Item) client.CompositionItem {
		head := item.Head()
		view := client.CompositionItem{
			ID: item.ID, Type: string(item.Kind), Name: item.Name, ContentRevision: head.Hash, LastAuthor: string(head.Author), LastTurnID: head.Turn,
			BaseItemID: item.Origin.ID, PublishedAt: item.PublishedAt, Changed: item.Changed(), Locked: state.Locked(item),
		}
		if !item.PublishedAt.IsZero() {
			view.PublishedRevision = item.Origin.Hash
		}
		return view
	})
}

func viewValidity(problems workflow.Problems) client.ContentValidity {
	return client.ContentValidity{Valid: problems.Valid(), Problems: each(problems, func(p workflow.Problem) client.ConfigProblem {
		return client.ConfigProblem{Severity: string(p.Severity), Code: p.Code, Message: p.Message, Path: p.Path, NodeID: p.NodeID, EdgeID: p.EdgeID}
	})}
}

func (a *API) listRevisions(ctx context.Context, in *struct {
	ItemPath
	Paging
},
) (*page[client.CompositionRevision], error) {
	if _, _, err := a.item(ctx, in.ItemPath); err != nil {
		return nil, err
	}
	query := projections.Query{Scope: composition.Scope(in.ID), OnlyOpen: true, NewestFirst: true}
	query.KeyPrefix = revisions.KeyPrefix(query.Scope, strconv.Itoa(in.Item))
	return list(ctx, a, revisions.Table, in.Paging, query, func(_ context.Context, rows ...revisions.Revision) ([]client.CompositionRevision, error) {
		return each(rows, viewRevision), nil
	})
}

func (a *API) getRevision(ctx context.Context, in *revisionPath) (*reply[client.CompositionRevision], error) {
	if _, _, err := a.item(ctx, in.ItemPath); err != nil {
		return nil, err
	}
	missing := composition.ErrNoRevision(in.Item, in.Revision)
	row, err := find(ctx, a, revisions.Table, revisions.Key(composition.Scope(in.ID), strconv.Itoa(in.Item), in.Revision), missing)
	if err != nil {
		return nil, err
	} else if !row.Exists() {
		return nil, missing
	}
	view := viewRevision(row)
	view.Content, err = a.content(ctx, row.ContentAt)
	return answer(view, err)
}

func viewRevision(row revisions.Revision) client.CompositionRevision {
	return client.CompositionRevision{ID: row.Number, ContentRevision: row.Hash, Author: string(row.Author), TurnID: row.Turn, UndoID: row.Undo, CreatedAt: row.Time}
}
