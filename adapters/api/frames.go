package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/pipeline"
)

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
