package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/board"
)

func (r router) routeBoard() {
	route(r, past(get("/board", "getBoard", "List the tasks of all runs, the newest first")), r.board)
}

func (a *API) board(ctx context.Context, in *struct {
	Paging
	Run      string `query:"run"`
	Unlanded bool   `query:"unlanded" doc:"Leave out the tasks that have landed."`
},
) (*page[client.Task], error) {
	return list(ctx, a, board.Listed, in.Paging, projections.Query{Scope: in.Run, OnlyOpen: in.Unlanded, NewestFirst: true}, a.viewTasks)
}
