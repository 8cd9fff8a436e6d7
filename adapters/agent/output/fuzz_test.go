package output

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain/redact"
)

func writeInPieces(w io.WriteCloser, printed string, size uint8) {
	for piece := range slices.Chunk([]byte(printed), int(size)+1) {
		_, _ = w.Write(piece)
	}
	_ = w.Close()
}

func FuzzLines(f *testing.F) {
	f.Add("{\"a\":\"é\"}\r\nwords\n\n {\"b\":[1]} \n{\"cut\":", uint8(2))
	f.Fuzz(func(t *testing.T, printed string, size uint8) {
		var want, got []string
		for line := range strings.Lines(printed) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "{") && json.Valid([]byte(line)) {
				want = append(want, line)
			}
		}
		writeInPieces(Objects(nil, func(object gjson.Result) { got = append(got, object.Raw) }), printed, size)
		require.Equal(t, want, got)

		var text string
		writeInPieces(Text(func(part string) { text += part }), printed, size)
		require.Equal(t, printed, text)
	})
}

func FuzzScrubber(f *testing.F) {
	const secret = "k3y-0f-the-test"
	f.Add("plain "+secret+"\n"+`{"text":"k3y-0f"}`+"\n{}\n"+`{"text":"-the-test \u006b3y-0f-the-test"}`+"\n", uint8(4))
	f.Add(`{"type":"message_update","message":"k3y","assistantMessageEvent":{"delta":"`+secret+`"}}`, uint8(200))
	f.Fuzz(func(t *testing.T, printed string, size uint8) {
		var whole, pieces string
		write(newScrubber(redact.New(secret), func(text string) { whole += text }), printed)
		writeInPieces(newScrubber(redact.New(secret), func(text string) { pieces += text }), printed, size)
		for _, logged := range []string{whole, pieces} {
			require.NotContains(t, logged, secret)
			for line := range strings.Lines(logged) {
				if isObject([]byte(strings.TrimSpace(line))) {
					require.NotContains(t, fmt.Sprint(gjson.Parse(line).Value()), secret)
				}
			}
		}
		require.Equal(t, whole, pieces)
	})
}
