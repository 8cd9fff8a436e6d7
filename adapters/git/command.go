// Package git works on repositories through the git program, so that hooks, filters and credentials
// behave as the user set them up. It is internal to the turnlog binary.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/turnlog/turnlog/adapters/filelock"
	"github.com/turnlog/turnlog/commands"
)

// git is a way to call git: where, and with what.
type git struct {
	dir      string
	env      []string
	input    string
	hooks    bool
	settings []string // Beside those that git always gets.
	// held is a lock that git inherits. If the server dies, it lasts until git has finished.
	held *filelock.Lock
}

func newGit(dir string, env []string) git {
	env = slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return commands.RedirectsGit(name)
	})
	return git{dir: dir, env: append(env, "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")}
}

func (g git) with(env ...string) git {
	g.env = slices.Concat(g.env, env)
	return g
}

func (g git) in(dir string) git {
	g.dir = dir
	return g
}

// reading gives git paths on standard input.
func (g git) reading(paths []string) git {
	g.input = strings.Join(paths, "\x00") + "\x00"
	return g
}

// always keeps git from leaving work in the background, makes it flush what the log will name, and says that text is UTF-8.
var always = []string{
	"gc.auto=0", "maintenance.auto=false", "core.fsync=objects,reference",
	"core.quotePath=false", "i18n.commitEncoding=UTF-8", "i18n.logOutputEncoding=UTF-8",
}

// plumbing turns off whatever could make git's view of the files differ from the files.
var plumbing = []string{
	"core.untrackedCache=false", "core.splitIndex=false", "core.ignoreStat=false",
	"core.sparseCheckout=false", "core.safecrlf=false", "core.trustctime=true", "core.checkStat=default", "submodule.recurse=false", "color.ui=false",
}

func (g git) args(args []string) []string {
	settings := slices.Concat(g.settings, always)
	if !g.hooks {
		settings = slices.Concat(settings, noHooks, plumbing)
	}
	var all []string
	for _, setting := range settings {
		all = append(all, "-c", setting)
	}
	return append(all, args...)
}

// failure is git's refusal.
type failure struct {
	command, said string
	code          int
}

func (f *failure) Error() string { return fmt.Sprintf("git %s: %s", f.command, f.said) }

// saidNo reports whether err is the exit code with which git answers no, as opposed to failing.
func saidNo(err error) bool {
	failed, ok := errors.AsType[*failure](err)
	return ok && failed.code == 1
}

func (g git) stream(ctx context.Context, stdout io.Writer, args ...string) (stderr string, err error) {
	var said bytes.Buffer
	command := exec.CommandContext(ctx, "git", g.args(args)...)
	command.Dir, command.Env = g.dir, append(slices.Clip(g.env), "LANGUAGE=en", "LC_MESSAGES=C")
	command.Stdout, command.Stderr = stdout, &said
	if g.input != "" {
		command.Stdin = strings.NewReader(g.input)
	}
	// SIGTERM lets git remove its lock files, and its own session keeps it from asking on a terminal.
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if g.held != nil {
		command.ExtraFiles, ctx = []*os.File{g.held.File()}, commands.Fence(ctx, g.held.Held)
	}
	if err := commands.Fenced(ctx); err != nil {
		return "", err
	}
	err = command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		err = &failure{args[0], strings.TrimSpace(said.String()), exit.ExitCode()}
	} else if errors.Is(err, exec.ErrWaitDelay) { // A hook has left something running.
		err = nil
	}
	return said.String(), err
}

// text returns git's output without its last newline.
func (g git) text(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	_, err := g.stream(ctx, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func (g git) do(ctx context.Context, args ...string) error {
	_, err := g.stream(ctx, nil, args...)
	return err
}

// list returns the output of a command that was given -z.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.text(ctx, args...)
	return fields(out), err
}

func fields(out string) []string { return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }) }

// test runs a command that answers with its exit code.
func (g git) test(ctx context.Context, args ...string) (bool, error) {
	err := g.do(ctx, args...)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// lockFile does not end in .lock, which in a repository is the sign of a git that crashed.
const lockFile = "turnlog.flock"

// locking returns a git that holds the lock of a folder, until unlock.
func (g git) locking(ctx context.Context, dir string) (_ git, unlock func(), err error) {
	if g.held, err = filelock.Take(ctx, filepath.Join(dir, lockFile)); err != nil {
		return g, nil, err
	}
	if err := commands.Fenced(ctx); err != nil {
		g.held.Unlock()
		return g, nil, err
	}
	return g, g.held.Unlock, nil
}

// stillHolds fails if the lock that g was given has been taken away.
func (g git) stillHolds() error {
	if g.held == nil {
		return nil
	}
	return g.held.Held()
}

// exclusively runs use while no other worktree of the repository is being added, listed or removed,
// which git itself does not guard against. use gets the repository's common folder.
func (g git) exclusively(ctx context.Context, use func(g git, common string) error) error {
	common, err := g.commonDir(ctx)
	if err != nil {
		return err
	}
	g, unlock, err := g.locking(ctx, common)
	if err != nil {
		return err
	}
	defer unlock()
	return use(g, common)
}

func (g git) commonDir(ctx context.Context) (string, error) {
	if dir := g.loose(); dir != "" {
		return filepath.EvalSymlinks(string(dir))
	}
	return g.text(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

var ownIdentity = []string{
	"GIT_AUTHOR_NAME=Turnlog", "GIT_AUTHOR_EMAIL=turnlog@localhost", "GIT_COMMITTER_NAME=Turnlog", "GIT_COMMITTER_EMAIL=turnlog@localhost",
}

func (g git) hasIdentity(ctx context.Context) bool {
	return g.do(ctx, "var", "GIT_AUTHOR_IDENT") == nil && g.do(ctx, "var", "GIT_COMMITTER_IDENT") == nil
}

// identified returns a git that can commit: as the user, or else as Turnlog.
func (g git) identified(ctx context.Context) git {
	if g.hasIdentity(ctx) {
		return g
	}
	return g.with(ownIdentity...)
}
