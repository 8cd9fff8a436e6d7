package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/projections/activity"
)

func (r router) routeTasksActivity() {
	route(r, past(get("/tasks/{id}/activity", "getTaskActivity", "List a task's tool calls")), r.activity)
}

func (a *API) activity(ctx context.Context, in *struct {
	ID    string `path:"id"`
	Since int    `query:"since" minimum:"0" doc:"The nextSince of the page before."`
	Limit int    `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
},
) (*reply[client.Activity], error) {
	row, err := a.worker(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	a.await(ctx, activity.Model.Name, 0)
	calls, total, err := activity.Since(ctx, a.Log.DB(), row.ID, in.Since, in.Limit)
	entries := each(calls, func(call activity.Call) client.ActivityEntry { return client.ActivityEntry(call) })
	return answer(client.Activity{TaskID: in.ID, Entries: entries, NextSince: min(in.Since+len(calls), total), Total: total}, err)
}
