//go:build limits

package main

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/home"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
)

// stream returns the lines of an answer as they come.
func (b bench) stream(path string, headers ...string) *bufio.Scanner {
	response, err := http.DefaultClient.Do(b.newRequest("GET", "/api/v1"+path, "", headers...))
	require.NoError(b, err)
	b.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(b, http.StatusOK, response.StatusCode)
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 1<<20)
	return lines
}

// stall asks for more than a connection's buffers hold, and reads none of it until it is dropped.
func (b bench) stall(limit time.Duration, path string) time.Duration {
	request, began := b.newRequest("GET", "/api/v1"+path, ""), time.Now()
	connection, err := new(net.Dialer).DialContext(b.Context(), "tcp", request.URL.Host)
	require.NoError(b, err)
	defer func() { _ = connection.Close() }()
	require.NoError(b, request.Write(connection))
	b.outwait(limit, "the server to hang up", func() bool {
		_, err := io.WriteString(connection, "\n") // A read would let the server go on.
		return err != nil
	})
	return time.Since(began)
}

func (b bench) mustOpen(url string) *sql.DB {
	db, err := sql.Open("postgres", url)
	require.NoError(b, err)
	b.Cleanup(func() { assert.NoError(b, db.Close()) })
	return db
}

func (b bench) addProject(name string) string {
	return b.send("POST", "/projects", fields{"path": b.repo, "name": name}, "Idempotency-Key", fmt.Sprint(len(name)))
}

// serverWaits are the times of the API and the log.
var serverWaits = map[string]trial{
	// A lock keeps every read model where it is.
	"A query's wait for its read model": lasting(func(b bench, _ time.Duration) time.Duration {
		url := pgtest.URL(b.T)
		b.user = newUserOf(b.T, url)
		require.Empty(b, b.cli("runs"))
		b.awaitProjections()
		lock, err := b.mustOpen(url).BeginTx(b.Context(), nil)
		require.NoError(b, err)
		_, err = lock.ExecContext(b.Context(), "LOCK TABLE checkpoints IN EXCLUSIVE MODE")
		require.NoError(b, err)
		assert.Regexp(b, "^503 .*may have taken effect", b.addProject("late"))
		added := b.first(0, "", "project.added")

		began := time.Now()
		got := b.http("GET", "/api/v1/projects", "")
		waited := time.Since(began)
		assert.JSONEq(b, "[]", got.body)
		reached, err := strconv.ParseInt(got.header.Get("Turnlog-Position"), 10, 64)
		require.NoError(b, err)
		assert.Less(b, reached, added.Position)

		require.NoError(b, lock.Rollback())
		b.awaitProjections()
		assert.Empty(b, b.addProject("late"))
		return waited
	}),
	"A client that reads no more of a stream": func(b bench, value int) {
		run := b.printToolOutput(24 << 20)
		each(map[string]trial{
			"export": lasting(func(b bench, limit time.Duration) time.Duration { return b.stall(limit, "/log/export") }),
			"events": lasting(func(b bench, limit time.Duration) time.Duration {
				waited := b.stall(limit, "/events?after=0&scope="+run)
				end := b.first(0, run, "dispatch.done").Position
				lines := b.stream("/events?scope="+run, "Last-Event-ID", fmt.Sprint(end-1))
				for lines.Scan() && !strings.HasPrefix(lines.Text(), "id: ") {
					continue
				}
				assert.Equal(b, fmt.Sprint("id: ", end), lines.Text())
				return waited
			}),
		})(b, value)
	},
	// The network can bring two frames closer, so this is the mean.
	"Time between two `summary` frames": lasting(func(b bench, _ time.Duration) time.Duration {
		run := b.startTask(b.hang())
		b.note("hung")
		var frames atomic.Int64
		began := time.Now()
		lines := b.stream("/events?scope=" + run)
		go func() {
			for lines.Scan() {
				if lines.Text() == "event: summary" {
					frames.Add(1)
				}
			}
		}()
		var changes, seen int64
		b.until("many frames, and twice as many changes", func() bool {
			require.Empty(b, b.post("/runs/"+run+"/pause", fields{}))
			require.Empty(b, b.post("/runs/"+run+"/resume", fields{}))
			changes, seen = changes+2, frames.Load()
			return seen > 50 && changes > 2*seen
		})
		return time.Since(began) / time.Duration(seen-1)
	}),
	// A real cookie is dated back, and signed again as the server would have signed it then.
	"A browser's sign-in": func(b bench, value int) {
		life, began := time.Duration(value), time.Now()
		_, _, cookies := b.visit(decoded[client.SignInLink](b, b.http("POST", "/api/v1/sign-in-links", `{"page":"/"}`)).URL)
		require.Len(b, cookies, 1)
		assert.Equal(b, life, time.Duration(cookies[0].MaxAge)*time.Second)
		var expiry int64
		var rest string
		_, err := fmt.Sscanf(cookies[0].Value, "%d-%s", &expiry, &rest)
		require.NoError(b, err)
		assert.GreaterOrEqual(b, expiry, began.Add(life).Unix())
		aged := func(age time.Duration) int {
			token, _, _ := strings.Cut(rest, ".")
			claim, mac := fmt.Sprint(expiry-int64(age.Seconds()), "-", token), hmac.New(sha256.New, []byte(b.server().Token))
			mac.Write([]byte(claim))
			return b.http("GET", "/api/v1/runs", "", "Authorization", "", "Cookie", fmt.Sprintf("%s=%s.%x", cookies[0].Name, claim, mac.Sum(nil))).status
		}
		assert.Equal(b, http.StatusOK, aged(life-patience))
		assert.Equal(b, http.StatusUnauthorized, aged(life))
	},
	// A real server that is gone would be started again, so this one holds its home and hangs up on every request.
	"A command's wait for a server that restarts": lasting(func(b bench, limit time.Duration) time.Duration {
		stuck := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		defer stuck.Close()
		h := home.Home(b.TempDir())
		seat, err := h.Claim(b.Context(), false)
		require.NoError(b, err)
		defer seat.Leave()
		require.NoError(b, seat.Open(stuck.URL, "token"))
		b.user = b.with("TURNLOG_HOME=" + string(h))
		printed, waited := b.timed(limit, 1, "runs")
		assert.Contains(b, printed, stuck.URL)
		return waited
	}),
	// The server reaches its database through a link to the socket's folder, which is taken away.
	"A database that is away": lasting(func(b bench, _ time.Duration) time.Duration {
		url, _ := pgtest.Restartable(b.T)
		socket := regexp.MustCompile(`host='([^']*)'`).FindStringSubmatch(url)[1]
		link := filepath.Join(socket, "link")
		require.NoError(b, os.Symlink(socket, link))
		b.user = newUserOf(b.T, strings.Replace(url, socket, link, 1))
		require.Empty(b, b.cli("runs"))
		require.NoError(b, os.Remove(link))
		_, err := b.mustOpen(url).ExecContext(b.Context(), `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
			WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`)
		require.NoError(b, err)

		began := time.Now()
		assert.Regexp(b, "^503 ", b.post("/compositions", fields{"name": "away"}))
		waited := time.Since(began)
		require.NoError(b, os.Symlink(socket, link))
		assert.Empty(b, b.post("/compositions", fields{"name": "back"}))
		return waited
	}),
}
