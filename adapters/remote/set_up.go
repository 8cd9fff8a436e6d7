package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
)

// setUp is a set-up command that has passed, and the copy that has what it installed.
type setUp struct {
	Command string `json:"command"`
	Copy    string `json:"copy"`
}

func (w *farWorkspace) setUpFile() string { return filepath.Join(w.state, "set-up") }

func (w *farWorkspace) remember(command string) error {
	content, _ := json.Marshal(setUp{command, w.lastCopy}) // Strings always encode.
	return renameio.WriteFile(w.setUpFile(), content, 0o600)
}

// ShareInstall keeps the command, since what it has installed is not on this machine.
func (w *farWorkspace) ShareInstall(_ context.Context, command, _ string) { _ = w.remember(command) }

func (w *farWorkspace) BorrowInstall(context.Context, string) bool { return false }

const setUpLimit = 30 * time.Minute

// setUpAgain installs into a new copy what a lost one had.
func (s *stay) setUpAgain(ctx context.Context) error {
	var last setUp
	content, _ := os.ReadFile(s.of.setUpFile())
	if json.Unmarshal(content, &last) != nil || last.Copy == s.copy.Identity {
		return nil
	}
	var said lastWords
	err := commands.Within(ctx, setUpLimit, func(ctx context.Context) error {
		code, err := s.execute(ctx, s.of.first.Folder, workspace.Command{
			Args: []string{"bash", "-o", "pipefail", "-c", "--", last.Command}, Stdout: &said, Stderr: &said,
			Env: append([]string{"TURNLOG_TASK=" + domain.KeyOf(s.of.site.Workspace)}, s.of.machine.env...),
		})
		if err == nil && code != 0 {
			err = fmt.Errorf("it exited with code %d", code)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("run the set-up command again on executor %s: %w%s", s.name, err, said.suffix())
	}
	if err := s.of.remember(last.Command); err != nil {
		return err
	}
	return s.push(ctx) // What it has done to the work's own files is undone.
}
