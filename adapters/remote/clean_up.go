package remote

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	space "github.com/turnlog/turnlog/domain/workspace"
)

// The files in a run's folder here.
const (
	lockFile = ".lock"  // Shared by all who use the far side, so that it is not cleared under them.
	usedFile = ".there" // The far side may have something of the run's. Each host of a pool has its own.
)

const (
	lockInterval = 20 * time.Millisecond
	cleanUpLimit = 5 * time.Minute
)

func (w *farWorkspace) usedFile(host space.Executor) string {
	if w.executor.Kind == space.Pool {
		return filepath.Join(w.shared, usedFile+"-"+digestOf(host.Name))
	}
	return filepath.Join(w.shared, usedFile)
}

// use notes that the run has something there, before it has.
func (w *farWorkspace) use(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(w.state, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(w.shared, lockFile))
	if _, err := lock.TryRLockContext(ctx, lockInterval); err != nil {
		return nil, err
	}
	if err := os.WriteFile(w.usedFile(w.machine.Executor), nil, 0o600); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}

// clear removes a site, unless the whole run has been removed since it was last used.
func (w *farWorkspace) clear(ctx context.Context, host space.Executor, at site) error {
	ctx, cancel := context.WithTimeout(ctx, cleanUpLimit)
	defer cancel()
	used := w.usedFile(host)
	if !exists(used) {
		return nil
	}
	lock := flock.New(filepath.Join(w.shared, lockFile))
	defer func() { _ = lock.Close() }()
	acquire := lock.TryRLockContext
	if at.Workspace == "" {
		acquire = lock.TryLockContext
	}
	if _, err := acquire(ctx, lockInterval); err != nil || !exists(used) {
		return err
	}
	if err := (machine{host, w.machine.env, w.machine.version}).remove(ctx, at); err != nil || at.Workspace != "" {
		return err
	}
	return os.Remove(used)
}

// clearEverywhere reaches the hosts of a pool that work has moved away from too.
func (w *farWorkspace) clearEverywhere(ctx context.Context, at site) (err error) {
	for _, host := range w.executor.Members() {
		err = errors.Join(err, w.clear(ctx, host, at))
	}
	return err
}

func (w *farWorkspace) Remove(ctx context.Context) (space.Trees, error) {
	saved, err := w.Workspace.Remove(ctx)
	if err != nil {
		return saved, err
	}
	_ = w.clear(ctx, w.machine.Executor, w.site) // It holds no work, and goes with the rest when the run ends.
	return saved, os.RemoveAll(w.state)
}

// DropInstalls removes all that the run has there. A task that goes on later gets a new copy.
func (w *farWorkspace) DropInstalls() error {
	return w.clearEverywhere(context.Background(), site{Run: w.site.Run})
}

// Discard tries again what was out of reach when the run ended.
func (w *farWorkspace) Discard(ctx context.Context, landed space.Commits) error {
	if err := w.Workspace.Discard(ctx, landed); err != nil {
		return err
	}
	_ = w.clearEverywhere(ctx, w.site) // A host that is gone for good must not keep this machine from being tidied.
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
