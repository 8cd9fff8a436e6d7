package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
)

// Follower shows a run's progress: redrawn in place on a terminal, and as plain lines anywhere else.
type Follower struct {
	Out io.Writer
	API *client.Client
	// Reconnect is called when the server is lost. Its error ends the following.
	Reconnect func(context.Context) (*client.Client, error)
	// Task, if set, ends the following as soon as that task is at rest.
	Task string
	// Asides are texts to show between the run's own news.
	Asides <-chan string

	live *live
	run  client.Run
	// seen is the position of the last event, and changed that of the last one that was not activity.
	seen, changed int64
}

const redrawEvery = 150 * time.Millisecond

// Follow shows what happens after a position until the run is at rest, and returns it as last seen.
func (f *Follower) Follow(ctx context.Context, run client.Run, after int64) (client.Run, error) {
	f.run, f.seen = run, after
	if IsTerminal(f.Out) {
		f.live = &live{terminal: f.Out.(*os.File), doing: map[string]string{}}
		defer f.live.print("")
	}
	for lost := false; ; lost = true {
		seen := f.seen
		err := f.watch(ctx)
		if err == nil || ctx.Err() != nil || !IsTransient(err) {
			return f.run, err
		}
		if !lost || f.seen > seen {
			f.print("lost the server; trying again")
		}
		select {
		case <-ctx.Done():
			return f.run, ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
		if f.API, err = f.Reconnect(ctx); err != nil {
			return f.run, err
		}
	}
}

// IsTransient reports whether a request may succeed if it is sent again.
func IsTransient(err error) bool {
	refusal, answered := errors.AsType[*client.Error](err)
	return !answered || refusal.Status >= http.StatusInternalServerError
}

func (f *Follower) atRest() bool {
	if at := slices.IndexFunc(f.run.Tasks, func(t client.Task) bool { return t.ID == f.Task }); at >= 0 {
		// If the run has nothing else to do, its own end is only a moment away.
		busy := slices.ContainsFunc(f.run.Tasks, func(t client.Task) bool { return t.Active() || t.Reason == "decision" })
		if !f.run.Tasks[at].Active() && (busy || f.run.State == client.RunPaused || f.run.RateLimit != nil) {
			return true
		}
	}
	return f.run.Ended() && f.seen >= f.run.Position && !slices.ContainsFunc(f.run.Tasks, client.Task.Active)
}

func (f *Follower) watch(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	events, failed := make(chan client.Event), make(chan error, 1)
	go forward(ctx, f.API, f.seen, f.run.ID, events, failed)
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()

	for stale := true; !f.atRest(); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-failed:
			return err
		case text := <-f.Asides:
			f.print(strings.TrimSuffix(text, "\n"))
		case event := <-events:
			f.seen = event.Position
			f.show(event)
			// A pipe needs the run again only to learn whether it has ended.
			stale = stale || f.run.Ended() || strings.HasPrefix(event.Type, "run.") || (f.live != nil || f.Task != "") && !strings.HasPrefix(event.Type, "activity.")
		case <-ticker.C:
			if stale {
				run, err := f.API.Run(ctx, f.run.ID)
				if err != nil {
					return err
				}
				f.run, stale = run, run.Position < f.changed // Its read model was behind.
			}
			if f.live != nil {
				f.live.draw(f.run, time.Now(), "Ctrl-C detaches")
			}
		}
	}
	return nil
}

func forward(ctx context.Context, api *client.Client, after int64, scope string, events chan<- client.Event, failed chan<- error) {
	for event, err := range api.Events(ctx, after, scope) {
		if err != nil {
			failed <- err
			return
		}
		select {
		case events <- event:
		case <-ctx.Done():
			return
		}
	}
}

func (f *Follower) show(event client.Event) {
	if !strings.HasPrefix(event.Stream, "activity/") {
		f.changed = event.Position
	}
	switch text, lasting := news(event); {
	case text == "":
	case f.live == nil || lasting:
		f.print(event.Time.Local().Format(time.TimeOnly) + "  " + text)
	default:
		f.live.note(Decode(event), text)
	}
}

func (f *Follower) print(text string) {
	if f.live != nil {
		f.live.print(text + "\n")
		return
	}
	_, _ = fmt.Fprintln(f.Out, text)
}
