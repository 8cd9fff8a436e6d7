package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
)

func (r router) routePurge() {
	route(r, post("/purge", "purgeText", "Erase a text from the log's bodies and the agents' logs"), r.purge)
}

func (a *API) purge(ctx context.Context, in *struct{ Body client.PurgeText }) (*reply[client.Purge], error) {
	purge, err := a.Retention.Purge(ctx, in.Body.Text, in.Body.DryRun)
	number := func(p domain.Position) int64 { return int64(p) }
	return answer(client.Purge{
		DryRun: in.Body.DryRun, Bodies: each(purge.Bodies, number), InData: each(purge.InData, number),
		AgentLogs: orEmpty(purge.AgentLogs), Running: orEmpty(purge.Running),
	}, err)
}
