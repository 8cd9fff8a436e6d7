package client

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
)

type momentContext struct{}

// AsOf makes queries answer as they would have at a moment: a position in the log, or an RFC 3339
// time. An empty moment is the present. A query that has no past, such as a diff, is refused.
func AsOf(ctx context.Context, moment string) context.Context {
	return context.WithValue(ctx, momentContext{}, moment)
}

// PositionAt returns the position in the log that a moment stands for, which is as for AsOf.
func (c *Client) PositionAt(ctx context.Context, moment string) (int64, error) {
	_, header, err := exchange[[]RunSummary](AsOf(ctx, moment), c, http.MethodGet, prefix+"/runs?limit=1", nil)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(cmp.Or(header.Get("Turnlog-Position"), "0"), 10, 64)
}
