package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func FuzzPointInTime(f *testing.F) {
	for _, seed := range []string{"90m", "65535d", "2030-01-02", "2030-01-02 15:04", "2030-01-02T15:04:05.5+01:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var read, again time.Time
		if pointInTime(&read)(text) != nil {
			return
		}
		if _, isAge := parseAge(text); isAge {
			require.False(t, read.After(time.Now()))
		}
		if utc := read.UTC(); utc.Year() >= 0 && utc.Year() <= 9999 {
			require.NoError(t, pointInTime(&again)(utc.Format(time.RFC3339Nano)))
			require.True(t, read.Equal(again))
		}
	})
}
