package bus

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

func TestAProjectionCatchesUpKeepsUpAndResumes(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	head := add(t, b, 2*maxSpan+7)

	stop := project(t, b, ledger("a", nil))
	requireLedger(t, b, "a", head)
	requireLedger(t, b, "a", add(t, b, 3))

	stop()
	head = add(t, b, 3)
	project(t, b, ledger("a", nil), ledger("b", nil))
	requireLedger(t, b, "a", head)
	requireLedger(t, b, "b", head)
}

func TestASpanTooLargeForOnePageArrivesWhole(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	large := events("things", 4)
	for i := range large {
		large[i].Data = []byte(`"` + strings.Repeat("x", 3<<20) + `"`)
	}
	_, err := b.log.Append(t.Context(), nil, large)
	require.NoError(t, err)

	project(t, b, ledger("a", nil))
	requireLedger(t, b, "a", 5)
}

func TestSeveralServersShareAProjection(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	servers := []*Bus{newBus(t, url), newBus(t, url), newBus(t, url)}
	var writers errgroup.Group
	for _, b := range servers {
		background(t, func(ctx context.Context) error { return b.Project(ctx, ledger("a", nil)) })
		writers.Go(func() (err error) {
			for i := 0; i < 40 && err == nil; i++ {
				_, err = b.log.Append(t.Context(), nil, events("things", 2))
			}
			return err
		})
	}
	require.NoError(t, writers.Wait())
	for _, b := range servers {
		requireLedger(t, b, "a", 1+3*40*2)
	}
}

func TestAFailingProjectionPausesAloneAndSkipsNothing(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	var broken atomic.Bool
	project(t, b, ledger("sound", nil), ledger("frail", func(context.Context, projections.DB) error {
		if broken.Load() {
			return errors.New("out of order")
		}
		return nil
	}))
	requireLedger(t, b, "frail", 1)

	broken.Store(true)
	head := add(t, b, 2)
	requireLedger(t, b, "sound", head)
	awaitStatus(t, b, Status{Name: "frail", Position: 1, Error: "events 2 to 3: out of order"}, Status{Name: "sound", Position: head})
	assert.Equal(t, []int64{1}, rowsOf(t, b, "frail"))

	broken.Store(false)
	requireLedger(t, b, "frail", head)
	awaitStatus(t, b, Status{Name: "frail", Position: head}, Status{Name: "sound", Position: head})
}

func TestAnEventThatCannotBeDecodedPausesTheProjection(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	b.decode = func(domain.Entry) (domain.Recorded, error) { return domain.Recorded{}, errors.New("unknown type") }
	project(t, b, ledger("a", nil))
	awaitStatus(t, b, Status{Name: "a", Position: 0, Error: "decode event 1: unknown type"})
}

func TestABrokenSchemaLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	broken := ledger("a", nil)
	broken.Schema += "; nonsense"
	require.ErrorContains(t, b.Prepare(t.Context(), broken), "prepare projection a")

	project(t, b, ledger("a", nil))
	requireLedger(t, b, "a", 1)
}

func TestANameUsedTwiceIsRefused(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	assert.ErrorContains(t, b.Project(t.Context(), ledger("a", nil), ledger("a", nil)), "more than one projection")
}

func TestAwaitSeesAnotherServersProgress(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	worker, watcher := newBus(t, url), newBus(t, url)
	require.NoError(t, watcher.Prepare(t.Context(), ledger("a", nil)))
	project(t, worker, ledger("a", nil))
	requireLedger(t, watcher, "a", 1)
	requireLedger(t, watcher, "a", add(t, watcher, 1))

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	assert.EqualValues(t, 2, watcher.Await(ctx, "a", 99), "giving up, it tells how far the projection came")
}

func TestACrashOfTheDatabaseInTheMiddleOfABatch(t *testing.T) {
	t.Parallel()
	url, crash := pgtest.Restartable(t)
	b := newBus(t, url)
	written, crashed := make(chan struct{}), make(chan struct{})
	project(t, b, ledger("idle", nil), ledger("busy", firstTime(func(ctx context.Context, _ projections.DB) error {
		close(written)
		select {
		case <-crashed:
		case <-ctx.Done():
		}
		return nil
	})))
	reacted := make(chan int64, 10)
	react(t, b, recorder("r", reacted))
	receive(t, written)

	crash()
	close(crashed)
	head := add(t, b, 1)

	requireLedger(t, b, "idle", head)
	requireLedger(t, b, "busy", head)
	assert.EqualValues(t, head, receive(t, reacted))
	awaitStatus(t, b, Status{Name: "busy", Position: head}, Status{Name: "idle", Position: head})
}

func awaitStatus(t *testing.T, b *Bus, want ...Status) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		got, err := b.Status(t.Context())
		require.NoError(c, err)
		assert.Equal(c, want, got)
	}, patience, 10*time.Millisecond)
}

func TestUnwantedEventsNeedNoTransactionAndWantedOnesAreNotPassed(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	choosy := ledger("a", nil)
	choosy.Wants = func(r domain.Recorded) bool { return r.Stream == "wanted" }
	project(t, b, choosy)
	requireLedger(t, b, "a", 1)

	holdUp, err := b.log.DB().BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = holdUp.ExecContext(t.Context(), `SELECT FROM checkpoints FOR UPDATE`)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	passed := add(t, b, 3)
	require.Equal(t, passed, b.Await(ctx, "a", passed))

	_, err = b.log.Append(ctx, nil, events("wanted", 1))
	require.NoError(t, err)
	head := add(t, b, 2)
	soon, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	assert.Equal(t, passed, b.Await(soon, "a", head))
	require.NoError(t, holdUp.Rollback())
	require.Equal(t, head, b.Await(ctx, "a", head))
	assert.Contains(t, rowsOf(t, b, "a"), int64(passed+1), "it got the wanted one, and may have passed over the rest")

	head = add(t, b, 1)
	assert.Eventually(t, func() bool { return b.storedCheckpoint(ctx, "a") == head }, patience, 50*time.Millisecond)
}
