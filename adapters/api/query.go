package api

import (
	"context"
	"fmt"
	"net/http"

	"github.com/turnlog/turnlog/projections"
)

// find returns one row of a read model, or else missing.
func find[Row any](ctx context.Context, a *API, table projections.Table[Row], key string, missing error) (Row, error) {
	a.await(ctx, table.Name, 0)
	row, found, err := table.Get(ctx, a.Log.DB(), key)
	if err == nil && !found {
		err = missing
		// A 404 would deny what the write may just have made.
		if seen := ctx.Value(progressKey{}).(*progress); seen.isWrite && seen.reached < seen.wanted {
			err = byStatus(http.StatusServiceUnavailable, fmt.Sprintf(
				"the request may have taken effect, but the projection %s has not caught up; see `turnlog projections status`", table.Name))
		}
	}
	return row, err
}

func allRows[Row any](ctx context.Context, a *API, table projections.Table[Row], query projections.Query) ([]Row, error) {
	a.await(ctx, table.Name, 0)
	rows, _, err := table.List(ctx, a.Log.DB(), query)
	return rows, err
}
