package api

import (
	"context"
	"errors"
	"slices"

	"github.com/turnlog/turnlog/adapters/bus"
	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
)

func (r router) routeProjections() {
	route(r, get("/projections", "listProjections", "List the read models, with their version, lag and any failure"), func(ctx context.Context, _ *struct{}) (*reply[[]client.ProjectionStatus], error) {
		return answer(r.projectionStatuses(ctx))
	})
	route(r, post("/projections/rebuild", "rebuildProjections", "Build read models again beside the live ones, and answer after the swap"), r.rebuild)
}

func (a *API) rebuild(ctx context.Context, in *struct{ Body *client.RebuildProjections }) (*reply[[]client.ProjectionStatus], error) {
	var names []string
	if in.Body != nil {
		names = in.Body.Names
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.Closing, cancel)()
	err := a.Bus.Rebuild(ctx, names...)
	// Neither is a 5xx, which a client would answer by rebuilding again, with the same result.
	switch _, refused := errors.AsType[*domain.Refusal](err); {
	case refused:
		return nil, err
	case err != nil && a.Closing.Err() != nil:
		return nil, domain.Conflict("rebuild-abandoned", "the server stopped during the rebuild; the read models are as they were")
	case err != nil:
		return nil, domain.Unusable("rebuild-failed", "%s; the read models are as they were", err)
	}
	statuses, err := a.projectionStatuses(ctx)
	return answer(slices.DeleteFunc(statuses, func(s client.ProjectionStatus) bool { return len(names) > 0 && !slices.Contains(names, s.Name) }), err)
}

func (a *API) projectionStatuses(ctx context.Context) ([]client.ProjectionStatus, error) {
	statuses, err := a.Bus.Status(ctx)
	if err != nil {
		return nil, err
	}
	head, err := a.Log.Head(ctx) // Read last, so that no lag is negative.
	return each(statuses, func(s bus.Status) client.ProjectionStatus {
		view := client.ProjectionStatus{
			Name: s.Name, Version: s.Version, Position: int64(s.Position), Lag: int64(head - s.Position), Failure: s.Error, Outdated: s.Outdated,
		}
		if s.Rebuild != nil {
			view.Rebuild = &client.Rebuild{Position: int64(s.Rebuild.Position), Head: int64(head), Failure: s.Rebuild.Error}
		}
		return view
	}), err
}
