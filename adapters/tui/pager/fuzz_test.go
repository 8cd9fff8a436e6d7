package pager

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
)

func FuzzText(f *testing.F) {
	f.Add("é\t\x1b[31mred\x1b[0m\r\n10%\r90%\n\n界 words to wrap", uint8(2))
	f.Fuzz(func(t *testing.T, printed string, size uint8) {
		var whole, pieces Text
		whole.Write(nil, printed)
		for piece := range slices.Chunk([]byte(printed), int(size)+1) {
			pieces.Write(nil, string(piece))
		}
		require.Equal(t, whole.Lines, pieces.Lines)
		for _, line := range whole.Lines {
			require.False(t, strings.ContainsFunc(line.Text, unicode.IsControl), "%q", line.Text)
		}
	})
}
