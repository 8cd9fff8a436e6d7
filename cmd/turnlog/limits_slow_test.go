//go:build limits

package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

// TestSlowLimits tries the rows of docs/limits.md that are marked †, with default settings and real waiting.
func TestSlowLimits(t *testing.T) {
	b := newSlowBench(t)
	trials := map[string]trial{}
	for _, some := range []map[string]trial{longWaits, shortWaits, serverWaits, largeSizes} {
		maps.Copy(trials, some)
	}
	var marked []string
	for _, row := range b.rows {
		if name, found := strings.CutSuffix(row, " †"); found {
			marked = append(marked, name)
		}
	}
	assert.ElementsMatch(t, marked, slices.Collect(maps.Keys(trials)), "each marked row has one trial, and each trial a marked row")

	server := b.server().PID
	b.together(trials, func(name string) int { return b.values[name+" †"] })
	require.Equal(t, server, b.server().PID, "the server has lived through it all")
}

// newSlowBench has agents and an executor that do what a trial's own notes say.
func newSlowBench(t *testing.T) bench {
	b := newBench(t)
	b.agent("scripted", "text", `. "$NOTES/script"`)
	b.agent("limited", "claude-json", `. "$NOTES/script"`) // A rate limit holds back every run of its agent.
	b.configure(`[agents.acp]
command = ['bash', '-c', '. "$NOTES/script"']
protocol = 'acp'
[notify]
command = ['bash', '-c', '[ ! -e "$NOTES/notify" ] || . "$NOTES/notify"']
[executors.far]
kind = 'command'
command = ['bash', '-c', '. "$NOTES/shell"']
[executors.pool]
kind = 'pool'
hosts = ['seated']
[executors.seated]
kind = 'command'
command = ['bash', '-c', '. "$NOTES/shell"']
capacity = 1
`)
	return b
}

// alone gives a trial a server of its own, since it would disturb the others or depend on them.
func alone(try trial) trial { return func(b bench, value int) { try(newSlowBench(b.T), value) } }

// together runs trials at the same time, whatever -parallel says. Each has a repository and notes of its own.
func (b bench) together(trials map[string]trial, value func(name string) int) {
	var running sync.WaitGroup
	for name, try := range trials {
		running.Go(func() { b.Run(name, func(t *testing.T) { try(b.apart(t), value(name)) }) })
	}
	running.Wait()
}

// each is the trial of a row that names several things.
func each(trials map[string]trial) trial {
	return func(b bench, value int) { b.together(trials, func(string) int { return value }) }
}

func (b bench) apart(t *testing.T) bench {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	b.user, b.fixtures = b.with("HOME="+root, "NOTES="+filepath.Join(root, "notes")), map[string]any{}
	b.T, b.repo, b.notes = t, filepath.Join(root, "repo"), filepath.Join(root, "notes")
	b.write("README.md", "hello\n")
	b.git("init", "--initial-branch=trunk")
	b.git("config", "user.name", "Test")
	b.git("config", "user.email", "test@example.com")
	b.commit("README.md", "hello\n")
	b.file("shell", `echo $$ >"$NOTES/link"; exec sh`)
	return b
}

// lasting is the trial of a time. It returns how long the product waited, which must not be less.
func lasting(try func(b bench, limit time.Duration) time.Duration) trial {
	return func(b bench, value int) {
		waited := try(b, time.Duration(value))
		b.Logf("%s, for a limit of %s", waited, time.Duration(value))
		assert.GreaterOrEqual(b, waited, time.Duration(value))
	}
}

// hang is a line of shell that outlasts every limit, and leaves the note that ended looks for.
func (b bench) hang() string { return fmt.Sprintf("echo $$ >'%s/hung'; exec sleep 3600", b.notes) }

func (b bench) ended() {
	b.Helper()
	pid := b.note("hung")
	b.until("the program to end", func() bool { return !alive(pid) })
}

// startTask starts a run whose one task, A, is done by a script and gets no retry. It returns the run's id.
func (b bench) startTask(script string, flags ...string) string {
	b.file("script", script)
	return b.run(0, append([]string{"run", "--detach", b.plan("A"), "--agent", "scripted", "--retries", "0"}, flags...)...).ID
}

// outwait is until for what takes a limit's time. It looks seldom, since many trials wait at once.
func (b bench) outwait(limit time.Duration, what string, done func() bool) {
	b.Helper()
	for deadline := time.Now().Add(limit + patience); !done(); time.Sleep(max(limit/200, 200*time.Millisecond)) {
		require.True(b, time.Now().Before(deadline), "still waiting for %s", what)
	}
}

func (b bench) logged(scope, kind string) []client.Event {
	return allPages[client.Event](b.user, "/api/v1/log?scope="+scope+"&type="+kind)
}

// first waits for a scope's first event of a type.
func (b bench) first(limit time.Duration, scope, kind string) client.Event {
	b.Helper()
	b.outwait(limit, kind+" in "+scope, func() bool { return len(b.logged(scope, kind)) > 0 })
	return b.logged(scope, kind)[0]
}

// between waits for an event, and returns it with the time since an earlier one.
func (b bench) between(limit time.Duration, scope, start, end string) (client.Event, time.Duration) {
	b.Helper()
	began := b.first(0, scope, start)
	event := b.first(limit, scope, end)
	return event, event.Time.Sub(began.Time)
}

// failure waits for a run to fail, and returns why its task did.
func (b bench) failure(limit time.Duration, run string) string {
	b.Helper()
	b.first(limit, run, "run.error")
	return b.task(run + ".A").Failure
}

// timed runs a command that takes a limit's time, requires its exit code, and returns what it printed.
func (b bench) timed(limit time.Duration, code int, args ...string) (string, time.Duration) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), limit+patience)
	defer cancel()
	var printed bytes.Buffer
	command, began := b.command(ctx, binary, args...), time.Now()
	command.Stdout, command.Stderr = &printed, &printed
	err := command.Run()
	require.Equal(b, code, command.ProcessState.ExitCode(), "turnlog %v: %v\n%s", args, err, &printed)
	return printed.String(), time.Since(began)
}
