package folder

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestWalkCountsEntriesButNotTheFolderItself(t *testing.T) {
	files := fstest.MapFS{"docs/a": {}, "docs/b/c": {}, "other": {}}
	walk := func(limit int) (names []string, cut bool) {
		cut = Walk(files, "docs", limit, func(name string, _ fs.DirEntry, err error) error {
			names = append(names, name)
			return err
		})
		return names, cut
	}

	names, cut := walk(3)
	assert.Equal(t, []string{"docs", "docs/a", "docs/b", "docs/b/c"}, names)
	assert.False(t, cut)

	names, cut = walk(2)
	assert.Equal(t, []string{"docs", "docs/a", "docs/b"}, names)
	assert.True(t, cut)
}
