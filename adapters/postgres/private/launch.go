package private

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/turnlog/turnlog/commands"
)

const (
	port = 5432 // It only names the socket file.
	// stragglerPatience is how long the processes of a killed server get to notice and leave.
	stragglerPatience = 30 * time.Second
)

// launch starts the server and waits until it takes connections. The channel is closed when it exits.
func (c cluster) launch(ctx context.Context, socket socketDir) (<-chan struct{}, error) {
	const pause = 100 * time.Millisecond
	patience := commands.Patience{Limit: stragglerPatience, FirstPause: pause, LongestPause: pause, Passes: isStillOccupied}
	return commands.Outlast(ctx, patience, func() (<-chan struct{}, error) { return c.launchOnce(ctx, socket) })
}

// isStillOccupied reads the server's words, since it exits with 1 whatever the cause.
func isStillOccupied(err error) bool {
	return strings.Contains(err.Error(), "pre-existing shared memory block") ||
		strings.Contains(err.Error(), `"postmaster.pid" already exists`)
}

func (c cluster) launchOnce(ctx context.Context, socket socketDir) (<-chan struct{}, error) {
	if err := c.folder.vacate(ctx); err != nil {
		return nil, err
	}
	if err := socket.prepare(c.account); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(c.folder.logFile(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	before, err := log.Stat()
	if err != nil {
		return nil, err
	}

	postgres, release, err := c.command(context.WithoutCancel(ctx), "postgres", c.folder.data(),
		"-k", `"`+string(socket)+`"`, "-p", strconv.Itoa(port),
		"-c", "listen_addresses=", "-c", "max_connections=400", "-c", "jit=off", "-c", "log_checkpoints=off")
	if err != nil {
		return nil, err
	}
	defer release()
	postgres.Stdout, postgres.Stderr = log, log
	if err := postgres.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = postgres.Wait()
	}()

	for {
		if p, err := c.folder.readPIDFile(); err == nil && p.pid == postgres.Process.Pid && p.ready {
			return exited, nil
		}
		select {
		case <-time.After(pollInterval):
		case <-exited:
			return nil, fmt.Errorf("the server ended with %s:\n%s", postgres.ProcessState, c.folder.logSince(before.Size()))
		case <-ctx.Done():
			err := postgres.Process.Signal(syscall.SIGQUIT)
			<-exited
			return nil, errors.Join(ctx.Err(), err)
		}
	}
}

func (f folder) logSince(offset int64) string {
	log, _ := os.ReadFile(f.logFile())
	return strings.TrimSpace(string(log[min(int(offset), len(log)):]))
}
