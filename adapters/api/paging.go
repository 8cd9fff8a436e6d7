package api

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

// Paging is embedded by the request of every list that grows. Huma binds only exported structs.
type Paging struct {
	After int64 `query:"after" minimum:"0" doc:"Where the page before ended. The Link header has it."`
	Limit int   `query:"limit" minimum:"1" maximum:"10000" default:"200"`

	url url.URL
}

// Resolve keeps the request's address, so that the next page has the same filters.
func (p *Paging) Resolve(ctx huma.Context) []error {
	p.url = ctx.URL()
	return nil
}

type pageOfID struct {
	ID string `path:"id"`
	Paging
}

type pageOfNumber struct {
	ID int `path:"id"`
	Paging
}

type page[T any] struct {
	Link string `header:"Link" doc:"The next page, if there is one."`
	Body []T
}

func newPage[T any](p Paging, items []T, next domain.Position) *page[T] {
	result := &page[T]{Body: orEmpty(items)}
	if next > 0 {
		query := p.url.Query()
		query.Set("after", strconv.FormatInt(int64(next), 10))
		result.Link = fmt.Sprintf(`<%s?%s>; rel="next"`, p.url.EscapedPath(), query.Encode())
	}
	return result
}

// list returns a page of a read model, as view shows its rows.
func list[Row, T any](
	ctx context.Context, a *API, table projections.Table[Row], p Paging, query projections.Query, view func(context.Context, ...Row) ([]T, error),
) (*page[T], error) {
	a.await(ctx, table.Name, 0)
	query.Cursor, query.Limit = domain.Position(p.After), p.Limit
	rows, next, err := table.List(ctx, a.Log.DB(), query)
	if err != nil {
		return nil, err
	}
	items, err := view(ctx, rows...)
	return newPage(p, items, next), err
}

// pageOf pages a list that is already in memory. Its cursor counts the rows before the page.
func pageOf[Row, T any](ctx context.Context, p Paging, rows []Row, view func(context.Context, ...Row) ([]T, error)) (*page[T], error) {
	rows = rows[min(p.After, int64(len(rows))):]
	var next domain.Position
	if len(rows) > p.Limit {
		rows, next = rows[:p.Limit], domain.Position(p.After)+domain.Position(p.Limit)
	}
	items, err := view(ctx, rows...)
	return newPage(p, items, next), err
}

// pageOfLog pages what read finds in the log. A read is bounded in bytes too, so only a second one tells whether it was the last.
func pageOfLog[T any](p Paging, view func(domain.Entry) T, read func(after domain.Position, limit int) ([]domain.Entry, error)) (*page[T], error) {
	entries, err := read(domain.Position(p.After), p.Limit)
	if err != nil || len(entries) == 0 {
		return newPage[T](p, nil, 0), err
	}
	next := entries[len(entries)-1].Position
	more, err := read(next, 1)
	if len(more) == 0 {
		next = 0
	}
	return newPage(p, each(entries, view), next), err
}
