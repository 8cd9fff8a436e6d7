// Package client is a Go client of Turnlog's HTTP API, and the definition of its JSON.
// It is offered to other programs: what a release has exported keeps working in later ones.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	url, token string
	http       *http.Client
}

// New returns a client of the server at url, which has no path.
func New(url, token string) *Client {
	return &Client{url: strings.TrimRight(url, "/"), token: token, http: &http.Client{}}
}

// Error is a server's refusal or failure. Any other error means that no answer came.
type Error struct {
	Status  int    `json:"-"`
	Code    string `json:"error" doc:"Stable, for programs, such as task-not-restartable."`
	Message string `json:"message" doc:"What is wrong and what to do, for people."`

	CurrentRevision string                     `json:"currentRevision,omitempty" doc:"With a stale save: the content revision that the item has now."`
	Problems        map[string][]ConfigProblem `json:"problems,omitempty" doc:"With a blocked publish: what is wrong, by type/name."`
	Sources         []SourceError              `json:"sources,omitempty" doc:"With refused workspace sources: what is wrong with each."`
}

func (e *Error) Error() string { return e.Message }

type keyContext struct{}

// WithIdempotencyKey makes a write safe to repeat: the server answers a repeat with the first result.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, keyContext{}, key)
}

const prefix = "/api/v1"

// send returns a successful response, whose body the caller closes.
func (c *Client) send(ctx context.Context, method, target string, body any) (*http.Response, error) {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+target, &payload)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	if key, ok := ctx.Value(keyContext{}).(string); ok {
		request.Header.Set("Idempotency-Key", key)
	}
	// The link to a list's next page already has the moment.
	if moment, _ := ctx.Value(momentContext{}).(string); moment != "" && method == http.MethodGet && !request.URL.Query().Has("asOf") {
		query := request.URL.Query()
		query.Set("asOf", moment)
		request.URL.RawQuery = query.Encode()
	}
	response, err := c.http.Do(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	refusal := &Error{Status: response.StatusCode, Code: "unexpected-answer", Message: fmt.Sprintf("%s answered %s", c.url, response.Status)}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(refusal) // If it is not ours, the status must do.
	return nil, errors.Join(refusal, response.Body.Close())
}

func exchange[T any](ctx context.Context, c *Client, method, target string, body any) (result T, header http.Header, err error) {
	response, err := c.send(ctx, method, target, body)
	if err != nil {
		return result, nil, err
	}
	if response.StatusCode != http.StatusNoContent {
		err = json.NewDecoder(response.Body).Decode(&result)
	}
	return result, response.Header, errors.Join(err, response.Body.Close())
}

func call[T any](ctx context.Context, c *Client, method, path string, body any) (T, error) {
	result, _, err := exchange[T](ctx, c, method, prefix+path, body)
	return result, err
}

func get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return call[T](ctx, c, http.MethodGet, path, nil)
}

func post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, http.MethodPost, path, body)
}
