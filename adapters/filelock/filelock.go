// Package filelock has locks that a frozen process cannot keep. It is internal to the turnlog binary.
//
// The kernel frees a flock when its holder dies, but not when it is stopped. So a holder keeps touching
// the file, and a waiter that sees no sign of life replaces it.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

const (
	poll = 2 * time.Millisecond
	beat = time.Second
)

// patience is how long a holder may show no sign of life.
var patience = 10 * time.Second

// errLost says that a lock was taken from this process while it stood still.
var errLost = errors.New("another server has taken a lock from this one, which stood still")

// Lock is a lock that was taken.
type Lock struct {
	file     *os.File
	identity os.FileInfo

	mu    sync.Mutex
	pulse *time.Timer // Nil once it is given up.
}

// Take waits for the lock on a file, which it creates.
func Take(ctx context.Context, path string) (*Lock, error) {
	for watched := new(watch); ; {
		file, err := open(path)
		if err != nil {
			return nil, err
		}
		l := &Lock{file: file}
		if err = l.try(); err == nil {
			return l, nil
		}
		if errors.Is(err, syscall.EWOULDBLOCK) {
			err = watched.breakIfFrozen(ctx, file)
		}
		if _ = file.Close(); err != nil && !errors.Is(err, errLost) {
			return nil, fmt.Errorf("lock %s: %w", path, err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(poll):
		}
	}
}

// open lets whoever may write in a folder take its lock, whatever the umask, since users can share a repository.
func open(path string) (*os.File, error) {
	if file, err := os.OpenFile(path, os.O_RDWR, 0); !errors.Is(err, os.ErrNotExist) {
		return file, err
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err == nil {
		_ = file.Chmod(folder.Mode().Perm() &^ 0o111) // It fails if another user was quicker, or on a disk without modes.
	}
	return file, err
}

func (l *Lock) try() (err error) {
	if err := syscall.Flock(int(l.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return err
	}
	if l.identity, err = l.file.Stat(); err != nil {
		return err
	}
	if err := errors.Join(self().sign(l.file), l.Held()); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pulse = time.AfterFunc(beat, l.showLife)
	return nil
}

func (l *Lock) showLife() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pulse != nil {
		// Other machines see a write only once it is flushed. If that fails, Held will tell.
		_, _ = self().sign(l.file), l.file.Sync()
		l.pulse.Reset(beat)
	}
}

// Held returns errLost if the lock has been taken away.
func (l *Lock) Held() error {
	if present, err := os.Stat(l.file.Name()); err != nil || !os.SameFile(present, l.identity) {
		return errLost
	}
	return nil
}

// File is for a child to inherit. If this process dies, the lock then lasts until the child has ended.
func (l *Lock) File() *os.File { return l.file }

// Unlock gives the lock up.
func (l *Lock) Unlock() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pulse == nil {
		return
	}
	l.pulse.Stop()
	l.pulse = nil
	_ = syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN) // Closing would not do if a daemon has inherited it.
	_ = l.file.Close()
}
