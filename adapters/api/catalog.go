package api

import (
	"context"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/releases"
)

// CatalogKind is embedded by every request about the catalog. Huma binds only exported structs.
type CatalogKind struct {
	Kind published.Kind `path:"type" enum:"workflow,action-type,tool"`
}

// CatalogPath is embedded by those about one item.
type CatalogPath struct {
	CatalogKind
	Name string `path:"name"`
}

func (p CatalogPath) key() published.Key { return published.Key{Kind: p.Kind, Name: p.Name} }

func (r router) routeCatalog() {
	route(r, past(get("/catalog/{type}", "listCatalog", "List the published items of a type, by name")), r.listCatalog)
	route(r, post("/catalog/{type}/validate", "validateForCatalog", "Check content against the catalog, and save nothing"), func(ctx context.Context, in *struct {
		CatalogKind
		Body client.ItemContent
	},
	) (*reply[client.ContentValidity], error) {
		problems, err := r.Compositions.ValidateForCatalog(ctx, in.Kind, in.Body.Content)
		return answer(viewValidity(problems), err)
	})
	route(r, past(get("/catalog/{type}/{name}", "getCatalogItem", "Get a published item's latest version")), r.catalogItem)
	route(r, put("/catalog/{type}/{name}", "saveCatalogItem", "Publish a new version of an item"), func(ctx context.Context, in *struct {
		CatalogPath
		Body client.SaveCatalogItem
	},
	) (*reply[client.CatalogItem], error) {
		if err := r.Compositions.Amend(ctx, in.key(), in.Body.BaseRevision, in.Body.Content); err != nil {
			return nil, err
		}
		return r.catalogItem(ctx, &in.CatalogPath)
	})
	route(r, past(get("/catalog/{type}/{name}/versions", "listCatalogVersions", "List a published item's versions, the newest first")), func(ctx context.Context, in *struct {
		CatalogPath
		Paging
	},
	) (*page[client.CatalogItem], error) {
		versions, err := r.versions(ctx, in.key())
		if err != nil {
			return nil, err
		}
		return pageOf(ctx, in.Paging, versions, r.viewVersions)
	})
}

func (a *API) listCatalog(ctx context.Context, in *struct {
	CatalogKind
	Paging
},
) (*page[client.CatalogItem], error) {
	rows, err := allRows(ctx, a, releases.Table, projections.Query{KeyPrefix: published.Key{Kind: in.Kind}.String()})
	if err != nil {
		return nil, err
	}
	latest := each(rows, func(versions releases.Versions) releases.Version { return versions[0] })
	slices.SortFunc(latest, func(a, b releases.Version) int { return strings.Compare(a.Name, b.Name) })
	return pageOf(ctx, in.Paging, latest, a.viewVersions)
}

func (a *API) versions(ctx context.Context, key published.Key) (releases.Versions, error) {
	return find(ctx, a, releases.Table, key.String(), published.ErrNotFound(key))
}

func (a *API) catalogItem(ctx context.Context, in *CatalogPath) (*reply[client.CatalogItem], error) {
	versions, err := a.versions(ctx, in.key())
	if err != nil {
		return nil, err
	}
	return answer(only(a.viewVersions(ctx, versions[0])))
}

func (a *API) viewVersions(ctx context.Context, versions ...releases.Version) ([]client.CatalogItem, error) {
	texts, err := a.Store.Texts(ctx, each(versions, func(v releases.Version) domain.Position { return v.At })...)
	return each(versions, func(v releases.Version) client.CatalogItem {
		return client.CatalogItem{
			ID: v.ID, Type: string(v.Kind), Name: v.Name, Version: v.Version, ContentRevision: v.Hash,
			CompositionID: v.Composition, PublishedAt: v.Time, Content: asContent(texts[v.At]),
		}
	}), err
}
