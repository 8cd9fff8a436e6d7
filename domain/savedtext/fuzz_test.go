package savedtext_test

import (
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/savedtext"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"", "é\n\n😀", "a\r\nb\rc", "\xff\xfea\x00\x00\xd8", "\ufeffcaf\xe9", "a\n\x00"} {
		f.Add(seed, uint8(8))
	}
	f.Fuzz(func(t *testing.T, content string, size uint8) {
		limit, whole := int(size), savedtext.Decode(content)
		text, err := savedtext.Read(iotest.OneByteReader(strings.NewReader(content)), limit)
		require.Equal(t, len(whole) <= limit && utf8.ValidString(whole) && !strings.ContainsRune(whole, 0), err == nil, err)
		if err == nil {
			require.Equal(t, whole, text)
		}
		for form, saved := range domaintest.SavedForms(content) {
			require.Equal(t, content, savedtext.Decode(saved), form)
		}
	})
}
