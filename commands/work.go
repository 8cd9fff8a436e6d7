package commands

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/domain"
)

// Work is one attempt at an append, over any number of streams. Its first error sticks: what
// follows does nothing, and Execute returns that error.
type Work struct {
	// Turn is the turn that the events belong to, if any.
	Turn string

	ctx      context.Context
	store    *Store
	hopeful  bool // It takes cached states as they are.
	opened   map[string]opened
	expected map[string]int
	assumed  map[string]int // The versions of the states that it took so.
	decided  []domain.Recorded
	cause    domain.Position
	err      error
}

// opened is a Stream of any State.
type opened interface {
	remember(appended []domain.Entry)
}

// Fail gives up with err, unless it is nil.
func (w *Work) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Failed reports whether the work has met an error.
func (w *Work) Failed() bool { return w.err != nil }

// Texts returns the bodies at positions.
func (w *Work) Texts(positions ...domain.Position) map[domain.Position]string {
	texts, err := w.store.Texts(w.ctx, positions...)
	w.Fail(err)
	return texts
}

// Record adds events to a stream on which nothing is decided, whatever its version.
func (w *Work) Record(stream, scope string, events ...domain.Event) {
	for _, event := range events {
		w.decided = append(w.decided, domain.Recorded{Entry: domain.Entry{Stream: stream, Scope: scope}, Event: event})
	}
}

// wasCurrent reports whether the cached states that the work took are still those of their streams.
func (w *Work) wasCurrent() (bool, error) {
	if len(w.assumed) == 0 || errors.Is(w.err, ErrLogFailed) {
		return true, nil
	}
	current, err := w.store.log.AreAt(w.ctx, w.assumed)
	return current, logFailed(err)
}

// remember brings the cached states up to date with the work's own append.
func (w *Work) remember(stored []domain.Entry) {
	byStream := map[string][]domain.Entry{}
	for _, entry := range stored {
		entry.Body = nil // As a read of the stream would give it.
		byStream[entry.Stream] = append(byStream[entry.Stream], entry)
	}
	for name, entries := range byStream {
		if stream, ok := w.opened[name]; ok {
			stream.remember(entries)
		}
	}
}

func (w *Work) entries() ([]domain.Entry, error) {
	origin := originOf(w.ctx)
	entries := make([]domain.Entry, len(w.decided))
	for i, decided := range w.decided {
		entry := decided.Entry
		entry.Type, entry.Schema = decided.Event.Type()
		entry.Actor, entry.Turn = origin.Actor, w.Turn
		if origin.Actor.Kind != domain.Person {
			entry.Cause = w.cause
		}
		var err error
		if entry.Data, err = json.Marshal(decided.Event); err == nil {
			entry.Body, err = w.body(decided)
		}
		if err != nil {
			return nil, fmt.Errorf("encode %s: %w", entry.Type, err)
		}
		entries[i] = entry
	}
	entries[0].Key = origin.Key
	return entries, nil
}

// body is the one way into the log for free text, so nothing reaches it unredacted or unvetted.
func (w *Work) body(r domain.Recorded) ([]byte, error) {
	bodied, ok := r.Event.(domain.Bodied)
	if !ok || bodied.Body() == "" {
		return nil, nil
	}
	if _, vetted := r.Event.(domain.Vetted); vetted {
		return []byte(bodied.Body()), nil
	}
	redactor, err := w.store.redactor(r.Scope)
	if err != nil {
		return nil, err
	}
	body := redactor.String(bodied.Body())
	if _, verbatim := r.Event.(domain.Verbatim); !verbatim {
		body = strings.ReplaceAll(domain.ValidText(body), "\x00", "\uFFFD")
	}
	if len(body) > domain.MaxBody {
		return nil, domain.Invalid("text-too-large", "a text is larger than the log's limit of %d MiB", domain.MaxBody>>20)
	}
	return []byte(body), nil
}
