package postgres

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit"
)

// Limits in bytes.
const (
	maxName    = 1024 // Well within what an index entry holds.
	maxData    = 8 << 20
	maxRequest = 64 << 20
)

// request is one call of Append on its way to the database. It is checked by its caller, which
// leaves the single writer little to do.
type request struct {
	id        int64
	term      int64
	expected  map[string]int
	keys      []string
	entries   []domain.Entry // The writer fills in what the database sets.
	bytes     int
	done      chan error
	abandoned <-chan struct{} // Closed when its caller stops waiting.
}

func (r *request) isAbandoned() bool {
	select {
	case <-r.abandoned:
		return true
	default:
		return false
	}
}

func newRequest(ctx context.Context, expected map[string]int, entries []domain.Entry) (*request, error) {
	r := &request{
		id:        1 + rand.Int64N(math.MaxInt64),
		term:      Term(ctx),
		expected:  maps.Clone(expected),
		entries:   slices.Clone(entries),
		done:      make(chan error, 1),
		abandoned: ctx.Done(),
	}
	for stream, version := range expected {
		if err := checkNames(stream); err != nil {
			return nil, err
		}
		if version != int(int32(version)) {
			return nil, commands.ErrVersionConflict
		}
	}
	for i := range r.entries {
		e := &r.entries[i]
		if err := r.admit(e); err != nil {
			return nil, fmt.Errorf("event %d (%.40q): %w", i+1, e.Type, err)
		}
		if r.bytes += size(*e); r.bytes > maxRequest {
			return nil, tooLarge("what one request adds to the log", maxRequest)
		}
	}
	return r, nil
}

// admit checks an entry, notes its key, and hashes its body.
func (r *request) admit(e *domain.Entry) error {
	if err := checkEntry(*e); err != nil {
		return err
	}
	if e.Key != "" {
		if slices.Contains(r.keys, e.Key) {
			return commands.ErrKeyTaken
		}
		r.keys = append(r.keys, e.Key)
	}
	e.Position, e.Version, e.Time, e.Hash = 0, 0, time.Time{}, ""
	e.BodyHash = audit.BodyHash(e.Body)
	return nil
}

func checkEntry(e domain.Entry) error {
	switch {
	case e.Stream == "" || e.Type == "":
		return errors.New("it needs a stream and a type")
	case e.Schema != int(int32(e.Schema)):
		return errors.New("its schema is out of range")
	case len(e.Body) > domain.MaxBody:
		return tooLarge("an event's body", domain.MaxBody)
	case len(e.Data) > maxData:
		return tooLarge("an event's data, such as a run's settings,", maxData)
	case !json.Valid(e.Data) || !utf8.Valid(e.Data):
		return errors.New("its data is not JSON in UTF-8")
	case bytes.ContainsRune(e.Data, '\r') || bytes.ContainsRune(e.Data, '\n') || len(bytes.TrimSpace(e.Data)) < len(e.Data):
		return errors.New("its data has a line break, or space around it, which an export could not hold")
	}
	return checkNames(e.Stream, e.Type, e.Actor.Kind, e.Actor.ID, e.Scope, e.Turn, e.Key)
}

// tooLarge is a refusal, since the caller would try again after a failure of the log.
func tooLarge(what string, limit int) error {
	return domain.Invalid("text-too-large", "%s is over the limit of %d MiB", what, limit>>20)
}

func checkNames(names ...string) error {
	for _, name := range names {
		if !isName(name) {
			return fmt.Errorf("the name %.40q is not UTF-8 of at most %d bytes without NUL", name, maxName)
		}
	}
	return nil
}

func isName(s string) bool {
	return len(s) <= maxName && utf8.ValidString(s) && !strings.ContainsRune(s, 0)
}

// size is roughly the memory that an entry takes.
func size(e domain.Entry) int {
	const otherFields = 400
	return otherFields + len(e.Data) + len(e.Body)
}

func totalSize(entries []domain.Entry) (bytes int) {
	for _, e := range entries {
		bytes += size(e)
	}
	return bytes
}
