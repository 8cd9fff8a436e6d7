package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
)

func (r router) routeRelay() {
	route(r, get("/relay", "getRelay", "Say how far the log has been published to NATS"), func(ctx context.Context, _ *struct{}) (*reply[client.Relay], error) {
		return answer(r.relayStatus(ctx))
	})
}

func (a *API) relayStatus(ctx context.Context) (client.Relay, error) {
	status, err := a.Relay.Status(ctx)
	if err != nil || status.Stream == "" {
		return client.Relay{}, err
	}
	head, err := a.Log.Head(ctx) // Read last, so that the lag is not negative.
	return client.Relay{Stream: status.Stream, Position: int64(status.Position), Lag: int64(head - status.Position), Failure: status.Failure}, err
}

// relayHealth leaves the server healthy through an outage of NATS, since it serves as before.
func (a *API) relayHealth(ctx context.Context) *client.Checkpoint {
	status, err := a.Relay.Status(ctx)
	if err != nil || status.Stream == "" {
		return nil
	}
	return &client.Checkpoint{Name: status.Stream, Position: int64(status.Position), Paused: status.Failure != ""}
}
