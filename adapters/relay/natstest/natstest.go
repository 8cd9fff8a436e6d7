// Package natstest runs a real nats-server on loopback for a test. It is internal to the turnlog binary.
package natstest

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/require"
)

// Password is that of the user "turnlog", the only one.
const Password = "correct-horse-battery"

// patience only bounds a test that is broken.
const patience = 3 * time.Minute

// Server is a nats-server with JetStream, whose messages hold at most 64 KiB.
type Server struct {
	// URL stays the same through restarts. It is that of a proxy, since a port that is given up can be taken by another test.
	URL string

	t       testing.TB
	program string
	dir     string
	process *exec.Cmd
	address atomic.Pointer[string] // Nil while it is down.
}

// Start returns a running server, which ends with the test.
func Start(t testing.TB) *Server {
	s := &Server{t: t, program: find(t), dir: t.TempDir()}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s.URL = "nats://" + listener.Addr().String()
	var proxy sync.WaitGroup
	proxy.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			proxy.Go(func() { s.forward(client) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		s.Kill()
		proxy.Wait()
	})
	s.Restart()
	return s
}

func find(t testing.TB) string {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(t, err)
	for _, name := range []string{"nats-server", "/usr/sbin/nats-server", filepath.Join(filepath.Dir(string(goMod)), ".tools/nats/usr/sbin/nats-server")} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "nats-server is not installed; `scripts/setup test` gets it"
	require.NotEqual(t, "true", os.Getenv("CI"), missing)
	t.Skip(missing)
	return ""
}

func (s *Server) forward(client net.Conn) {
	defer func() { _ = client.Close() }()
	address := s.address.Load()
	if address == nil {
		return
	}
	server, err := new(net.Dialer).DialContext(context.Background(), "tcp", *address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// Restart starts the server on the files that it had.
func (s *Server) Restart() {
	settings, log := filepath.Join(s.dir, "nats.conf"), filepath.Join(s.dir, "log")
	require.NoError(s.t, os.RemoveAll(log))
	require.NoError(s.t, os.WriteFile(settings, fmt.Appendf(nil,
		"listen: '127.0.0.1:-1'\nlog_file: %q\nmax_payload: 64KB\njetstream { store_dir: %q }\nauthorization { user: turnlog, password: %q, timeout: 60 }\n",
		log, s.dir, Password), 0o600))
	s.process = exec.Command(s.program, "--config", settings)
	s.process.Stderr = os.Stderr
	require.NoError(s.t, s.process.Start())
	require.Eventually(s.t, func() bool {
		said, _ := os.ReadFile(log)
		found := listening.FindSubmatch(said)
		if found != nil {
			s.address.Store(new(string(found[1])))
		}
		return found != nil
	}, patience, 10*time.Millisecond, "nats-server does not start")
}

var listening = regexp.MustCompile(`(?s)client connections on (\S+)\n.*Server is ready`)

// Kill ends the server at once.
func (s *Server) Kill() {
	if s.address.Store(nil); s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// JetStream returns a new client.
func (s *Server) JetStream() nats.JetStreamContext {
	conn, err := nats.Connect(s.URL, nats.UserInfo("turnlog", Password), nats.NoReconnect(), nats.Timeout(patience))
	require.NoError(s.t, err)
	s.t.Cleanup(conn.Close)
	js, err := conn.JetStream(nats.MaxWait(patience))
	require.NoError(s.t, err)
	return js
}

// Messages returns all that a stream holds.
func (s *Server) Messages(stream string) (messages []*nats.RawStreamMsg) {
	js := s.JetStream()
	info, err := js.StreamInfo(stream)
	require.NoError(s.t, err)
	for sequence := max(1, info.State.FirstSeq); sequence <= info.State.LastSeq; sequence++ {
		message, err := js.GetMsg(stream, sequence)
		require.NoError(s.t, err)
		messages = append(messages, message)
	}
	return messages
}
