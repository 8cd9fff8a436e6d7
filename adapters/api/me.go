package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
)

func (r router) routeMe() {
	route(r, get("/me", "getMe", "Say whom the caller's token stands for"), func(ctx context.Context, _ *struct{}) (*reply[client.Person], error) {
		return answer(viewPerson(callerOf(ctx).Person), nil)
	})
}
