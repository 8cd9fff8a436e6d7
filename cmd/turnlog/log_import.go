package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/home"
	"github.com/turnlog/turnlog/adapters/launcher"
	"github.com/turnlog/turnlog/adapters/logfile"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
)

func (a *app) logImportCommand() *cobra.Command {
	return command("import FILE", "Restore an export into an empty home; no run goes on until it is resumed", func(ctx context.Context, args []string) error {
		if os.Getenv("TURNLOG_URL") != "" {
			return errors.New("an import opens the home's database itself; run it where the server is, without TURNLOG_URL")
		}
		file, err := openOrStdin(ctx, args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		if err := importLog(ctx, file); err != nil {
			return fmt.Errorf("nothing was imported: %w", cmp.Or(ctx.Err(), err))
		}
		imported, err := request(ctx, a, a.awaitImport)
		if err != nil {
			return fmt.Errorf("the log was imported, but: %w", err)
		}
		return a.print(imported, console.Import(imported))
	})
}

// importLog first stops a server that some command has started on the empty home, and none that has work.
func importLog(ctx context.Context, export io.Reader) error {
	if api, running := launcher.Running(); running {
		if events, err := api.Log(ctx, 1, client.EventFilter{}); err != nil || len(events) > 0 {
			return cmp.Or(err, postgres.ErrNotEmpty)
		}
	}
	h, err := home.Find()
	if err != nil {
		return err
	}
	_, err = launcher.Stop(ctx, h, func() error {
		seat, err := h.Claim(ctx, false)
		if err != nil {
			return err
		}
		defer seat.Leave()
		return withDatabase(ctx, h, func(url string) error {
			_, err := postgres.Import(ctx, url, logfile.Read(export), func(entry domain.Entry) error {
				_, err := catalog.Decode(entry)
				return err
			})
			return err
		})
	})
	return err
}

// awaitImport returns once the read models are built, so that the next query answers as in the old home.
func (a *app) awaitImport(ctx context.Context, api *client.Client) (client.LogImport, error) {
	for bar := (&console.ProgressBar{Out: a.stderr}); ; time.Sleep(100 * time.Millisecond) {
		models, err := api.Projections(ctx)
		if err != nil {
			return client.LogImport{}, err
		}
		slowest := slices.MaxFunc(models, func(a, b client.ProjectionStatus) int { return cmp.Compare(a.Lag, b.Lag) })
		if slowest.Failure != "" {
			return client.LogImport{}, fmt.Errorf("the projection %s has failed: %s", slowest.Name, slowest.Failure)
		}
		if bar.Show(slowest.Position, slowest.Position+slowest.Lag); slowest.Lag == 0 {
			return api.LogImport(ctx)
		}
	}
}

// warnIfDormant explains why an imported run that shows as unfinished does not move.
func (a *app) warnIfDormant(ctx context.Context, run client.Run) {
	if run.Ended() {
		return
	}
	if imported, err := a.api.LogImport(ctx); err == nil && slices.Contains(imported.Dormant, run.ID) {
		a.say("%s", console.Dormant(run.ID))
	}
}
