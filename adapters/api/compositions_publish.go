package api

import (
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/composition"
)

func (r router) routeCompositionsPublish() {
	route(r, post("/compositions/{id}/publish", "publishComposition", "Put drafts into the catalog, all or none"), r.publish)
}

func (a *API) publish(ctx context.Context, in *bodyFor[client.PublishItems]) (*reply[client.PublishResult], error) {
	releases, err := a.Compositions.Publish(ctx, in.ID, in.Body.ItemIDs, in.Body.Force)
	if err != nil {
		return nil, err
	}
	row, err := a.composition(ctx, in.ID)
	chosen := slices.DeleteFunc(row.Drafts(), func(item composition.Item) bool { return !slices.Contains(in.Body.ItemIDs, item.ID) })
	result := client.PublishResult{Items: viewItems(row.State, chosen...)}
	for _, released := range releases {
		if released.Version == 1 {
			result.Created++
		} else {
			result.Updated++
		}
	}
	return answer(result, err)
}
