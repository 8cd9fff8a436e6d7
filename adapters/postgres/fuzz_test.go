package postgres_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit"
)

// FuzzAppend sends any entry through the binary format of both kinds of append, and reads it back.
func FuzzAppend(f *testing.F) {
	logs := []*postgres.Log{newLog(f), open(f, pgtest.URL(f), postgres.Alone())}
	f.Add(`é"\N{,}`, `{"a":"\u0000"}`, []byte("\x00\xff"), 1)
	f.Add("s", `null`, []byte{}, -1)
	f.Fuzz(func(t *testing.T, name, data string, body []byte, schema int) {
		sent := domain.Entry{Stream: name, Type: name, Schema: schema, Actor: domain.Actor{Kind: name, ID: name}, Scope: name, Turn: name, Data: []byte(data), Body: body}
		for _, log := range logs {
			stored, err := log.Append(t.Context(), nil, []domain.Entry{sent})
			if err != nil {
				require.ErrorContains(t, err, "append: event 1 ", "only the check before the database refuses")
				continue
			}
			both, err := log.Read(t.Context(), postgres.Query{After: stored[0].Position - 2, Bodies: true})
			require.NoError(t, err)
			require.Equal(t, stored[0], both[1])
			sent.Position, sent.Version, sent.Time, sent.BodyHash = both[1].Position, both[1].Version, both[1].Time, audit.BodyHash(body)
			require.Equal(t, audit.Hash(both[0].Hash, sent), both[1].Hash)
		}
	})
}
