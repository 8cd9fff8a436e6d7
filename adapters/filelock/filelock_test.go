package filelock

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// TestMain can also be another process, which takes a lock and says for each line of input whether it still holds it.
func TestMain(m *testing.M) {
	path := os.Getenv("HOLD")
	if path == "" {
		patience = 50 * time.Millisecond
		os.Exit(m.Run())
	}
	lock, err := Take(context.Background(), path)
	if err != nil {
		panic(err)
	}
	child := exec.Command("cat")
	child.Stdin, child.ExtraFiles = os.NewFile(3, "child's input"), []*os.File{lock.File()}
	if err := child.Start(); err != nil {
		panic(err)
	}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		fmt.Println(lock.Held())
	}
}

type otherProcess struct {
	*exec.Cmd
	held     func() string
	endChild func()
}

func holdElsewhere(t *testing.T, path string) otherProcess {
	childInput, child, err := os.Pipe()
	require.NoError(t, err)
	other := exec.CommandContext(t.Context(), os.Args[0])
	other.Env, other.ExtraFiles = append(os.Environ(), "HOLD="+path), []*os.File{childInput}
	input, err := other.StdinPipe()
	require.NoError(t, err)
	output, err := other.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, other.Start())
	t.Cleanup(func() { _, _, _ = child.Close(), childInput.Close(), other.Wait() })
	answers := bufio.NewScanner(output)
	held := func() string {
		_, err := io.WriteString(input, "\n")
		require.NoError(t, err)
		require.True(t, answers.Scan())
		return answers.Text()
	}
	require.Equal(t, "<nil>", held())
	return otherProcess{other, held, func() { _ = child.Close() }}
}

func requireKept(t *testing.T, path string) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	defer cancel()
	_, err := Take(ctx, path)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func take(t *testing.T, path string) *Lock {
	lock, err := Take(t.Context(), path)
	require.NoError(t, err)
	t.Cleanup(lock.Unlock)
	return lock
}

func TestAFrozenProcessLosesItsLockAndCanTell(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	other := holdElsewhere(t, path)
	require.NoError(t, other.Process.Signal(syscall.SIGSTOP))
	lock := take(t, path)
	require.NoError(t, other.Process.Signal(syscall.SIGCONT))
	require.Equal(t, errLost.Error(), other.held())
	require.NoError(t, lock.Held())
}

func TestTheChildOfADeadProcessKeepsTheLockUntilItEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	other := holdElsewhere(t, path)
	require.NoError(t, other.Process.Kill())
	_ = other.Wait()
	requireKept(t, path)
	other.endChild()
	take(t, path)
}

func TestAHolderShowsLifeAndIsNeverRobbedByItsOwnProcess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	lock := take(t, path)
	taken, err := os.Stat(path)
	require.NoError(t, err)
	requireKept(t, path)
	require.Eventually(t, func() bool {
		now, err := os.Stat(path)
		return err == nil && !unchanged(taken, now)
	}, time.Minute, 10*time.Millisecond)
	lock.Unlock()
	take(t, path)
}

func TestALockInAGroupsFolderIsOpenToTheGroup(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Chmod(dir, 0o770))
	lock, err := Take(t.Context(), filepath.Join(dir, "lock"))
	require.NoError(t, err)
	defer lock.Unlock()
	info, err := lock.File().Stat()
	require.NoError(t, err)
	require.EqualValues(t, 0o660, info.Mode().Perm())
}
