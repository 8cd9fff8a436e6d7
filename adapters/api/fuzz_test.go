package api

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain"
)

func FuzzPosition(f *testing.F) {
	for _, seed := range []string{"0", "0012", "-1", "9223372036854775808", "1e3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if position, err := parsePosition("after", text); err != nil {
			require.ErrorAs(t, err, new(*domain.Refusal))
		} else {
			require.Equal(t, strings.TrimLeft(text, "0"), strings.TrimLeft(fmt.Sprint(position), "0"))
		}
	})
}

func FuzzCookie(f *testing.F) {
	now, own := time.Unix(1e9, 0), sessions("token")
	issued := own.begin("hash", now).Value
	f.Add(issued)
	f.Fuzz(func(t *testing.T, value string) {
		request := &http.Request{Header: http.Header{"Cookie": {own.cookieName() + "=" + value}}}
		if hash := own.admit(request, now); hash != "" {
			require.Equal(t, "hash", hash)
			require.Contains(t, value, issued)
		}
	})
}

func FuzzValueCounter(f *testing.F) {
	f.Add(`{"a,[":[1,{"b":"\\"},[]],"c":"\",{"}`)
	f.Fuzz(func(t *testing.T, body string) {
		counter := &valueCounter{ReadCloser: io.NopCloser(iotest.OneByteReader(strings.NewReader(body)))}
		read, err := io.ReadAll(counter)
		require.NoError(t, err)
		require.Equal(t, body, string(read))
		if json.Valid(read) {
			require.Equal(t, membersIn(gjson.Parse(body)), counter.values)
		}
	})
}

// membersIn counts an empty list or object as one.
func membersIn(value gjson.Result) (count int) {
	if value.Type != gjson.JSON {
		return 0
	}
	for _, member := range value.ForEach {
		count += 1 + membersIn(member)
	}
	return max(count, 1)
}
