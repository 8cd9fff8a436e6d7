package bus

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/lib/pq"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

// patience only keeps a broken test from hanging.
const patience = time.Minute

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// newBus stands for one server. Buses with the same URL share a log.
func newBus(t *testing.T, url string) *Bus {
	t.Helper()
	logger := slog.New(slog.DiscardHandler)
	log, err := postgres.Open(t.Context(), url, logger)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, log.Close()) })
	return New(log, func(e domain.Entry) (domain.Recorded, error) { return domain.Recorded{Entry: e}, nil }, logger)
}

func events(stream string, count int) []domain.Entry {
	entries := make([]domain.Entry, count)
	for i := range entries {
		entries[i] = domain.Entry{Stream: stream, Type: "thing.happened", Data: json.RawMessage(`{}`), Body: []byte("text")}
	}
	return entries
}

// add appends events and returns the last one's position.
func add(t *testing.T, b *Bus, count int) domain.Position {
	t.Helper()
	stored, err := b.log.Append(t.Context(), nil, events("things", count))
	require.NoError(t, err)
	return stored[count-1].Position
}

// background runs a function until the test ends or stop is called.
func background(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, run(ctx)) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func project(t *testing.T, b *Bus, models ...projections.Model) (stop func()) {
	t.Helper()
	require.NoError(t, b.Prepare(t.Context(), models...))
	return background(t, func(ctx context.Context) error { return b.Project(ctx, models...) })
}

// ledger is a projection that adds a row for each event it gets, so that a repeat or a gap shows.
// After writing a batch it calls then, if that is set.
func ledger(name string, then func(context.Context, projections.DB) error) projections.Model {
	return projections.Model{
		Name:   name,
		Schema: `CREATE TABLE ` + name + ` (n serial, position bigint); CREATE INDEX ON ` + name + ` (n)`,
		Apply: func(ctx context.Context, tx projections.DB, batch []domain.Recorded) error {
			_, err := tx.ExecContext(ctx, `INSERT INTO `+name+` (position) SELECT unnest($1::bigint[])`, pq.Array(positions(batch)))
			if err != nil || then == nil {
				return err
			}
			return then(ctx, tx)
		},
	}
}

func rowsOf(t *testing.T, b *Bus, ledger string) []int64 {
	t.Helper()
	var rows []int64
	query := `SELECT array_agg(position ORDER BY n) FROM ` + ledger
	require.NoError(t, b.log.DB().QueryRowContext(t.Context(), query).Scan(pq.Array(&rows)))
	return rows
}

// requireLedger waits for a ledger to reach head, and checks that it got each event once, in order.
func requireLedger(t *testing.T, b *Bus, name string, head domain.Position) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	require.Equal(t, head, b.Await(ctx, name, head))
	require.Equal(t, between(1, head), rowsOf(t, b, name))
}

func between(first, last domain.Position) []int64 {
	var all []int64
	for p := first; p <= last; p++ {
		all = append(all, int64(p))
	}
	return all
}

func positions(batch []domain.Recorded) []int64 {
	var all []int64
	for _, r := range batch {
		all = append(all, int64(r.Position))
	}
	return all
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		require.FailNow(t, "nothing arrived")
		panic("unreachable")
	}
}

// firstTime returns a step for a ledger that runs only after its first batch.
func firstTime(step func(context.Context, projections.DB) error) func(context.Context, projections.DB) error {
	done := false
	return func(ctx context.Context, tx projections.DB) error {
		if done {
			return nil
		}
		done = true
		return step(ctx, tx)
	}
}
