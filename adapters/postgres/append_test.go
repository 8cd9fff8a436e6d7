package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
)

type versions = map[string]int

func TestExpectedVersions(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	add(t, log, entry("a"), entry("a"), entry("b"))
	both := []domain.Entry{entry("a"), entry("b")}

	for name, expected := range map[string]versions{
		"behind":                 {"a": 1, "b": 1},
		"ahead":                  {"a": 2, "b": 2},
		"thought to be empty":    {"a": 0},
		"of an unwritten stream": {"a": 2, "b": 1, "c": 1},
	} {
		_, err := log.Append(t.Context(), expected, both)
		require.ErrorIs(t, err, commands.ErrVersionConflict, name)
		_, err = log.Append(t.Context(), expected, nil)
		require.ErrorIs(t, err, commands.ErrVersionConflict, "%s, with nothing to write", name)
	}

	stored, err := log.Append(t.Context(), versions{"a": 2, "b": 1, "c": 0}, both)
	require.NoError(t, err)
	assert.Equal(t, []domain.Position{5, 6}, positions(stored), "a refused append takes no position")
	assert.Equal(t, []int{3, 2}, []int{stored[0].Version, stored[1].Version})
	assert.Zero(t, both[0].Position, "the caller's entries are left alone")
}

func TestAKeyIsTakenOnce(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	first := add(t, log, keyed("a", "k"))

	_, err := log.Append(t.Context(), versions{"a": 0}, []domain.Entry{entry("b"), keyed("a", "k")})
	require.ErrorIs(t, err, commands.ErrKeyTaken, "a repeat is not mistaken for a conflict")
	_, err = log.Append(t.Context(), nil, []domain.Entry{keyed("a", "twice"), keyed("b", "twice")})
	require.ErrorIs(t, err, commands.ErrKeyTaken)

	got, found, err := log.Keyed(t.Context(), "k")
	require.NoError(t, err)
	assert.True(t, found)
	assert.Equal(t, first[0], got)
	for _, key := range []string{"twice", "", "\x00"} {
		_, found, err = log.Keyed(t.Context(), key)
		require.NoError(t, err)
		assert.False(t, found, "%q", key)
	}
}

func TestBadEntriesAreRefused(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	for complaint, spoil := range map[string]func(*domain.Entry){
		"needs a stream":                  func(e *domain.Entry) { e.Stream = "" },
		"out of range":                    func(e *domain.Entry) { e.Schema = 1 << 40 },
		"body is over the limit of 8 MiB": func(e *domain.Entry) { e.Body = make([]byte, domain.MaxBody+1) },
		"data, such as a run's settings, is over the limit of 8 MiB": func(e *domain.Entry) { e.Data = []byte("1" + strings.Repeat(" ", 8<<20)) },
		"not JSON":      func(e *domain.Entry) { e.Data = []byte(`{`) },
		"JSON in UTF-8": func(e *domain.Entry) { e.Data = []byte("\"\xff\"") },
		"without NUL":   func(e *domain.Entry) { e.Scope = "a\x00" },
		"is not UTF-8":  func(e *domain.Entry) { e.Turn = "\xff" },
		"at most 1024":  func(e *domain.Entry) { e.Key = strings.Repeat("k", 1025) },
	} {
		_, err := log.Append(t.Context(), nil, []domain.Entry{entry("a"), with(entry("a"), spoil)})
		require.ErrorContains(t, err, complaint)
	}
	largest := scoped("", make([]byte, domain.MaxBody))
	_, err := log.Append(t.Context(), nil, slices.Repeat([]domain.Entry{largest}, 9))
	require.ErrorContains(t, err, "adds to the log is over the limit of 64 MiB")

	assert.EqualValues(t, 2, add(t, log, largest)[0].Position)
}

type attempt struct {
	expected versions
	entry    domain.Entry
}

func together(t *testing.T, log *postgres.Log, expected versions, entries ...domain.Entry) (refusals []error) {
	t.Helper()
	var attempts []attempt
	for _, e := range entries {
		attempts = append(attempts, attempt{expected, e})
	}
	return race(t, log, attempts...)
}

// race makes appends wait behind one that the test holds up, so that they share a commit.
func race(t *testing.T, log *postgres.Log, attempts ...attempt) (refusals []error) {
	t.Helper()
	hold, err := log.DB().BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = hold.ExecContext(t.Context(), `LOCK events IN EXCLUSIVE MODE`)
	require.NoError(t, err)

	results := make(chan error)
	send := func(expected versions, e domain.Entry) {
		_, err := log.Append(t.Context(), expected, []domain.Entry{e})
		results <- err
	}
	go send(nil, entry("held up"))
	awaitBlockedAppend(t, log)
	for _, a := range attempts {
		go send(a.expected, a.entry)
	}
	require.Eventually(t, func() bool { return log.WaitingAppends() == len(attempts) }, patience, time.Millisecond)
	require.NoError(t, hold.Rollback())

	for range len(attempts) + 1 {
		if err := receive(t, results); err != nil {
			refusals = append(refusals, err)
		}
	}
	return refusals
}

func awaitBlockedAppend(t *testing.T, log *postgres.Log) {
	t.Helper()
	require.Eventually(t, func() (blocked bool) {
		err := log.DB().QueryRowContext(t.Context(), `SELECT count(*) > 0 FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&blocked)
		return err == nil && blocked
	}, patience, 5*time.Millisecond)
}

func TestAppendsThatShareACommit(t *testing.T) {
	t.Parallel()
	log := newLog(t)

	t.Run("are one transaction", func(t *testing.T) {
		require.Empty(t, together(t, log, nil, entry("shared"), entry("shared"), entry("shared")))
		var transactions int
		query := `SELECT count(DISTINCT xmin::text) FROM events WHERE stream = 'shared'`
		require.NoError(t, log.DB().QueryRowContext(t.Context(), query).Scan(&transactions))
		assert.Equal(t, 1, transactions)
	})
	t.Run("see each other's versions", func(t *testing.T) {
		refusals := together(t, log, versions{"v": 0}, entry("v"), entry("v"), entry("v"))
		assert.Equal(t, []error{commands.ErrVersionConflict, commands.ErrVersionConflict}, refusals)
	})
	t.Run("see each other's keys", func(t *testing.T) {
		refusals := together(t, log, nil, keyed("a", "k"), keyed("b", "k"), keyed("c", "other"))
		assert.Equal(t, []error{commands.ErrKeyTaken}, refusals)
	})
	t.Run("are not failed by one that the database rejects", func(t *testing.T) {
		execute(t, log, `ALTER TABLE events ADD CONSTRAINT unwelcome CHECK (stream <> 'rejected')`)
		refusals := together(t, log, nil, entry("a"), entry("rejected"), entry("c"))
		require.Len(t, refusals, 1)
		assert.ErrorContains(t, refusals[0], "unwelcome")
	})
	requireSound(t, readAll(t, log))
}

func TestConcurrentWritersAndATailingReader(t *testing.T) {
	t.Parallel()
	const writers, each = 16, 25
	url := pgtest.URL(t)
	servers := []*postgres.Log{open(t, url), open(t, url)}
	followed := follow(t, servers[0], 0, 1+writers*each*2)

	var group errgroup.Group
	for w := range writers {
		group.Go(func() error {
			// Two writers, one on each server, contend for each counter.
			counter, own := fmt.Sprint("counter/", w/2), fmt.Sprint("own/", w)
			for done, guess := 0, 0; done < each; guess++ {
				stored, err := servers[w%2].Append(t.Context(),
					versions{counter: guess, own: done}, []domain.Entry{entry(counter), entry(own)})
				if errors.Is(err, commands.ErrVersionConflict) {
					continue
				} else if err != nil {
					return err
				}
				assert.Equal(t, guess+1, stored[0].Version)
				assert.Equal(t, stored[0].Position+1, stored[1].Position)
				done++
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())

	all := readAll(t, servers[1])
	require.Len(t, all, 1+writers*each*2)
	requireSound(t, all)
	assert.Equal(t, all, receive(t, followed))
}

func TestCrashesOfTheDatabaseLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	t.Run("in company", func(t *testing.T) { appendThroughCrashes(t) })
	t.Run("alone", func(t *testing.T) { appendThroughCrashes(t, postgres.Alone()) })
}

func appendThroughCrashes(t *testing.T, options ...postgres.Option) {
	t.Parallel()
	const writers = 8
	url, crash := pgtest.Restartable(t)
	log := open(t, url, options...)
	var acknowledged atomic.Int64
	var finish atomic.Bool
	defer finish.Store(true)
	var group errgroup.Group
	for w := range writers {
		group.Go(func() error {
			for !finish.Load() {
				if _, err := log.Append(t.Context(), nil, []domain.Entry{entry(fmt.Sprint(w))}); err != nil {
					return err
				}
				acknowledged.Add(1)
			}
			return nil
		})
	}
	for range 2 {
		before := acknowledged.Load()
		require.Eventually(t, func() bool { return acknowledged.Load() > before+50 }, patience, time.Millisecond)
		crash()
	}
	finish.Store(true)
	require.NoError(t, group.Wait())

	all := readAll(t, log)
	assert.Len(t, all, 1+int(acknowledged.Load()))
	requireSound(t, all)
}

func TestAnAppendIsFlushedEvenWhereCommitsAreNot(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	execute(t, open(t, url), `
		DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database()); END $$;
		CREATE TABLE at_commit (setting text);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO at_commit VALUES (current_setting('synchronous_commit')); RETURN NULL;
		END $$;
		CREATE CONSTRAINT TRIGGER note AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()`)
	log := open(t, url)
	add(t, log, entry("a"))
	alone := open(t, url, postgres.Alone())
	add(t, alone, entry("a"))
	add(t, alone, entry("a"))

	var usual, atCommit string
	query := `SELECT current_setting('synchronous_commit'), string_agg(setting, ' ') FROM at_commit`
	require.NoError(t, log.DB().QueryRowContext(t.Context(), query).Scan(&usual, &atCommit))
	assert.Equal(t, []string{"off", "on on on"}, []string{usual, atCommit})
}

func TestTimeDoesNotFollowTheClockBackwards(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	execute(t, log, `INSERT INTO events (position, stream, version, type, schema, time, actor_kind, actor_id, data, hash)
		VALUES (2, 'a', 1, 't', 1, '2999-01-01Z', '', '', '{}', '')`)
	assert.Equal(t, 2999, add(t, log, entry("a"))[0].Time.Year())
}

func TestLastAppendLeavesOutActivityAndOtherServers(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	log := open(t, url)
	add(t, log, entry("task/1"), entry("activity/t1"))
	add(t, open(t, url), entry("task/1"))
	add(t, log, entry("activity/t1"))
	assert.EqualValues(t, 2, log.LastAppend())
}

func TestTheTableAllowsNoChangeButAPurge(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	stored := add(t, log, scoped("r1", []byte("secret")))[0]
	for _, statement := range []string{
		`DELETE FROM events WHERE position = 2`,
		`TRUNCATE events`,
		`UPDATE events SET body = 'other' WHERE position = 2`,
		`UPDATE events SET body = NULL, body_hash = NULL WHERE position = 2`,
		`UPDATE events SET body = NULL, data = '{ }' WHERE position = 2`,
	} {
		_, err := log.DB().ExecContext(t.Context(), statement)
		require.ErrorContains(t, err, "append-only", statement)
	}

	execute(t, log, `UPDATE events SET body = NULL WHERE position = 2`)
	all := readAll(t, log)
	assert.Equal(t, with(stored, func(e *domain.Entry) { e.Body = nil }), all[1])
	requireSound(t, all)
}

func TestAnAppendGivenUpBeforeItIsSentIsNotStored(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 20 {
		_, err := log.Append(ctx, nil, []domain.Entry{entry("a")})
		require.ErrorIs(t, err, context.Canceled)
	}
	assert.EqualValues(t, 2, add(t, log, entry("a"))[0].Position)
}

func TestAWrongGuessAtAVersionMisleadsNoOtherAppendOfItsGroup(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	add(t, log, entry("a"), entry("a"))
	refusals := race(t, log,
		attempt{versions{"a": 7}, entry("a")}, attempt{versions{"a": 7}, entry("b")}, attempt{nil, entry("a")})
	assert.Equal(t, []error{commands.ErrVersionConflict, commands.ErrVersionConflict}, refusals)
	requireSound(t, readAll(t, log))
}
