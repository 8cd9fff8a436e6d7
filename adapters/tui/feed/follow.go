// Package feed follows the server's event stream, and folds it into what the terminal UI shows of a
// run's past. It is internal to the turnlog binary.
package feed

import (
	"context"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
)

// News is one thing that happened to a stream.
type News struct {
	Connected *client.Client
	Events    []client.Event
	Lost      error
}

// Stream is a place in the log, and the way to its server.
type Stream struct {
	Connect func(context.Context) (*client.Client, error)
	Scope   string
	Types   []string // A * stands for any text.
	After   int64    // Or FromNow.
}

// FromNow starts a stream at the log's head.
const FromNow = -1

const (
	// A burst of events is gathered, so that it costs one redraw.
	gatherFor   = 40 * time.Millisecond
	largestNews = 4096

	firstPause, longestPause = 250 * time.Millisecond, 2 * time.Second
)

// Follow tells of every event once and in order, however often the server is lost, until ctx ends.
func (s Stream) Follow(ctx context.Context, tell func(News)) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		api, err := s.connect(ctx)
		if err == nil {
			pause = firstPause
			tell(News{Connected: api})
			err = s.read(ctx, api, tell)
		}
		tell(News{Lost: err})
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// connect asks the server something first, since a quiet stream gives no sign that it is open.
func (s *Stream) connect(ctx context.Context) (*client.Client, error) {
	api, err := s.Connect(ctx)
	if err != nil {
		return nil, err
	}
	health, err := api.Health(ctx)
	if err == nil && s.After == FromNow {
		s.After = health.Head
	}
	return api, err
}

func (s *Stream) read(ctx context.Context, api *client.Client, tell func(News)) (lost error) {
	events, all := make(chan client.Event, 256), api.Events(ctx, s.After, s.Scope, s.Types...)
	go func() {
		defer close(events)
		for event, err := range all {
			if lost = err; err == nil {
				events <- event
			}
		}
	}()
	for first := range events {
		burst := gather(first, events)
		s.After = burst[len(burst)-1].Position
		tell(News{Events: burst})
	}
	return lost
}

func gather(first client.Event, events <-chan client.Event) []client.Event {
	burst, enough := []client.Event{first}, time.After(gatherFor)
	for len(burst) < largestNews {
		select {
		case event, open := <-events:
			if !open {
				return burst
			}
			burst = append(burst, event)
		case <-enough:
			return burst
		}
	}
	return burst
}
