package client

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

// answering is a server that is only this function.
type answering func(*http.Request) (link, body string)

func (a answering) RoundTrip(r *http.Request) (*http.Response, error) {
	link, body := a(r)
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Link": {link}}, Body: io.NopCloser(iotest.HalfReader(strings.NewReader(body)))}, nil
}

func clientOf(server answering) *Client {
	c := New("http://127.0.0.1:7878", "token")
	c.http.Transport = server
	return c
}

func FuzzLinkHeader(f *testing.F) {
	for _, seed := range []string{`</api/v1/runs?after=2>; rel="next"`, `</a>; rel="prev", <//b.test/@c>; rel="next"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, link string) {
		asked := 0
		_, _ = all[int](t.Context(), clientOf(func(r *http.Request) (string, string) {
			asked++
			require.Equal(t, "127.0.0.1:7878", r.URL.Host, "the token goes to no other server")
			require.LessOrEqual(t, asked, 2, "a page that names itself as the next ends the list")
			return link, "[1]"
		}), "/runs")
	})
}

func FuzzEventStream(f *testing.F) {
	f.Add("é\r\n\ndata: x", "event: summary\ndata: {}\n\n: beat\n\nid: 3\ndata: {\"position\":3}\n\nid: 4\ndata: {")
	f.Fuzz(func(t *testing.T, body, rest string) {
		first := Event{Position: 1, Data: []byte("{}"), Body: strings.ToValidUTF8(body, "?")}
		frame, err := json.Marshal(first)
		require.NoError(t, err)
		var events []Event
		var end error
		for event, err := range clientOf(func(*http.Request) (string, string) { return "", "id: 1\ndata: " + string(frame) + "\n\n" + rest }).Events(t.Context(), 0, "") {
			require.NoError(t, end, "nothing follows an error")
			events, end = append(events, event), err
		}
		require.Error(t, end)
		require.Equal(t, first, events[0])
	})
}
