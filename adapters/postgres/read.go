package postgres

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/lib/pq"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
)

const (
	defaultPageSize = 1000
	maxPageBytes    = 4 << 20
)

// Read returns a page of entries in order. A page ends with the entry that takes it past 4 MiB,
// so only an empty page means that there are no more.
func (l *Log) Read(ctx context.Context, q Query) ([]domain.Entry, error) {
	if q.Limit <= 0 {
		q.Limit = defaultPageSize
	}
	body := noBody
	if q.Bodies {
		body = "body"
	}
	beyond, order := "position > $1", "position"
	if q.NewestFirst {
		beyond, order, q.After = "position < $1", "position DESC", cmp.Or(q.After, math.MaxInt64)
	}
	filter, args := q.conditions(q.After, q.Limit, maxPageBytes)
	// A body's length is known without fetching it, so those beyond the page cost nothing.
	return l.entries(ctx, body, `
		FROM (
			SELECT *, sum(octet_length(data::text) + coalesce(octet_length(`+body+`), 0))
				OVER (ORDER BY `+order+` ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
			FROM (SELECT * FROM events WHERE `+beyond+` `+filter+` ORDER BY `+order+` LIMIT $2) candidates
		) measured
		WHERE coalesce(bytes_before, 0) < $3 ORDER BY `+order, args...)
}

// ReadStream returns a stream's entries after a version, without their bodies.
func (l *Log) ReadStream(ctx context.Context, stream string, after int) ([]domain.Entry, error) {
	if !isName(stream) {
		return nil, nil
	}
	return l.entries(ctx, noBody, `FROM events WHERE stream = $1 AND version > $2 ORDER BY version`, stream, after)
}

// AreAt reports whether each stream stands at its version, all at one moment.
func (l *Log) AreAt(ctx context.Context, versions map[string]int) (bool, error) {
	var streams []string
	var expected []int
	for stream, version := range versions {
		streams, expected = append(streams, stream), append(expected, version)
	}
	all, err := commands.Outlast(ctx, whileAway, func() (all bool, err error) {
		statement, err := l.prepared(ctx, `
			SELECT NOT EXISTS (
				SELECT FROM unnest($1::text[], $2::integer[]) AS known (stream, version)
				WHERE version <> coalesce((SELECT max(version) FROM events WHERE stream = known.stream), 0)
			)`)
		if err == nil {
			err = statement.QueryRowContext(ctx, pq.Array(streams), pq.Array(expected)).Scan(&all)
		}
		return all, err
	})
	if err != nil {
		return false, fmt.Errorf("read the log: %w", err)
	}
	return all, nil
}

// Keyed returns the entry that has a key, without its body.
func (l *Log) Keyed(ctx context.Context, key string) (entry domain.Entry, found bool, err error) {
	if !isName(key) {
		return domain.Entry{}, false, nil
	}
	entries, err := l.entries(ctx, noBody, `FROM events WHERE key = $1`, key)
	if len(entries) == 0 {
		return domain.Entry{}, false, err
	}
	return entries[0], true, nil
}

// Bodies returns the bodies at positions, with domain.PurgedText for each that was erased.
func (l *Log) Bodies(ctx context.Context, positions ...domain.Position) (map[domain.Position][]byte, error) {
	entries, err := l.entries(ctx, "body", `FROM events WHERE position = ANY ($1) AND body_hash IS NOT NULL`, pq.Array(positions))
	if err != nil {
		return nil, err
	}
	bodies := make(map[domain.Position][]byte, len(entries))
	for _, e := range entries {
		if bodies[e.Position] = e.Body; e.IsPurged() {
			bodies[e.Position] = []byte(domain.PurgedText)
		}
	}
	return bodies, nil
}

// LargeBodies returns, without their bodies, a scope's entries whose body has at least so many bytes.
func (l *Log) LargeBodies(ctx context.Context, scope string, least int) ([]domain.Entry, error) {
	return l.entries(ctx, noBody, `FROM events WHERE scope = $1 AND octet_length(body) >= $2 ORDER BY position`, scope, least)
}

// BodyBytes returns the size of the bodies at positions together.
func (l *Log) BodyBytes(ctx context.Context, positions ...domain.Position) (bytes int64, err error) {
	err = l.db.QueryRowContext(ctx, `SELECT coalesce(sum(octet_length(body)), 0) FROM events WHERE position = ANY ($1)`, pq.Array(positions)).Scan(&bytes)
	return bytes, err
}

// Head returns the position of the last event.
func (l *Log) Head(ctx context.Context) (domain.Position, error) {
	var head domain.Position
	if err := l.db.QueryRowContext(ctx, `SELECT coalesce(max(position), 0) FROM events`).Scan(&head); err != nil {
		return 0, fmt.Errorf("read the log's head: %w", err)
	}
	return head, nil
}
