package bus

import (
	"context"
	"errors"
	"testing"
	"time"

	wsql "github.com/ThreeDotsLabs/watermill-sql/v4/pkg/sql"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/projections"
)

func TestWritesBeforeAFailureAreDiscarded(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(context.Context, projections.DB) error{
		"an error": func(context.Context, projections.DB) error { return errors.New("half done") },
		"a panic":  func(context.Context, projections.DB) error { panic("half done") },
		"an SQL error that the projection ignores": func(ctx context.Context, tx projections.DB) error { //nolint:unparam // The map sets its type.
			_, _ = tx.ExecContext(ctx, `SELECT 1/0`)
			return nil
		},
		"a commit that fails": func(ctx context.Context, tx projections.DB) error {
			_, err := tx.ExecContext(ctx, `CREATE TABLE t (n int UNIQUE INITIALLY DEFERRED); INSERT INTO t VALUES (1), (1)`)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBus(t, pgtest.URL(t))
			project(t, b, ledger("a", firstTime(fail)))
			requireLedger(t, b, "a", 1)
		})
	}
}

func TestWritesBeforeAPassedDeadlineAreDiscarded(t *testing.T) {
	t.Parallel()
	b := newBus(t, pgtest.URL(t))
	b.applyDeadline = 500 * time.Millisecond
	project(t, b, ledger("a", firstTime(func(ctx context.Context, _ projections.DB) error {
		<-ctx.Done()
		return nil
	})))
	requireLedger(t, b, "a", 1)
}

// The same two mishaps, with Watermill's own Beginner in place of ours. If this test fails,
// Watermill has changed and ours may no longer be needed.
func TestTheStockBeginnerAppliesABatchTwice(t *testing.T) {
	t.Parallel()
	for name, trap := range map[string]struct {
		deadline time.Duration
		spring   func(*message.Message)
	}{
		"after a Nack":            {0, func(m *message.Message) { m.Nack() }},
		"after a passed deadline": {2 * time.Second, func(m *message.Message) { <-m.Context().Done() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBus(t, pgtest.URL(t))
			require.NoError(t, b.Prepare(t.Context(), ledger("a", nil)))
			subscriber, err := wsql.NewSubscriber(wsql.BeginnerFromStdSQL(b.log.DB()), wsql.SubscriberConfig{
				ConsumerGroup: "a", AckDeadline: &trap.deadline, ResendInterval: time.Millisecond, PollInterval: time.Millisecond,
				SchemaAdapter: spans{progress: newProgress()}, OffsetsAdapter: checkpoints{},
			}, nil)
			require.NoError(t, err)
			defer func() { assert.NoError(t, subscriber.Close()) }()
			messages, err := subscriber.Subscribe(t.Context(), projectionKind)
			require.NoError(t, err)
			write := func() *message.Message {
				m := receive(t, messages)
				tx, _ := wsql.TxFromContext(m.Context())
				_, err := tx.ExecContext(t.Context(), `INSERT INTO a (position) VALUES (1)`)
				require.NoError(t, err)
				return m
			}

			trap.spring(write())
			write().Ack()

			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			require.EqualValues(t, 1, b.Await(ctx, "a", 1))
			assert.Equal(t, []int64{1, 1}, rowsOf(t, b, "a"))
		})
	}
}
