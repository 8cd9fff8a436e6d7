package bus

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

// model is a projection that this bus has prepared.
type model struct {
	projections.Model
	progress *progress
	rebuilt  atomic.Pointer[RebuildStatus]
}

// Prepare creates the tables and checkpoints of the projections that are new to the database.
func (b *Bus) Prepare(ctx context.Context, models ...projections.Model) error {
	for _, p := range models {
		if b.model(p.Name) != nil {
			continue
		}
		if err := b.install(ctx, p); err != nil {
			return fmt.Errorf("prepare projection %s: %w", p.Name, err)
		}
		b.mu.Lock()
		if b.prepared[p.Name] == nil {
			b.prepared[p.Name] = &model{Model: p, progress: newProgress()}
		}
		b.mu.Unlock()
	}
	return nil
}

// install relies on the checkpoint's key: of several servers one inserts, and the rest wait for it.
func (b *Bus) install(ctx context.Context, p projections.Model) error {
	tx, err := b.log.DB().BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	result, err := tx.ExecContext(ctx,
		`INSERT INTO checkpoints (kind, name, version, position) VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING`, projectionKind, p.Name, p.Version)
	if err != nil {
		return err
	}
	if inserted, err := result.RowsAffected(); err != nil || inserted == 0 {
		return err
	}
	if _, err := tx.ExecContext(ctx, p.Schema); err != nil {
		return err
	}
	return tx.Commit()
}

// Project prepares projections and runs them until ctx ends, and then returns nil. One that fails
// tries the same events again, at growing intervals, while the others go on. Several servers may
// run the same projection.
func (b *Bus) Project(ctx context.Context, models ...projections.Model) error {
	if err := b.Prepare(ctx, models...); err != nil {
		return unlessEnded(ctx, err)
	}
	consumers := make([]consumer, len(models))
	for i, p := range models {
		consumers[i] = consumer{
			kind: projectionKind, name: p.Name, version: p.Version, deadline: b.applyDeadline, progress: b.model(p.Name).progress,
			wants: p.Wants, handle: p.Apply,
		}
	}
	return b.run(ctx, consumers)
}

// model returns nil for a projection that this bus has not prepared.
func (b *Bus) model(name string) *model {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.prepared[name]
}

// named returns the prepared projections that have some names, or all of them for none.
func (b *Bus) named(names []string) ([]*model, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	known := slices.Sorted(maps.Keys(b.prepared))
	for _, name := range names {
		if b.prepared[name] == nil {
			return nil, domain.NotFound("projection-not-found", "there is no projection %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	var models []*model
	for _, name := range known {
		if len(names) == 0 || slices.Contains(names, name) {
			models = append(models, b.prepared[name])
		}
	}
	return models, nil
}

// unlessEnded drops an error that comes of being told to stop.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}
