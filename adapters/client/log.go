package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"
)

// Event is one event of the log.
type Event struct {
	Position   int64           `json:"position"`
	Stream     string          `json:"stream"`
	Version    int             `json:"version"`
	Type       string          `json:"type"`
	Schema     int             `json:"schema"`
	Time       time.Time       `json:"time"`
	Actor      Actor           `json:"actor"`
	Scope      string          `json:"scope,omitempty"`
	Turn       string          `json:"turn,omitempty"`
	Cause      int64           `json:"cause,omitempty"`
	Key        string          `json:"key,omitempty"`
	Data       json.RawMessage `json:"data"`
	Body       string          `json:"body,omitempty"`
	BinaryBody []byte          `json:"bodyBase64,omitempty" doc:"In place of body, if that is not text."`
	BodyHash   string          `json:"bodyHash,omitempty"`
	Purged     bool            `json:"purged,omitempty" doc:"The body was erased, and body only says so."`
	Hash       string          `json:"hash"`
}

// Actor is who caused an event.
type Actor struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// EventFilter picks events. A field that is left empty lets all through.
type EventFilter struct {
	Scope        string
	Types        []string  // A * stands for any text.
	Actor        string    // A kind, an id, or kind:id.
	Since, Until time.Time // Both are included.
}

// Log returns a page of the events after a position. The last page is empty.
func (c *Client) Log(ctx context.Context, after int64, filter EventFilter) ([]Event, error) {
	query := url.Values{"scope": {filter.Scope}, "type": {strings.Join(filter.Types, ",")}, "actor": {filter.Actor}}
	for name, bound := range map[string]time.Time{"since": filter.Since, "until": filter.Until} {
		if !bound.IsZero() {
			query.Set(name, bound.Format(time.RFC3339Nano))
		}
	}
	return get[[]Event](ctx, c, fmt.Sprintf("/log?after=%d&limit=1000&%s", after, query.Encode()))
}

// maxFrame has room for the largest body, with every byte escaped.
const maxFrame = 64 << 20

// Events yields the events after a position, and then each new one. It always ends with an error;
// calling it again with the last position seen goes on with no gap and no repeat.
// Unless they are left empty, scope and types pick events as those of an [EventFilter] do.
func (c *Client) Events(ctx context.Context, after int64, scope string, types ...string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		filter := url.Values{"scope": {scope}, "type": {strings.Join(types, ",")}}
		response, err := c.send(ctx, http.MethodGet, fmt.Sprintf("%s/events?after=%d&%s", prefix, after, filter.Encode()), nil)
		if err != nil {
			yield(Event{}, err)
			return
		}
		defer func() { _ = response.Body.Close() }()
		lastID := ""
		for frame, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: maxFrame}) {
			if err == nil && frame.LastEventID == lastID {
				continue // Only the log's events have an id of their own.
			}
			var event Event
			if err == nil {
				lastID, err = frame.LastEventID, json.Unmarshal([]byte(frame.Data), &event)
			}
			if !yield(event, err) || err != nil {
				return
			}
		}
		yield(Event{}, io.ErrUnexpectedEOF)
	}
}
