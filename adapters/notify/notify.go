// Package notify runs the user's command for each notification. It is internal to the turnlog binary.
package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/turnlog/turnlog/adapters/config"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/commands/workspace"
)

// timeout keeps a hook that hangs from holding up the notifications after it.
const timeout = 30 * time.Second

// Hook is the [notify] command of config.toml.
type Hook struct {
	Config string
	Runner workspace.Runner
	Vault  commands.Vault
	Logger *slog.Logger
}

// Send gives the command the notification as JSON on standard input, and nothing of it as arguments.
// It runs in the environment of the shell that started the run.
func (h Hook) Send(ctx context.Context, notification run.Notification) {
	if err := h.send(ctx, notification); err != nil {
		h.Logger.Warn("the notify command failed", "event", notification.Event, "run", notification.Run, "error", err)
	}
}

func (h Hook) send(ctx context.Context, notification run.Notification) error {
	user, err := config.ReadUser(h.Config)
	if err != nil || len(user.Notify) == 0 {
		return err
	}
	environment, err := h.Vault.Environment(notification.Run)
	if err != nil {
		return err
	}
	var input bytes.Buffer
	if err := json.NewEncoder(&input).Encode(notification); err != nil {
		return err
	}
	return commands.Within(ctx, timeout, func(ctx context.Context) error {
		code, err := h.Runner.Run(ctx, workspace.Command{Args: user.Notify, Env: environment.Shell, Stdin: &input})
		if err == nil && code != 0 {
			err = fmt.Errorf("exit code %d", code)
		}
		return err
	})
}
