package promisetest

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	code        = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob(Path(t, "docs/*.md"))
	require.NoError(t, err)
	texts, anchors, linked := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, page := range append(pages, Path(t, "README.md"), Path(t, "CONTRIBUTING.md")) {
		page, err = filepath.Rel(Path(t, ""), page)
		require.NoError(t, err)
		texts[page] = code.ReplaceAllString(Read(t, page), "")
		for _, found := range heading.FindAllStringSubmatch(texts[page], -1) {
			anchors[page+"#"+strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-")] = true
		}
	}
	for page, text := range texts {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target, err := url.Parse(found[1])
			require.NoError(t, err, page)
			if target.IsAbs() {
				continue
			}
			file := page
			if target.Path != "" {
				file = filepath.Join(filepath.Dir(page), target.Path)
			}
			linked[file] = linked[file] || page == "README.md"
			assert.FileExists(t, Path(t, file), "%s links to %s", page, found[1])
			assert.True(t, target.Fragment == "" || anchors[file+"#"+target.Fragment], "%s links to %s, which is no heading", page, found[1])
		}
	}
	for page := range texts {
		assert.True(t, linked[page] || page == "README.md", "the README does not list %s", page)
	}
}
