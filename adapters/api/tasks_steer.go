package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
)

func (r router) routeTasksSteer() {
	route(r, post("/tasks/{id}/steer", "steerTask", "Queue an instruction for a task, or restart it"), r.steer)
}

func (a *API) steer(ctx context.Context, in *optionalBody[client.SteerTask]) (*reply[client.SteerResult], error) {
	steer := in.body()
	id, err := a.Tasks.Steer(ctx, in.ID, steer.Text, steer.Restart)
	if err != nil {
		return nil, err
	}
	// The steer is stored, so a failure to learn more must not make the caller send it again.
	late, _ := a.Tasks.Missed(ctx, in.ID, id)
	redactor, err := a.Store.Redactor(domain.ScopeOf(in.ID))
	masked := err == nil && redactor.String(steer.Text) != steer.Text
	return answer(client.SteerResult{OK: true, ID: orNull(id), Queued: id != "", Restart: steer.Restart, Redacted: masked, Undelivered: late}, nil)
}
