package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"
)

// errLost says that a link has ended before its work.
var errLost = errors.New("the connection was lost")

// link is a connection to agentctl, over the standard input and output of a command.
//
// The command runs under no guard, which would kill a container's monitor or an SSH master with it.
// If the server dies, the end of its input ends agentctl, and so the command.
type link struct {
	name      string // The executor's.
	container string // Its name, if the far side is one.
	input     *os.File
	output    *bufio.Reader
	said      lastWords
	exited    chan struct{}
	session   *yamux.Session
	// close ends the command, and waits for it.
	close func()
}

// closeGrace is how long agentctl gets to stop its programs and exit.
const closeGrace = 10 * time.Second

// startLink starts a command that gives a shell. afterwards runs if that does not end well.
func startLink(name string, args, env []string, afterwards func()) (*link, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(stdin)
	output, stdout, err := os.Pipe()
	if err != nil {
		closeAll(input)
		return nil, err
	}
	defer closeAll(stdout)

	l := &link{name: name, input: input, output: bufio.NewReader(output), exited: make(chan struct{})}
	killable, kill := context.WithCancel(context.Background())
	command := program(killable, args, env)
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, &l.said
	if err := command.Start(); err != nil {
		kill()
		closeAll(input, output)
		return nil, err
	}
	var ended error
	go func() {
		ended = command.Wait()
		close(l.exited)
	}()
	l.close = sync.OnceFunc(func() {
		defer kill()
		closeAll(input)
		overdue := time.AfterFunc(closeGrace, kill)
		defer overdue.Stop()
		<-l.exited
		closeAll(output)
		if ended != nil {
			afterwards()
		}
	})
	return l, nil
}

// program is a command of this machine, as env's PATH finds it. In a session of its own, it can ask nothing on a terminal.
func program(ctx context.Context, args, env []string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", `exec "$@"`, "turnlog"}, args...)...)
	command.Env, command.Dir, command.WaitDelay = env, "/", time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

// multiplex turns the pipe into a session, once agentctl is at its other end.
func (l *link) multiplex() (err error) {
	l.session, err = yamux.Client(pipe{l.output, l.input, l.close}, multiplexing())
	return err
}

// lost ends the link, and explains with the command's last words.
func (l *link) lost() error {
	l.close()
	return fmt.Errorf("executor %s: %w%s", l.name, errLost, l.said.suffix())
}

type pipe struct {
	io.Reader
	io.Writer
	close func()
}

func (p pipe) Close() error {
	p.close()
	return nil
}

// lastWords keeps the end of what a command says.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(p []byte) (int, error) {
	const kept = 1000
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, p...)
	w.text = w.text[max(0, len(w.text)-kept):]
	return len(p), nil
}

// suffix returns them on one line, to follow a message.
func (w *lastWords) suffix() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.TrimSuffix(": "+strings.Join(strings.Fields(strings.ToValidUTF8(string(w.text), "")), " "), ": ")
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
