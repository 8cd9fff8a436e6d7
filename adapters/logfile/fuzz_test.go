package logfile_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/logfile"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit"
	"github.com/turnlog/turnlog/domain/audit/audittest"
	"github.com/turnlog/turnlog/domain/domaintest"
)

func sample() []domain.Entry {
	at := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	return audittest.Chain(
		domain.Entry{Stream: "s", Type: "said", Time: at, Actor: domain.Actor{Kind: "person", ID: "é"}, Cause: 1, Data: []byte(`{ "a":1.0 }`), Body: []byte("yes\n")},
		domain.Entry{Stream: "s", Type: "kept", Time: at, Key: "k", Data: []byte(`{}`), Body: []byte{0xff}},
	)
}

func FuzzExport(f *testing.F) {
	log := sample()
	f.Add(export(f, log))
	f.Fuzz(func(t *testing.T, file string) {
		verdict, err := audit.Verify(logfile.Read(strings.NewReader(file)), nil)
		require.NoError(t, err)
		for form, saved := range domaintest.SavedForms(file) {
			same, _ := audit.Verify(logfile.Read(strings.NewReader(saved)), nil)
			require.Equal(t, verdict, same, form)
		}
		if verdict.Fault != nil {
			require.NotContains(t, verdict.Fault.Problem, "Go struct")
			return
		}
		entries, err := read(file)
		require.NoError(t, err)
		require.Equal(t, log[:len(entries)], entries, "only what was written verifies")
	})
}

func FuzzExportedEvent(f *testing.F) {
	f.Add(`,"data":null`, `{"a":"\ud800"}`, []byte("\ufeff<\u2028\r"))
	f.Fuzz(func(t *testing.T, name, data string, body []byte) {
		// The log takes no other names or data.
		if !utf8.ValidString(name+" "+data) || !json.Valid([]byte(data)) || strings.ContainsAny(data, "\r\n") || strings.TrimSpace(data) != data {
			return
		}
		log := audittest.Chain(domain.Entry{Stream: name, Type: name, Key: name, Time: time.Unix(0, 0).UTC(), Data: []byte(data), Body: append([]byte{}, body...)})
		again, err := read(export(t, log))
		require.NoError(t, err)
		require.Equal(t, log, again)
	})
}
