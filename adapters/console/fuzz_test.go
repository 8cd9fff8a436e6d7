package console

import (
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/conversation"
)

func FuzzSafe(f *testing.F) {
	for _, seed := range []string{"é\t\x1b[31mred\x1b[0m\r\n", "\x1b]0;title\a\x1bP+q\x1b\\", "\xc2\x1b[m\x9b2J\u202e界👨‍🎨"} {
		f.Add(seed, uint8(5))
	}
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		safe := Safe(text)
		require.True(t, utf8.ValidString(safe))
		require.NotRegexp(t, `[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]`, safe)
		require.Equal(t, safe, Safe(safe))
		line := Line(text, int(width)+1)
		require.NotContains(t, line, "\n")
		require.LessOrEqual(t, ansi.StringWidth(line), int(width)+1)
		visible := conversation.Visible(text)
		require.Equal(t, visible, Safe(visible), "what a person approves is shown whole")
	})
}
