package client

import (
	"context"
	"net/http"
	"regexp"
)

var nextLink = regexp.MustCompile(`<(/[^>]*)>; rel="next"`)

// all follows a list's Link headers to its end.
func all[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	return allIn(ctx, c, path, func(page []T) []T { return page })
}

// allIn is all for a list whose pages wrap their items.
func allIn[Page, T any](ctx context.Context, c *Client, path string, itemsOf func(Page) []T) ([]T, error) {
	items := []T{}
	for target := prefix + path; ; {
		page, header, err := exchange[Page](ctx, c, http.MethodGet, target, nil)
		if err != nil {
			return nil, err
		}
		items = append(items, itemsOf(page)...)
		link := nextLink.FindStringSubmatch(header.Get("Link"))
		if link == nil || link[1] == target {
			return items, nil
		}
		target = link[1]
	}
}
