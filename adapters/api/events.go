package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/pipeline"
)

const (
	// summaryEvery bounds how often one client gets the summary of a run that keeps changing.
	summaryEvery = 200 * time.Millisecond
	heartbeat    = 15 * time.Second
	// writeTimeout drops a client that has stopped reading. It can resume where it was.
	writeTimeout = time.Minute
)

func schemaOf[T any](registry huma.Registry) *huma.Schema {
	return registry.Schema(reflect.TypeFor[T](), true, "")
}

func (r router) events() {
	operation := get("/events", "followEvents", "Follow the log as server-sent events")
	operation.Description = "Each event is a frame named by its type, with its position as id. A `summary` frame, without an id, " +
		"follows when a run has changed. The frames of a composition are `composition-item-changed`, `composition-turn` and " +
		"`composition-changeset`; those of new workspace sources are `task.updated` and `session.workspace_sources.updated`; " +
		"those of the compound pipeline begin with `compound-engineering:`. Without a place to start, the stream begins at the head."
	registry := r.huma.OpenAPI().Components.Schemas
	operation.Responses = map[string]*huma.Response{"200": {Description: "The stream", Content: map[string]*huma.MediaType{
		"text/event-stream": {Schema: &huma.Schema{OneOf: []*huma.Schema{
			schemaOf[client.Event](registry), schemaOf[client.RunSummary](registry),
			schemaOf[client.ItemChangedFrame](registry), schemaOf[client.TurnFrame](registry), schemaOf[client.ChangeSetFrame](registry),
			schemaOf[client.SourcesFrame](registry), schemaOf[client.CompoundFrame](registry),
		}}},
	}}}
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

// frames is one client's stream.
type frames struct {
	mu      sync.Mutex
	w       http.ResponseWriter
	cancel  context.CancelFunc
	changed map[string]domain.Position // By run: its last event that no summary has followed yet.
	signal  chan struct{}

	sessions sessionFrames
}

func (f *frames) sendEvents(batch []domain.Entry) {
	f.write(func() error {
		for _, entry := range batch {
			// It goes first, so that a client which resumes after the event has missed neither.
			if name, data := f.companion(entry); name != "" {
				if err := frame(f.w, "event: "+name+"\n", data); err != nil {
					return err
				}
			}
			if err := f.sendSourcesFrames(entry); err != nil {
				return err
			}
			if err := frame(f.w, fmt.Sprintf("id: %d\nevent: %s\n", entry.Position, entry.Type), viewEvent(entry)); err != nil {
				return err
			}
			if domain.IsRun(entry.Scope) && !entry.IsActivity() {
				f.changed[entry.Scope] = entry.Position
				select {
				case f.signal <- struct{}{}:
				default:
				}
			}
		}
		return nil
	})
}

// companion returns the frame that a surface sends with an entry, or no name if there is none.
func (f *frames) companion(entry domain.Entry) (name string, data any) {
	if pipeline.IsSession(entry.Scope) {
		return f.sessions.of(entry)
	}
	return compositionFrame(entry)
}

func (f *frames) takeChanged() map[string]domain.Position {
	f.mu.Lock()
	defer f.mu.Unlock()
	changed := f.changed
	f.changed = map[string]domain.Position{}
	return changed
}

// write ends the stream if the client does not take what send writes.
func (f *frames) write(send func() error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	controller := http.NewResponseController(f.w)
	if controller.SetWriteDeadline(time.Now().Add(writeTimeout)) != nil || send() != nil || controller.Flush() != nil {
		f.cancel()
	}
}

func frame(w io.Writer, fields string, data any) error {
	encoded, err := json.Marshal(data)
	if err == nil {
		_, err = fmt.Fprintf(w, "%sdata: %s\n\n", fields, encoded)
	}
	return err
}

func comment(w io.Writer) error {
	_, err := io.WriteString(w, ":\n\n")
	return err
}
