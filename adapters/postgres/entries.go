package postgres

import (
	"context"
	"database/sql"
	"encoding/hex"
	"fmt"
	"math"
	"slices"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
)

const noBody = "NULL::bytea"

// entries runs a query for entries, given the expression for their body and the rest from FROM on.
// Like an append it waits through a restart, since commands read before they write.
func (l *Log) entries(ctx context.Context, body, from string, args ...any) ([]domain.Entry, error) {
	return l.entriesUpTo(ctx, math.MaxInt, body, from, args...)
}

// entriesUpTo breaks off after the entry that takes them past so many bytes, which costs a connection.
// Where that is common, the database should count them instead, as for Read.
func (l *Log) entriesUpTo(ctx context.Context, bytes int, body, from string, args ...any) ([]domain.Entry, error) {
	query := "SELECT " + entryColumns + ", " + body + " " + from
	entries, err := commands.Outlast(ctx, whileAway, func() ([]domain.Entry, error) { return l.scan(ctx, bytes, query, args) })
	if err != nil {
		return nil, fmt.Errorf("read the log: %w", err)
	}
	return entries, nil
}

func (l *Log) scan(ctx context.Context, room int, query string, args []any) ([]domain.Entry, error) {
	statement, err := l.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var entries []domain.Entry
	for next := newScanner(rows); rows.Next(); {
		e, err := next()
		if err != nil {
			return nil, err
		}
		if len(entries) == cap(entries) {
			entries = slices.Grow(entries, 3*len(entries)) // Growing by a quarter, a long page is copied five times over.
		}
		entries = append(entries, e)
		if room -= size(e); room < 0 {
			cancel() // Or Close would read the rest.
			return entries, nil
		}
	}
	return entries, rows.Err()
}

// prepared keeps each of the few queries for entries, since planning one takes longer than running it.
func (l *Log) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, known := l.statements.Load(query); known {
		return statement.(*sql.Stmt), nil
	}
	statement, err := l.db.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	first, late := l.statements.LoadOrStore(query, statement)
	if late {
		err = statement.Close()
	}
	return first.(*sql.Stmt), err
}

// entryColumns, and then a body, are what a scanner reads.
const entryColumns = `position, stream, version, type, schema, time,
	actor_kind, actor_id, coalesce(scope, ''), coalesce(turn, ''), coalesce(cause, 0), coalesce(key, ''), data, body_hash, hash`

// newScanner returns a function that reads the current row. A rebuild calls it for every event, so it reuses its targets.
func newScanner(rows *sql.Rows) func() (domain.Entry, error) {
	var e domain.Entry
	var version, schema int64
	var bodyHash, hash sql.RawBytes
	targets := []any{
		(*int64)(&e.Position), &e.Stream, &version, &e.Type, &schema, &e.Time, &e.Actor.Kind, &e.Actor.ID,
		&e.Scope, &e.Turn, (*int64)(&e.Cause), &e.Key, (*[]byte)(&e.Data), &bodyHash, &hash, &e.Body,
	}
	return func() (domain.Entry, error) {
		err := rows.Scan(targets...)
		e.Version, e.Schema, e.Time = int(version), int(schema), e.Time.UTC()
		e.BodyHash, e.Hash = hex.EncodeToString(bodyHash), hex.EncodeToString(hash)
		return e, err
	}
}
