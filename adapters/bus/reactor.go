package bus

import (
	"context"
	"fmt"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

// Reactor turns events into commands or effects.
type Reactor struct {
	// Name identifies its checkpoint. A new name starts at the head: history causes no effects.
	Name string
	// Wants, if set, spares the reactor a delivery that holds no event for it. Handle may still get any event.
	Wants func(domain.Recorded) bool
	// Handle gets each event at least once. After an error or a crash the whole batch comes again.
	Handle func(ctx context.Context, batch []domain.Recorded) error
}

// Enrol gives new reactors their checkpoints, so that they will get every event appended from now on.
func (b *Bus) Enrol(ctx context.Context, names ...string) error {
	for _, name := range names {
		_, err := b.log.DB().ExecContext(ctx, `
			INSERT INTO checkpoints (kind, name, position) SELECT $1, $2, max(position) FROM events
			ON CONFLICT DO NOTHING`, reactorKind, name)
		if err != nil {
			return fmt.Errorf("enrol reactor %s: %w", name, err)
		}
	}
	return nil
}

// React runs reactors until ctx has ended and their handlers have returned, and then returns nil.
// It can be called again, and goes on from the checkpoints.
func (b *Bus) React(ctx context.Context, reactors ...Reactor) error {
	consumers := make([]consumer, len(reactors))
	for i, r := range reactors {
		if err := b.Enrol(ctx, r.Name); err != nil {
			return unlessEnded(ctx, err)
		}
		consumers[i] = consumer{
			kind: reactorKind, name: r.Name, progress: newProgress(), wants: r.Wants,
			handle: func(ctx context.Context, tx projections.DB, batch []domain.Recorded) error {
				defer b.log.KeepAlive(ctx, tx)() // An effect may take longer than a transaction may be idle.
				return r.Handle(ctx, batch)
			},
		}
	}
	return b.run(ctx, consumers)
}
