package api

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/turnlog/turnlog/adapters/client"
)

func (r router) routeTasksCheckout() {
	route(r, create("/tasks/{id}/checkout", "checkoutTask", "Put a task's files of some moment into a new folder"), r.checkout)
}

func (a *API) checkout(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Body client.CheckoutTask
},
) (*reply[client.Checkout], error) {
	if err := needAbsolute("dir", in.Body.Dir); err != nil {
		return nil, err
	}
	head, err := a.Log.Head(ctx)
	if err != nil {
		return nil, err
	}
	moment, err := a.moment(ctx, cmp.Or(in.Body.AsOf, fmt.Sprint(head)))
	if err != nil {
		return nil, err
	}
	dir := filepath.Clean(in.Body.Dir)
	made, err := a.History.Checkout(ctx, in.ID, moment.Position, dir)
	return answer(client.Checkout{TaskID: in.ID, Dir: dir, Position: int64(made.At), Type: made.Type, Time: made.Time, Running: made.Running}, err)
}
