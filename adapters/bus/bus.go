// Package bus carries the log's events to projections and reactors, with Watermill's router and
// SQL subscriber over the log's own table. It is internal to the turnlog binary.
package bus

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill"
	wsql "github.com/ThreeDotsLabs/watermill-sql/v4/pkg/sql"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"

	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
)

// The kinds of consumer. Each is a Watermill topic, within which a name is a consumer group.
const (
	projectionKind = "projection"
	reactorKind    = "reactor"
)

// Bus delivers events in order and in batches, without their bodies.
type Bus struct {
	log    *postgres.Log
	decode func(domain.Entry) (domain.Recorded, error)
	latest reader // Of the whole log, for consumers.
	logger *slog.Logger
	// applyDeadline keeps a projection that hangs from holding its checkpoint against other servers.
	applyDeadline time.Duration
	rebuilding    chan struct{} // Holds a token during a rebuild.

	mu       sync.Mutex
	prepared map[string]*model
}

// consumer is a projection or a reactor, as the subscriber sees it.
type consumer struct {
	kind, name string
	version    int
	deadline   time.Duration // For one delivery; none if 0.
	progress   *progress
	wants      func(domain.Recorded) bool // Nil for every event.
	handle     func(ctx context.Context, tx projections.DB, batch []domain.Recorded) error
}

// New returns a bus over a log. An entry that decode refuses pauses whoever was to receive it.
func New(log *postgres.Log, decode func(domain.Entry) (domain.Recorded, error), logger *slog.Logger) *Bus {
	b := &Bus{
		log: log, decode: decode, logger: logger, applyDeadline: 5 * time.Minute,
		rebuilding: make(chan struct{}, 1), prepared: map[string]*model{},
	}
	b.latest = shared(b.readBatch)
	return b
}

// run feeds consumers until ctx has ended and their handlers have returned.
func (b *Bus) run(ctx context.Context, consumers []consumer) error {
	if len(consumers) == 0 {
		<-ctx.Done()
		return nil
	}
	// Each consumer holds a connection while its handler asks the log for others, so they are kept apart.
	pool := b.log.NewPool(len(consumers))
	defer func() { _ = pool.Close() }()

	// Watermill narrates its routine, and reports without context what the pacer reports with it.
	router := message.NewDefaultRouter(watermill.NewSlogLoggerWithLevelMapping(b.logger, map[slog.Level]slog.Level{
		slog.LevelInfo: slog.LevelDebug, slog.LevelError: slog.LevelDebug,
	}))
	router.AddMiddleware(withinTransaction, middleware.Recoverer)
	for _, c := range consumers {
		if _, taken := router.Handlers()[c.name]; taken {
			return fmt.Errorf("more than one %s is named %s", c.kind, c.name)
		}
		subscriber, err := b.subscriber(ctx, pool, c, router.Logger())
		if err != nil {
			return fmt.Errorf("subscribe %s %s: %w", c.kind, c.name, err)
		}
		router.AddConsumerHandler(c.name, c.kind, subscriber, func(m *message.Message) error { return b.deliver(c, m) })
	}
	return router.Run(ctx)
}

func (b *Bus) subscriber(ctx context.Context, pool *sql.DB, c consumer, logger watermill.LoggerAdapter) (*wsql.Subscriber, error) {
	transactions := &beginner{Beginner: wsql.BeginnerFromStdSQL(pool), db: pool}
	return wsql.NewSubscriber(transactions, wsql.SubscriberConfig{
		ConsumerGroup:  c.name,
		AckDeadline:    &c.deadline,
		SchemaAdapter:  spans{progress: c.progress},
		OffsetsAdapter: checkpoints{version: c.version},
		BackoffManager: newPacer(ctx, b, c, transactions),
	}, logger)
}

// deliver reads the events that a message stands for, and hands them over a page at a time.
func (b *Bus) deliver(c consumer, m *message.Message) error {
	s, err := spanOf(m)
	if err != nil {
		return err
	}
	for batch, err := range b.latest.all(m.Context(), s.After, s.Through) {
		if err != nil {
			return err
		}
		if err := c.handle(m.Context(), transactionOf(m).tx, batch); err != nil {
			return inBatch(batch, err)
		}
	}
	return nil
}
