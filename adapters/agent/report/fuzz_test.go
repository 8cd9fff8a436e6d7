package report

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/agent"
)

func FuzzFailureText(f *testing.F) {
	for _, seed := range []string{
		"usage limit reached|1893499200", "429: try again in 1h 2.5m and 30 seconds", "You've hit your limit, resets Jan 2nd, 2030 at 3:30pm (Europe/Paris)",
		"401 invalid x-api-key", "model x not found",
	} {
		f.Add(seed)
	}
	now := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, message string) {
		if reset := resetTime(message, now); !reset.IsZero() && !resetEpoch.MatchString(message) {
			require.False(t, reset.Before(now), reset)
		}
		require.Equal(t, strings.TrimSpace(message), ProviderError(message).Detail)
		require.True(t, LastWords(message).Outcome == agent.Failed || ProviderError(message).Outcome != agent.Failed, "the wider reading finds what the narrow one does")
	})
}
