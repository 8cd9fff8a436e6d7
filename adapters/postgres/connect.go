package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"strings"
	"time"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/migrations"
)

const connectTimeout = 10 * time.Second

func newConnector(dsn string, adjust ...func(*pq.Config)) (driver.Connector, error) {
	config, err := pq.NewConfig(dsn)
	if err != nil {
		return nil, unreadableDSN(dsn, err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.ApplicationName == "" {
		config.ApplicationName = "turnlog"
	}
	settings := map[string]string{}
	maps.Copy(settings, config.Runtime)
	// An append must see what was committed while it waited for the log's lock.
	settings["default_transaction_isolation"] = "read committed"
	// Every query has an index, and a plan made while the log was short must not read all of it later.
	settings["enable_seqscan"], settings["jit"] = "off", "off"
	config.Runtime = settings
	for _, change := range adjust {
		change(&config)
	}
	connector, err := pq.NewConnectorConfig(config)
	return patient{connector}, err
}

// patient lifts the time limits that a database or role may have, as pg_dump does: an export or a rebuild takes
// as long as the log is, and some sessions hold a lock while idle.
type patient struct{ driver.Connector }

// liftLimits names no setting that the server lacks. The last came with PostgreSQL 17.
const liftLimits = `
	SELECT set_config(name, '0', false)
	FROM unnest('{statement_timeout, lock_timeout, idle_session_timeout, transaction_timeout}'::text[]) name
	WHERE current_setting(name, true) <> '0'`

func (p patient) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := p.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.(driver.ExecerContext).ExecContext(ctx, liftLimits, nil); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// unreadableDSN leaves out the parser's own words, which quote its input, if that may hold a password.
func unreadableDSN(dsn string, cause error) error {
	const advice = "write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded"
	if _, err := pq.NewConfig(""); err != nil {
		return fmt.Errorf("read the PG* environment variables: %w", err)
	}
	if strings.Contains(dsn, "@") || strings.Contains(strings.ToLower(dsn), "password") {
		return errors.New("the database URL is not valid; " + advice)
	}
	return fmt.Errorf("the database URL is not valid (%w); %s", cause, advice)
}

// checkServer refuses a database that is too old, or would store text as other bytes than those that are hashed.
func checkServer(ctx context.Context, db *sql.DB) error {
	var encoding string
	var major int
	err := db.QueryRowContext(ctx, `SELECT current_setting('server_encoding'), current_setting('server_version_num')::integer / 10000`).Scan(&encoding, &major)
	if err != nil {
		return fmt.Errorf("connect to the database: %w%s", err, remedy(err))
	}
	if major < migrations.OldestMajor {
		return fmt.Errorf("the database is PostgreSQL %d; Turnlog needs %d or newer", major, migrations.OldestMajor)
	}
	if encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s; create one with ENCODING 'UTF8'", encoding)
	}
	return nil
}

// remedy explains the two refusals that psql does not meet with the same URL.
func remedy(err error) string {
	switch {
	case errors.Is(err, pq.ErrSSLNotSupported):
		return "; add ?sslmode=disable to the URL to go without TLS"
	case pq.As(err, pqerror.ProtocolViolation) != nil: // PgBouncer's answer to a session's settings.
		return "; connect to PostgreSQL itself, since Turnlog needs whole sessions and not a pooler's"
	}
	return ""
}

// isOutage tells a database that is away, and worth waiting for, from one that said no.
func isOutage(err error) bool {
	if refusal := pq.As(err); refusal != nil {
		return refusal.Fatal()
	}
	_, unreachable := errors.AsType[*net.OpError](err)
	return unreachable || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// whileAway waits for a database that is away, as during its restart.
var whileAway = commands.Patience{Limit: maxOutage, FirstPause: 20 * time.Millisecond, LongestPause: time.Second, Passes: isOutage}
