package artifacts_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/artifacts"
)

var activeMarkup = regexp.MustCompile(`(?i)<(script|iframe|object|form)|<[^<>"]*("[^"<>]*"[^<>"]*)*\son\w+=|(href|src)="\s*javascript:`)

func FuzzPreview(f *testing.F) {
	f.Add("---\na: <b>\n---\n# T\n<script>x</script> [a](javascript:x \"t\") ![b](c)\n\n|a|\n|-|\n|`<form>`|\n```\"><iframe\n```")
	f.Fuzz(func(t *testing.T, text string) {
		page, err := artifacts.Preview(text, text)
		require.NoError(t, err)
		require.NotRegexp(t, activeMarkup, string(page))
	})
}
