package console

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
)

// Replay plays a run back as it looked to someone who followed it. Anywhere but on a terminal, it
// prints the same lines without waiting.
type Replay struct {
	Out io.Writer
	API *client.Client
	// Speed is how many times faster than life it plays. If 0, a long run is fitted into half a minute.
	Speed float64

	screen Follower
	clock  time.Time // The run's own.
}

const (
	fittedLength = 30 * time.Second
	// longestPause skips the night in which a run waited for an answer.
	longestPause = 2 * time.Second
)

// Play shows a run's events from one position through another.
func (r *Replay) Play(ctx context.Context, run client.Run, from, through int64) error {
	r.screen = Follower{Out: r.Out}
	if IsTerminal(r.Out) {
		r.screen.live = &live{terminal: r.Out.(*os.File), doing: map[string]string{}}
		defer r.screen.live.print("")
	}
	for after := max(0, from-1); ; {
		events, err := r.API.Log(ctx, after, client.EventFilter{Scope: run.ID})
		if err != nil || len(events) == 0 {
			return err
		}
		for _, event := range events {
			if event.Position > through {
				return nil
			}
			if err := r.playUntil(ctx, run, event.Time); err != nil {
				return err
			}
			r.screen.show(event)
			after = event.Position
		}
	}
}

// playUntil draws frames until the run's clock reaches a time.
func (r *Replay) playUntil(ctx context.Context, run client.Run, next time.Time) error {
	if r.screen.live == nil {
		return nil
	}
	if r.clock.IsZero() {
		r.clock = next
		if r.Speed == 0 {
			r.Speed = float64(1 + max(0, run.LastEvent.Time.Sub(next))/fittedLength)
		}
	}
	for waited := time.Duration(0); r.clock.Before(next); waited += redrawEvery {
		began := time.Now()
		if err := r.draw(ctx, run.ID); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(redrawEvery - time.Since(began)):
		}
		// A frame that was slow to fetch covers more of the run, so the speed holds.
		if r.clock = r.clock.Add(time.Duration(float64(time.Since(began)) * r.Speed)); waited >= longestPause && r.clock.Before(next) {
			r.clock = next
		}
	}
	return nil
}

func (r *Replay) draw(ctx context.Context, id string) (err error) {
	screen := &r.screen
	if screen.run.Position < screen.changed {
		if screen.run, err = r.API.Run(client.AsOf(ctx, strconv.FormatInt(screen.changed, 10)), id); err != nil {
			return err
		}
	}
	screen.live.draw(screen.run, r.clock, fmt.Sprintf("%s, position %d, %g× speed", r.clock.Local().Format(time.DateTime), screen.changed, r.Speed))
	return nil
}
