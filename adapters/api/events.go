package api

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
)

const (
	// summaryEvery bounds how often one client gets the summary of a run that keeps changing.
	summaryEvery = 200 * time.Millisecond
	heartbeat    = 15 * time.Second
	// writeTimeout drops a client that has stopped reading. It can resume where it was.
	writeTimeout = time.Minute
)

func (r router) routeEvents() {
	operation := get("/events", "followEvents", "Follow the log as server-sent events")
	describeFrames(&operation, r.huma.OpenAPI().Components.Schemas)
	route(r, operation, func(ctx context.Context, in *struct {
		Picking
		After  string `query:"after" doc:"The position to go on from."`
		LastID string `header:"Last-Event-ID" doc:"The same; it wins, since a browser sends it when it reconnects."`
	},
	) (*huma.StreamResponse, error) {
		after, err := r.Log.Head(ctx)
		if in.LastID != "" {
			after, err = parsePosition("Last-Event-ID", in.LastID)
		} else if in.After != "" {
			after, err = parsePosition("after", in.After)
		}
		return &huma.StreamResponse{Body: func(c huma.Context) {
			r.stream(ctx, humaecho.UnwrapV4(c).Response(), after, in.Scope, in.Types)
		}}, err
	})
}

// stream runs on the client's own goroutine and reads at its own pace, so a slow one delays no other.
func (a *API) stream(ctx context.Context, w http.ResponseWriter, after domain.Position, scope string, types postgres.Types) {
	ctx, cancel := context.WithCancel(ctx)
	defer context.AfterFunc(a.Closing, cancel)()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // Or nginx holds frames back.
	out := &frames{w: w, cancel: cancel, changed: map[string]domain.Position{}, signal: make(chan struct{}, 1), sessions: sessionFrames{}}
	out.write(func() error { return comment(w) })

	var summaries sync.WaitGroup
	summaries.Go(func() { a.sendSummaries(ctx, out) })
	defer summaries.Wait()
	defer cancel()
	for batch, err := range a.Log.Follow(ctx, after, scope) {
		if err != nil {
			return
		}
		if len(types) > 0 { // Other clients may share the batch.
			batch = slices.DeleteFunc(slices.Clone(batch), func(e domain.Entry) bool { return !types.Has(e.Type) })
		}
		out.sendEvents(batch)
	}
}

// sendSummaries has a goroutine of its own, so that no event waits for a read model.
func (a *API) sendSummaries(ctx context.Context, out *frames) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
			out.write(func() error { return comment(out.w) })
		case <-out.signal:
			for id, position := range out.takeChanged() {
				if summary, err := a.summary(context.WithValue(ctx, progressKey{}, &progress{wanted: position}), id); err == nil && summary.TestOf == 0 {
					out.write(func() error { return frame(out.w, "event: summary\n", summary) })
				}
			}
			select {
			case <-ctx.Done():
			case <-time.After(summaryEvery):
			}
		}
	}
}
