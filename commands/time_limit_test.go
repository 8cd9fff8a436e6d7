package commands_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/commands"
)

func TestWithinTellsItsOwnLimitFromOtherEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		killed := errors.New("signal: terminated")
		hang := func(ctx context.Context) error { <-ctx.Done(); return killed }

		err := commands.Within(t.Context(), time.Minute, hang)
		assert.ErrorIs(t, err, commands.ErrTooSlow)
		assert.EqualError(t, err, "it took longer than 1m0s")

		shorter, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.Equal(t, killed, commands.Within(shorter, time.Minute, hang), "the caller's own end")
		assert.Equal(t, killed, commands.Within(t.Context(), time.Minute, func(context.Context) error { return killed }))
		assert.NoError(t, commands.Within(t.Context(), time.Minute, func(ctx context.Context) error { <-ctx.Done(); return nil }), "done at the last moment")
	})
}

func TestOutlastKeepsTryingForTheWholeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		away, refused := errors.New("away"), errors.New("refused")
		patience := commands.Patience{
			Limit: time.Minute, FirstPause: time.Second, LongestPause: 20 * time.Second,
			Passes: func(err error) bool { return errors.Is(err, away) },
		}
		failFor := func(outage time.Duration, failure error) (time.Duration, error) {
			began := time.Now()
			_, err := commands.Outlast(t.Context(), patience, func() (int, error) {
				if time.Since(began) < outage {
					return 0, failure
				}
				return 1, nil
			})
			return time.Since(began), err
		}

		_, err := failFor(time.Minute, away)
		assert.NoError(t, err)

		took, err := failFor(time.Hour, away)
		assert.Equal(t, away, err)
		assert.InDelta(t, 75, took.Seconds(), 15, "the limit, and at most one pause")

		took, err = failFor(time.Hour, refused)
		assert.Equal(t, refused, err)
		assert.Zero(t, took)
	})
}
