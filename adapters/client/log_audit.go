package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
)

// ExportLog streams the whole log as JSON Lines, from one snapshot. An export is whole only if it
// ends in its closing line. The caller closes it.
func (c *Client) ExportLog(ctx context.Context) (io.ReadCloser, error) {
	response, err := c.send(ctx, http.MethodGet, prefix+"/log/export", nil)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// LogVerdict is what a check of a log has found. If it fails, the counts are of what had passed by then.
type LogVerdict struct {
	OK       bool   `json:"ok"`
	Position int64  `json:"position,omitempty" doc:"The first bad position."`
	Problem  string `json:"problem,omitempty"`
	Log      string `json:"log" doc:"The log's id."`
	Count    int64  `json:"count"`
	Head     string `json:"head" doc:"The hash of the last event."`
	Purged   int    `json:"purged" doc:"How many bodies were purged."`
	Commits  int    `json:"commits" doc:"How many of the repository's commits name this log, and agree with it."`
}

// VerifyLog checks the whole log and, unless repo is empty, the trailers of that repository's commits.
func (c *Client) VerifyLog(ctx context.Context, repo string) (LogVerdict, error) {
	return get[LogVerdict](ctx, c, "/log/verify?repo="+url.QueryEscape(repo))
}

// LogImport is what came into a home from an export.
type LogImport struct {
	Count   int64    `json:"count" doc:"How many events; 0 if the log began here."`
	Dormant []string `json:"dormant" doc:"The unfinished runs among them that wait to be resumed."`
}

// LogImport asks what the log was imported with.
func (c *Client) LogImport(ctx context.Context) (LogImport, error) {
	return get[LogImport](ctx, c, "/log/import")
}
