// Package launcher finds the server that a command should talk to, and starts or stops a home's own.
// It is internal to the turnlog binary.
package launcher

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/home"
)

const (
	poll = 20 * time.Millisecond
	// patience covers a first initdb, or a crash recovery, on a slow disk.
	patience = 3 * time.Minute
)

// Connect returns a client of TURNLOG_URL or else of the home's server, which it starts if none runs.
func Connect(ctx context.Context) (*client.Client, error) { return connect(ctx, true) }

// ErrStopped says that the home's server was stopped on purpose.
var ErrStopped = errors.New("the server was stopped")

// Reconnect is Connect for a command that has lost its server: it starts one only after a crash.
func Reconnect(ctx context.Context) (*client.Client, error) { return connect(ctx, false) }

// Running returns a client of TURNLOG_URL, or of the home's server if that is ready. It starts nothing.
func Running() (*client.Client, bool) {
	if url := os.Getenv("TURNLOG_URL"); url != "" {
		return client.New(url, os.Getenv("TURNLOG_TOKEN")), true
	}
	h, err := home.Find()
	if err != nil {
		return nil, false
	}
	server, ready := h.Ready()
	return client.New(server.URL, server.Token), ready
}

func connect(ctx context.Context, evenIfStopped bool) (*client.Client, error) {
	if url := os.Getenv("TURNLOG_URL"); url != "" && !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
		return nil, errors.New("TURNLOG_URL must begin with http:// or https://")
	}
	if api, running := Running(); running {
		return api, nil
	}
	h, err := home.Find()
	if err != nil {
		return nil, err
	}
	release, err := h.TakeTurns(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	server, running, err := settle(ctx, h)
	if _, crashed := h.Announced(); err == nil && !running {
		if !crashed && !evenIfStopped {
			return nil, ErrStopped
		}
		server, err = start(ctx, h)
	}
	return client.New(server.URL, server.Token), err
}

// settle waits until one of the home's servers is ready, or all are gone.
func settle(ctx context.Context, h home.Home) (server home.Server, running bool, err error) {
	err = until(ctx, func() (bool, error) {
		if running, err = h.Served(); err != nil || !running {
			return true, err
		}
		var ready bool
		server, ready = h.Ready()
		return ready, nil
	})
	return server, running, err
}

func until(ctx context.Context, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the server has neither started nor stopped in %s", patience))
	defer cancel()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(poll):
		}
	}
}

// start runs the server in a session of its own, so that it outlives the terminal.
func start(ctx context.Context, h home.Home) (server home.Server, err error) {
	self, err := os.Executable()
	if err != nil {
		return server, err
	}
	output, err := os.OpenFile(h.ServerLog(), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	if err != nil {
		return server, err
	}
	defer func() { _ = output.Close() }()
	from, err := output.Seek(0, io.SeekEnd)
	if err != nil {
		return server, err
	}
	serve := exec.Command(self, "serve")
	serve.Dir, serve.Env = string(h), append(os.Environ(), "TURNLOG_HOME="+string(h))
	serve.Stdout, serve.Stderr, serve.SysProcAttr = output, output, &syscall.SysProcAttr{Setsid: true}
	if err := serve.Start(); err != nil {
		return server, fmt.Errorf("start the server: %w", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- serve.Wait() }()

	err = until(ctx, func() (bool, error) {
		select {
		case status := <-exited:
			said, _ := io.ReadAll(io.NewSectionReader(output, from, 16<<10))
			reason := string(bytes.TrimPrefix(bytes.TrimSpace(said), []byte("turnlog: ")))
			return false, fmt.Errorf("the server did not start: %s", cmp.Or(reason, fmt.Sprint(status)))
		default:
			var ready bool
			server, ready = h.Ready()
			return ready, nil
		}
	})
	return server, err
}

// Stop ends the home's servers on this machine and reports whether one ran. Then it calls tidy, while no other can start.
func Stop(ctx context.Context, h home.Home, tidy func() error) (bool, error) {
	release, err := h.TakeTurns(ctx)
	if err != nil {
		return false, err
	}
	defer release()
	asked := map[int]bool{} // A second signal would end a server at once.
	err = until(ctx, func() (bool, error) {
		servers, err := h.Servers()
		for _, server := range servers {
			if server.URL == "" || asked[server.PID] {
				continue
			}
			asked[server.PID] = true
			if err := syscall.Kill(server.PID, syscall.SIGTERM); err != nil && !errors.Is(err, syscall.ESRCH) {
				return false, fmt.Errorf("stop process %d: %w", server.PID, err)
			}
			_ = syscall.Kill(server.PID, syscall.SIGCONT) // One that is suspended would not hear it.
		}
		return len(servers) == 0, err
	})
	if err != nil {
		return len(asked) > 0, err
	}
	return len(asked) > 0, errors.Join(tidy(), h.Withdraw())
}
