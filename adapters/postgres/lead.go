package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/turnlog/turnlog/commands"
)

const (
	// leaderBeat is how often a candidate tries the lock, and the leader its connection.
	leaderBeat = 500 * time.Millisecond
	// leaderPatience is the longest that the leader goes on without an answer from the database.
	leaderPatience = 20 * time.Second
)

var errLostLead = errors.New("lost the connection that holds the leader's lock")

// Lead runs work whenever this server holds the lock that one server at a time can hold. The
// context of work ends if the lock's connection is lost, and appends made with it fail with
// [ErrDeposed] once another term has begun. When work has returned, Lead logs its error, gives up
// the lock and competes again. It returns nil once ctx has ended and work has returned, and an
// error if the log is closed.
func (l *Log) Lead(ctx context.Context, work func(ctx context.Context) error) error {
	for {
		if err := l.serveTerm(ctx, work); err != nil && ctx.Err() == nil {
			l.logger.Warn("not leading; will try again", "error", err)
		}
		select {
		case <-time.After(leaderBeat):
		case <-l.closed:
			return errClosed
		case <-ctx.Done():
			return nil
		}
	}
}

func (l *Log) serveTerm(ctx context.Context, work func(context.Context) error) error {
	pool := l.NewPool(1)
	defer func() { _ = pool.Close() }() // The lock goes with its connection.
	conn, err := commands.Outlast(ctx, whileAway, func() (*sql.Conn, error) { return pool.Conn(ctx) })
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	// Without a timeout this lifts any that the database has.
	if _, err := conn.ExecContext(ctx, `SELECT set_config('idle_session_timeout', $1, false)`, l.timeoutSetting()); err != nil {
		return fmt.Errorf("limit the leader's session: %w", err)
	}
	if err := l.awaitLeaderLock(ctx, conn); err != nil {
		return fmt.Errorf("take the leader's lock: %w", err)
	}

	if ctx, err = l.beginTerm(ctx, conn); err != nil {
		return err
	}
	term, end := context.WithCancelCause(ctx)
	defer end(nil)
	working, done := context.WithCancel(context.WithoutCancel(ctx)) // The lock is kept while the work winds down.
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer done()
	watcher.Go(func() { l.watchLeaderLock(working, conn, end) })
	err = work(term)
	return cmp.Or(context.Cause(term), err)
}

// awaitLeaderLock polls, because a statement that waited would hold back vacuum for as long.
func (l *Log) awaitLeaderLock(ctx context.Context, conn *sql.Conn) error {
	for {
		var held bool
		err := conn.QueryRowContext(ctx, `SELECT pg_try_advisory_lock($1, $2)`, lockSpace, leaderLock).Scan(&held)
		if err != nil || held {
			return err
		}
		select {
		case <-time.After(leaderBeat):
		case <-l.closed:
			return errClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// watchLeaderLock ends the term when the lock's connection fails or falls silent.
func (l *Log) watchLeaderLock(working context.Context, conn *sql.Conn, end context.CancelCauseFunc) {
	patience := leaderPatience
	if l.isShared() { // A leader that is cut off stops its agents before the database lets another take over.
		patience = min(patience, l.timeout/2)
	}
	for {
		select {
		case <-time.After(leaderBeat):
		case <-l.closed:
			end(errClosed)
			return
		case <-working.Done():
			return
		}
		silence := time.AfterFunc(patience, func() { end(errLostLead) })
		// A cancelled ping would close the connection, and free the lock before the work has stopped.
		if conn.PingContext(context.WithoutCancel(working)) != nil {
			end(errLostLead)
		}
		silence.Stop()
	}
}
