package tui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
)

// server answers the real client from memory, so that a test's clock can be synctest's.
// cmd/turnlog drives the UI against the real one.
type server struct {
	mu      sync.Mutex
	answers map[string]any // By "METHOD /path", or with "@position" for the past. An error is a failure.
	log     []client.Event
	changed chan struct{}
	down    bool

	reads  int
	writes []string // "POST /path body"
	keys   []string // Their idempotency keys.
}

var errDown = errors.New("connection refused")

func (s *server) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *server) answer(route string, with any) { s.change(func() { s.answers[route] = with }) }

// record appends events to a stream at once. Those of a turn name it after the slash.
func (s *server) record(at time.Time, stream string, events ...domain.Event) {
	s.change(func() {
		for _, e := range events {
			event := client.Event{Position: int64(len(s.log) + 1), Stream: stream, Time: at, Scope: "r1"}
			event.Type, event.Schema = e.Type()
			event.Data, _ = json.Marshal(e)
			if with, ok := e.(interface{ Body() string }); ok {
				event.Body = with.Body()
			}
			if turn, ok := strings.CutPrefix(stream, "activity/"); ok {
				event.Turn = turn
			}
			s.log = append(s.log, event)
		}
	})
}

func (s *server) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	route := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/api/v1")
	if r.Method == http.MethodGet {
		s.reads++
	} else {
		body, _ := io.ReadAll(r.Body)
		s.writes, s.keys = append(s.writes, strings.TrimSpace(route+" "+string(body))), append(s.keys, r.Header.Get("Idempotency-Key"))
	}
	if asOf := r.URL.Query().Get("asOf"); asOf != "" {
		route += "@" + asOf
	}
	answer, known := s.answers[route]
	switch {
	case s.down:
		return nil, errDown
	case route == "GET /events":
		after, _ := strconv.Atoi(r.URL.Query().Get("after"))
		body, frames := io.Pipe()
		go s.stream(r.Context(), after, strings.TrimSuffix(r.URL.Query().Get("type"), "*"), frames)
		return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
	case route == "GET /healthz":
		answer = client.Health{OK: true, Head: int64(len(s.log))}
	case !known:
		answer = &client.Error{Status: http.StatusNotFound, Code: "not-found", Message: route}
	}
	response := httptest.NewRecorder()
	switch value := answer.(type) {
	case *client.Error:
		response.WriteHeader(value.Status)
	case error:
		return nil, value
	case client.Run:
		value.Position = int64(len(s.log))
		answer = value
	case []client.Decision:
		run := r.URL.Query().Get("run")
		answer = slices.DeleteFunc(slices.Clone(value), func(d client.Decision) bool { return run != "" && d.Run != run })
	}
	err := json.NewEncoder(response).Encode(answer)
	return response.Result(), err
}

func (s *server) stream(ctx context.Context, after int, prefix string, frames *io.PipeWriter) {
	defer frames.Close()
	for ctx.Err() == nil {
		s.mu.Lock()
		events, changed, down := s.log[after:], s.changed, s.down
		s.mu.Unlock()
		if down {
			return
		}
		for _, event := range events {
			if data, _ := json.Marshal(event); strings.HasPrefix(event.Type, prefix) {
				_, _ = fmt.Fprintf(frames, "id: %d\nevent: %s\ndata: %s\n\n", event.Position, event.Type, data)
			}
		}
		after += len(events)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
