package postgres

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
)

const (
	maxGroup      = 256
	maxGroupBytes = 4 << 20
	maxOutage     = 30 * time.Second
)

// writer commits appends in groups: those that arrive during one flush to disk share the next.
type writer struct {
	name                 sql.NullString // In its notifications, if it sends any.
	db                   *sql.DB
	sealer               *sealer // Only in a log that is [Alone].
	appending, inserting *sql.Stmt
	buffer               parameter
	tail                 *tail
	requests             chan *request
	lastWritten          domain.Position
	lastCommand          atomic.Int64
}

func newWriter(db *sql.DB, tail *tail) *writer {
	return &writer{db: db, tail: tail, requests: make(chan *request, maxGroup)}
}

func (w *writer) run(ctx context.Context) {
	defer func() { _ = w.db.Close() }()
	for {
		select {
		case first := <-w.requests:
			if group := slices.DeleteFunc(w.gather(first), (*request).isAbandoned); len(group) > 0 {
				w.commit(ctx, group, max(w.lastWritten, w.tail.position()))
			}
		case <-ctx.Done():
			return
		}
	}
}

// gather takes the requests that already wait. It never waits for more.
func (w *writer) gather(first *request) []*request {
	group, total := []*request{first}, first.bytes
	for len(group) < maxGroup && total < maxGroupBytes {
		select {
		case r := <-w.requests:
			group, total = append(group, r), total+r.bytes
		default:
			return group
		}
	}
	return group
}

// commit answers every request of a group. None of them was sent before the log reached known,
// which is what makes sending them again safe.
func (w *writer) commit(ctx context.Context, group []*request, known domain.Position) {
	if w.sealer != nil && w.sealer.seal(group, time.Now()) {
		if w.insert(ctx, group) == nil {
			w.finish(group, make([]error, len(group)))
			return
		}
		w.sealer.forget() // Whatever went wrong, append_events finds out what was stored.
	}
	refused, err := commands.Outlast(ctx, whileAway, func() ([]error, error) { return w.send(ctx, group, known) })
	if err == nil {
		w.finish(group, refused)
		return
	}
	if w.sealer != nil {
		w.sealer.forget()
	}
	for _, r := range group {
		switch {
		case ctx.Err() != nil:
			r.done <- errClosed
		case len(group) > 1 && !isOutage(err):
			w.commit(ctx, []*request{r}, known) // One of them may have spoilt it for all.
		default:
			r.done <- fmt.Errorf("append: %w", err)
		}
	}
	w.tail.stale.give() // They may have been stored all the same.
}

// finish hands what was stored to the tail, which saves reading it back, and then answers the callers.
func (w *writer) finish(group []*request, refused []error) {
	stored := make([]domain.Entry, 0, len(group))
	for i, r := range group {
		if refused[i] != nil {
			continue
		}
		if stored = append(stored, r.entries...); w.sealer != nil {
			w.sealer.learn(r)
		}
	}
	for _, e := range stored {
		if w.lastWritten = max(w.lastWritten, e.Position); !e.IsActivity() {
			w.lastCommand.Store(max(w.lastCommand.Load(), int64(e.Position)))
		}
	}
	w.tail.extend(stored)
	for i, r := range group {
		r.done <- refused[i]
	}
}
