// Package remote runs a workspace's programs in a container or on another host. The worktree on this
// machine stays the truth: the far side has a copy that can be lost at any time.
// It is internal to the turnlog binary.
package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/turnlog/turnlog/adapters/mirror"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Workspaces gives workspaces their far copies.
type Workspaces struct {
	Here    workspace.Opener
	Dir     string // For what is known of the copies. Its path is this home's and this log's alone.
	Version string
}

// Open is a workspace.Opener for a remote executor.
func (w Workspaces) Open(spec space.Spec, env []string) workspace.Workspace {
	run := domain.ScopeOf(spec.ID)
	return &farWorkspace{
		Workspace: w.Here(spec, env), machine: machine{spec.Executor.On(spec.Host), env, w.Version}, executor: spec.Executor,
		site: site{Run: digestOf(w.Dir) + "-" + run, Workspace: spec.ID}, first: spec.Repositories[0],
		shared: filepath.Join(w.Dir, run), state: filepath.Join(w.Dir, run, spec.ID),
	}
}

func digestOf(text string) string {
	digest := sha256.Sum256([]byte(text))
	return hex.EncodeToString(digest[:6])
}

type farWorkspace struct {
	workspace.Workspace
	machine       machine
	executor      space.Executor // The run's: the machine's own, or its pool.
	site          site
	first         space.Repository
	shared, state string // The folders here of the run and of the workspace.

	staying  atomic.Pointer[stay]
	lastCopy string // The identity of the copy in which the last program ran.
}

var (
	_ workspace.Host    = (*farWorkspace)(nil)
	_ workspace.Distant = (*farWorkspace)(nil)
)

const (
	// defaultReconnect rides out a change of network, or the restart of a host.
	defaultReconnect = 2 * time.Minute
	// maxRepeats is how often a gate is run again after it has lost its link.
	maxRepeats = 2
)

func (w *farWorkspace) Enter(ctx context.Context, toolsURL string) (workspace.Stay, error) {
	s, err := w.enter(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.offerTools(ctx, toolsURL); err != nil {
		s.end()
		return nil, err
	}
	w.staying.Store(s)
	return s, nil
}

func (w *farWorkspace) Reach(ctx context.Context) error {
	l, release, err := w.connect(ctx)
	if err == nil {
		l.close()
		release()
	}
	return err
}

// connect keeps trying for as long as the executor says.
func (w *farWorkspace) connect(ctx context.Context) (l *link, release func(), err error) {
	if release, err = w.use(ctx); err != nil {
		return nil, nil, err
	}
	patience := commands.Patience{Limit: cmp.Or(w.machine.Reconnect, defaultReconnect), FirstPause: time.Second / 2, LongestPause: 10 * time.Second}
	l, err = commands.Outlast(ctx, patience, func() (*link, error) { return w.machine.connect(ctx, w.site) })
	if err != nil {
		release()
		return nil, nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", workspace.ErrUnreachable, err))
	}
	return l, release, nil
}

func (w *farWorkspace) enter(ctx context.Context) (*stay, error) {
	l, release, err := w.connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &stay{link: l, of: w, release: release, here: mirror.Folder{Dir: w.Root(), Cache: filepath.Join(w.state, "sums")}}
	if s.copy, err = openThere(ctx, l, opening{w.site, filepath.Base(w.Root())}, streams{}); err == nil {
		w.lastCopy = s.copy.Identity
		err = s.push(ctx)
	}
	if err == nil {
		err = s.setUpAgain(ctx)
	}
	if err != nil {
		s.end()
		return nil, err
	}
	return s, nil
}

// Run starts a program over if its link is lost, unless it has consumed input.
func (w *farWorkspace) Run(ctx context.Context, command workspace.Command) (code int, err error) {
	for repeats := 0; ; repeats++ {
		code, err = w.runOnce(ctx, command)
		if !errors.Is(err, errLost) || ctx.Err() != nil || command.Stdin != nil || repeats == maxRepeats {
			return code, cmp.Or(ctx.Err(), err)
		}
		if command.Stderr != nil {
			_, _ = fmt.Fprintf(command.Stderr, "\nturnlog: %v; starting over\n", err)
		}
	}
}

func (w *farWorkspace) runOnce(ctx context.Context, command workspace.Command) (int, error) {
	s, err := w.enter(ctx)
	if err != nil {
		return -1, err
	}
	code, err := s.execute(ctx, ".", command)
	return code, cmp.Or(err, s.Leave(ctx))
}

func (w *farWorkspace) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	s := w.staying.Load()
	if s == nil {
		return w.Workspace.ReadFile(ctx, path, limit)
	}
	content, err := readThere(ctx, s.link, reading{path, limit}, streams{})
	if _, refused := errors.AsType[*failure](err); refused || int64(len(content)) > limit {
		return nil, domain.Invalid("unreadable-file", "%v", cmp.Or(err, errors.New(path+" is too large")))
	}
	return content, err
}

// Create forgets the set-up of a worktree that is gone, since a new one is set up anyway.
func (w *farWorkspace) Create(ctx context.Context, base space.Commits) ([]string, error) {
	if exists, err := w.Exists(ctx); err == nil && !exists {
		if err := os.RemoveAll(w.setUpFile()); err != nil {
			return nil, err
		}
	}
	return w.Workspace.Create(ctx, base)
}
