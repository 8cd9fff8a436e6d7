package bus

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

// inRebuild returns a step for a ledger that runs only while the ledger is being rebuilt.
func inRebuild(step func(context.Context, projections.DB) error) func(context.Context, projections.DB) error {
	return func(ctx context.Context, tx projections.DB) error {
		result, err := tx.ExecContext(ctx, `SELECT WHERE current_schema() = 'turnlog_rebuild'`)
		if err != nil {
			return err
		}
		if rows, _ := result.RowsAffected(); rows == 0 {
			return nil
		}
		return step(ctx, tx)
	}
}

// heldLedger stops in the middle of its first rebuild, until it is released or the rebuild ends.
func heldLedger(name string) (p projections.Model, held, release chan struct{}) {
	held, release = make(chan struct{}), make(chan struct{})
	return ledger(name, inRebuild(firstTime(func(ctx context.Context, _ projections.DB) error {
		close(held)
		select {
		case <-release:
		case <-ctx.Done():
		}
		return nil
	}))), held, release
}

func start(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return done
}

func execute(t *testing.T, b *Bus, statement string) {
	t.Helper()
	_, err := b.log.DB().ExecContext(t.Context(), statement)
	require.NoError(t, err)
}

func TestTheLiveTablesServeAndKeepUpUntilTheSwap(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	slow, held, release := heldLedger("a")
	project(t, b, slow, ledger("b", nil))
	requireLedger(t, b, "a", add(t, b, 2))
	requireLedger(t, b, "b", 3)
	execute(t, b, `UPDATE a SET position = 0 WHERE position = 2; UPDATE b SET position = 0`)

	rebuilt := start(func() error { return b.Rebuild(t.Context(), "a") })
	receive(t, held)
	head := add(t, b, 1)
	awaitStatus(t, b, Status{Name: "a", Position: head, Rebuild: &RebuildStatus{}}, Status{Name: "b", Position: head})
	assert.Equal(t, []int64{1, 0, 3, 4}, rowsOf(t, b, "a"))

	close(release)
	require.NoError(t, receive(t, rebuilt))
	requireLedger(t, b, "a", head)
	requireLedger(t, b, "a", add(t, b, 1))
	assert.Zero(t, rowsOf(t, b, "b")[0], "it was not named")
}

func TestReadersNeverSeeLessWhileServersRebuildAndWritersAppend(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	servers := []*Bus{newBus(t, url), newBus(t, url)}
	var rebuilds, others errgroup.Group
	var done atomic.Bool
	for _, b := range servers {
		project(t, b, ledger("a", nil), ledger("b", nil))
		for range 6 {
			rebuilds.Go(func() error { return b.Rebuild(t.Context()) })
		}
		others.Go(func() (err error) {
			for err == nil && !done.Load() {
				_, err = b.log.Append(t.Context(), nil, events("things", 1))
			}
			return err
		})
		others.Go(func() (err error) {
			for most, count, last := 0, 0, 0; err == nil && !done.Load(); most = count {
				err = b.log.DB().QueryRowContext(t.Context(), `SELECT count(*), coalesce(max(position), $1) FROM a`, 0).Scan(&count, &last)
				assert.Equal(t, last, count)
				assert.GreaterOrEqual(t, count, most)
			}
			return err
		})
	}
	assert.NoError(t, rebuilds.Wait())
	done.Store(true)
	require.NoError(t, others.Wait())
	head := add(t, servers[0], 1)
	requireLedger(t, servers[1], "a", head)
	requireLedger(t, servers[1], "b", head)
}

func TestAnInterruptedRebuildLeavesNoTrace(t *testing.T) {
	t.Parallel()
	url, crash := pgtest.Restartable(t)
	b := newBus(t, url)
	abandoned, abandonedHeld, _ := heldLedger("a")
	crashed, crashedHeld, release := heldLedger("b")
	project(t, b, abandoned, crashed)

	ctx, cancel := context.WithCancel(t.Context())
	rebuilt := start(func() error { return b.Rebuild(ctx, "a") })
	receive(t, abandonedHeld)
	cancel()
	require.Error(t, receive(t, rebuilt))

	rebuilt = start(func() error { return b.Rebuild(t.Context(), "b") })
	receive(t, crashedHeld)
	crash()
	close(release)
	require.Error(t, receive(t, rebuilt))

	head := add(t, b, 2)
	requireLedger(t, b, "a", head)
	requireLedger(t, b, "b", head)
	b = newBus(t, url) // The old one's pool may still hold a connection from before the crash.
	project(t, b, abandoned, crashed)
	require.NoError(t, b.Rebuild(t.Context()))
	requireLedger(t, b, "b", head)
}

func TestAFoldThatFailsInARebuildChangesNothingAndSaysWhy(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	project(t, b, ledger("a", inRebuild(firstTime(func(context.Context, projections.DB) error { panic("out of order") }))))

	const failure = "rebuild a: events 1 to 1: panic: out of order"
	require.EqualError(t, b.Rebuild(t.Context()), failure)
	awaitStatus(t, b, Status{Name: "a", Position: 1, Rebuild: &RebuildStatus{Error: failure}})
	requireLedger(t, b, "a", add(t, b, 1))

	require.NoError(t, b.Rebuild(t.Context()))
	awaitStatus(t, b, Status{Name: "a", Position: 2})
	assert.ErrorContains(t, b.Rebuild(t.Context(), "z"), `no projection "z"; choose from a`)
}

func TestARebuildMendsAProjectionWhoseTableIsGone(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	project(t, b, ledger("a", nil))
	requireLedger(t, b, "a", 1)
	execute(t, b, `DROP TABLE a`)
	add(t, b, 1)

	require.NoError(t, b.Rebuild(t.Context()))
	requireLedger(t, b, "a", add(t, b, 1))
}

func TestUpgradeRebuildsWhatAnotherVersionHasWrittenTo(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	unchanged := ledger("b", inRebuild(func(context.Context, projections.DB) error { return errors.New("needlessly rebuilt") }))
	first, second := ledger("a", nil), ledger("a", nil)
	first.Version, second.Version = 1, 2
	first.Apply = func(ctx context.Context, tx projections.DB, _ []domain.Recorded) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO a (position) VALUES (-1)`)
		return err
	}
	old := newBus(t, url)
	stop := project(t, old, first, unchanged)
	awaitStatus(t, old, Status{Name: "a", Version: 1, Position: 1}, Status{Name: "b", Position: 1})
	stop()

	b := newBus(t, url)
	project(t, b, second, unchanged)
	head := add(t, b, 1)
	awaitStatus(t, b, Status{Name: "a", Version: 2, Position: head, Outdated: true}, Status{Name: "b", Position: head})
	assert.Equal(t, []int64{-1, 2}, rowsOf(t, b, "a"), "the old rows serve, and keep up")
	awaitStatus(t, old, Status{Name: "a", Version: 1, Position: head, Outdated: true}, Status{Name: "b", Position: head})

	require.NoError(t, b.Upgrade(t.Context()))
	requireLedger(t, b, "a", head)
	awaitStatus(t, b, Status{Name: "a", Version: 2, Position: head}, Status{Name: "b", Position: head})
}
