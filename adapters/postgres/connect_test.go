package postgres_test

import (
	"io"
	"log/slog"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain/audit"
)

func TestADatabasesOwnSettingsChangeNothing(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	execute(t, open(t, url), `DO $$ DECLARE s record; BEGIN
		FOR s IN SELECT * FROM (VALUES
			('statement_timeout', '1h'), ('lock_timeout', '1h'), ('idle_session_timeout', '1h'), ('transaction_timeout', '1h'),
			('TimeZone', 'Asia/Kathmandu'), ('DateStyle', 'German'), ('bytea_output', 'escape'), ('client_encoding', 'LATIN1'),
			('default_transaction_isolation', 'serializable')
		) chosen (name, value) WHERE current_setting(name, true) IS NOT NULL LOOP
			EXECUTE format('ALTER DATABASE %I SET %I = %L', current_database(), s.name, s.value);
		END LOOP; END $$`)

	log, body := open(t, url), []byte("é \\ \x00 ✓")
	add(t, log, scoped("é", body))
	assert.Equal(t, body, readAll(t, log)[1].Body)
	verdict, err := audit.Verify(log.All(t.Context()), nil)
	require.NoError(t, err)
	assert.Nil(t, verdict.Fault)
	var limits int
	require.NoError(t, log.DB().QueryRowContext(t.Context(), `SELECT count(*) FROM pg_settings WHERE name LIKE '%timeout' AND source = 'database'`).Scan(&limits))
	assert.Zero(t, limits)
}

func TestARefusedConnectionSaysWhatToDo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ query, answer, want string }{
		{"", "N", "sslmode=disable"},
		{"?sslmode=disable", "E\x00\x00\x00\x37SFATAL\x00C08P01\x00Munsupported startup parameter: jit\x00\x00", "pooler"},
	} {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		require.NoError(t, err)
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				_, _ = io.WriteString(conn, c.answer)
				_, _ = io.Copy(io.Discard, conn)
				_ = conn.Close()
			}
		}()
		_, err = postgres.Open(t.Context(), "postgres://ada@"+listener.Addr().String()+"/db"+c.query, slog.New(slog.DiscardHandler))
		assert.ErrorContains(t, err, c.want)
		require.NoError(t, listener.Close())
	}
}
