package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
)

// FuzzEscapes renders what an agent wrote as a pull request would: it is one paragraph of text and code.
func FuzzEscapes(f *testing.F) {
	f.Add("a [link](b) <img src=x> `co<de>` ``two`` \\`<b>`\n# @ada")
	f.Add("`<a>``<b>` ![c][d]")
	markup := regexp.MustCompile(`<(?:a |img|!--)`)
	f.Fuzz(func(t *testing.T, raw string) {
		for _, escaped := range []string{text(raw), code(raw)} {
			var page strings.Builder
			require.NoError(t, goldmark.Convert([]byte("Note: "+escaped), &page))
			require.False(t, markup.MatchString(page.String()), "%s\n%s", escaped, &page)
			require.Equal(t, 1, strings.Count(page.String(), "\n"))
		}
	})
}
