package commands

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// ErrTooSlow is the failure of something that Within stopped.
var ErrTooSlow = errors.New("it took longer")

// Within gives do a time limit. A failure after the limit is ErrTooSlow, however do words it, unless ctx has ended too.
func Within(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := do(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return fmt.Errorf("%w than %s", ErrTooSlow, limit)
	}
	return err
}

// Patience says how to outlast a failure that passes by itself, such as a database's restart.
type Patience struct {
	Limit                    time.Duration
	FirstPause, LongestPause time.Duration
	Passes                   func(error) bool // Nil means every failure.
}

// Outlast repeats an operation until it works, fails for good, or has failed for the whole limit.
func Outlast[T any](ctx context.Context, p Patience, operation func() (T, error)) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = p.FirstPause, p.LongestPause
	began := time.Now() // The library's own limit would give up a pause too early.
	return backoff.Retry(ctx, func() (T, error) {
		result, err := operation()
		if err != nil && (p.Passes != nil && !p.Passes(err) || time.Since(began) >= p.Limit) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
}
