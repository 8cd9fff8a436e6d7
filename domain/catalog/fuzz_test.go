package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
)

func FuzzDecode(f *testing.F) {
	for i, event := range catalog.Events {
		f.Add(uint8(i), []byte(domain.JSON(event)))
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		entry := domain.Entry{Position: 7, Data: data}
		entry.Type, entry.Schema = catalog.Events[int(which)%len(catalog.Events)].Type()
		recorded, err := catalog.Decode(entry)
		if err != nil {
			require.ErrorContains(t, err, "event 7")
			return
		}
		entry.Data = []byte(domain.JSON(recorded.Event))
		again, err := catalog.Decode(entry)
		require.NoError(t, err)
		require.Equal(t, string(entry.Data), domain.JSON(again.Event))
	})
}
