package audit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit"
	"github.com/turnlog/turnlog/domain/conversation"
)

func FuzzSearch(f *testing.F) {
	f.Add("a secret and a sec", "secret", uint8(2))
	f.Add("aaaaaa", "aaaa", uint8(0))
	f.Fuzz(func(t *testing.T, message, text string, size uint8) {
		search, err := audit.NewSearch(text, never)
		if err != nil {
			return
		}
		deltas := slices.Collect(slices.Chunk([]byte(message), int(size)+1))
		for i, delta := range deltas {
			search.Add(domain.Recorded{Entry: domain.Entry{Position: domain.Position(i), Body: delta}, Event: conversation.Said{}})
		}
		require.Equal(t, strings.Contains(message, text), len(search.Bodies()) > 0)
		for at := range len(message) {
			if strings.HasPrefix(message[at:], text) {
				require.Contains(t, search.Bodies(), domain.Position((at+len(text)-1)/(int(size)+1)), "each occurrence is broken")
			}
		}
	})
}
