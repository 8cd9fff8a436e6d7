package redact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/redact"
)

func FuzzRedaction(f *testing.F) {
	key := strings.Repeat("Ab1", 8)
	f.Add("a sk-"+key+" Bearer "+key+"\nhttps://u:pw0rd@h \x1b[1mghp_"+key+` x\nAKIA0123456789ABCDEF`, "two words", uint8(1))
	f.Add("-----BEGIN RSA PRIVATE KEY-----\n"+key+"\n"+key+"\n-----END é two wo two words", "two words", uint8(7))
	f.Add(`{"a":"eyJ`+key+"."+key+"."+key+`","b":"x\"y<"}`, `x"y<`, uint8(3))
	f.Fuzz(func(t *testing.T, text, secret string, size uint8) {
		if len(text) > 8<<10 { // A stream holds no more than 16 KiB back.
			return
		}
		redactor := redact.New(secret)
		whole := redactor.String(text)
		for part := range strings.SplitSeq(whole, redact.Mask) {
			require.True(t, secret == "" || !strings.Contains(part, secret), whole)
		}
		stream, streamed := redactor.Stream(), ""
		for piece := range slices.Chunk([]byte(text), int(size)+1) {
			streamed += stream.Push(string(piece))
		}
		require.Equal(t, whole, streamed+stream.Flush())
	})
}

func FuzzValues(f *testing.F) {
	f.Add("API_TOKEN= k3y-0f-the-test ")
	f.Add("URL=postgres://u:pw0rd-of-mine@h/db")
	f.Fuzz(func(t *testing.T, pair string) {
		for _, value := range redact.Values([]string{pair}) {
			require.Contains(t, pair, value)
			require.NotEmpty(t, value)
			require.Equal(t, redact.Mask, redact.New(value).String(value))
		}
	})
}
