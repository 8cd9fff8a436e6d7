package artifacts_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/artifacts"
	stages "github.com/turnlog/turnlog/commands/pipeline"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/pipeline"
)

var checkouts artifacts.Checkouts

func folderOf(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	return root
}

func listed(root string, location pipeline.Location) (lines []string) {
	files, _ := checkouts.List(root, location)
	for _, file := range files {
		lines = append(lines, strings.TrimSpace(file.Path+" "+file.Problem))
	}
	return lines
}

func TestWhatCannotBeReadIsListedLastWithItsCause(t *testing.T) {
	outside := folderOf(t, map[string]string{"private.md": "private"})
	root := folderOf(t, map[string]string{
		"docs/a-old.md": "", "docs/deep/New.MD": "", "docs/picture.png": "", "docs/.hidden/x.md": "", ".env": "KEY=1",
		"docs/huge.md": strings.Repeat("x", pipeline.MaxArtifact+1), "Strategy.md": "", "README.md": "",
	})
	require.NoError(t, os.Chtimes(root+"/docs/a-old.md", time.Time{}, time.Now().Add(-time.Hour)))
	require.NoError(t, syscall.Mkfifo(root+"/docs/pipe.md", 0o600))
	for link, target := range map[string]string{"docs/env.md": "../.env", "docs/out.md": outside + "/private.md", "away": outside} {
		require.NoError(t, os.Symlink(target, filepath.Join(root, link)))
	}
	assert.Equal(t, []string{
		"docs/deep/New.MD", "docs/a-old.md",
		"docs/env.md it is a link to a file that is not Markdown", "docs/huge.md it is larger than 2 MB",
		"docs/out.md a link leads out of the project", "docs/pipe.md it is not a plain file",
	}, listed(root, "docs/"))
	assert.Equal(t, []string{"away a link leads out of the project"}, listed(root, "away/"))
	assert.Equal(t, []string{"Strategy.md"}, listed(root, "STRATEGY.md"))
	_, present := checkouts.List(root, "missing/")
	assert.False(t, present)

	for _, name := range []string{"docs/env.md", "docs/out.md", "away/private.md", "docs/pipe.md"} {
		_, _, err := checkouts.Read(root, name)
		assert.ErrorContains(t, err, "cannot be read", name)
	}
	assert.ErrorContains(t, checkouts.Swap(root, "away/new.md", "", "text"), "leads out of the project")
	assert.NoFileExists(t, outside+"/new.md")
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	root := folderOf(t, map[string]string{"bom.md": "\ufeff# é\r\n", "wide.md": "\xff\xfe#\x00 \x00\xe9\x00\n\x00", "bare.md": "#\x00"})
	for _, name := range []string{"bom.md", "wide.md"} {
		_, text, err := checkouts.Read(root, name)
		require.NoError(t, err)
		assert.Equal(t, "# é\n", text)
	}
	_, _, err := checkouts.Read(root, "bare.md")
	assert.ErrorContains(t, err, "save the file as UTF-8")
}

func TestASwapNeedsTheFileAsItWasSeen(t *testing.T) {
	root := folderOf(t, map[string]string{"docs/.a.md.turnlog": "left by a crash"})
	require.NoError(t, checkouts.Swap(root, "docs/a.md", "", "one"))
	assert.ErrorIs(t, checkouts.Swap(root, "docs/a.md", "", "two"), stages.ErrChanged)
	one, err := checkouts.Hash(root, "docs/a.md")
	require.NoError(t, err)
	require.NoError(t, checkouts.Swap(root, "docs/a.md", one, "two"))
	assert.ErrorIs(t, checkouts.Swap(root, "docs/a.md", one, ""), stages.ErrChanged)

	require.NoError(t, os.Symlink("nowhere.md", root+"/docs/link.md"))
	assert.ErrorIs(t, checkouts.Swap(root, "docs/link.md", "", "one"), stages.ErrChanged)
	left, err := os.ReadDir(root + "/docs")
	require.NoError(t, err)
	assert.Len(t, left, 2)

	_, err = checkouts.Hash(root+"/moved", "docs/a.md")
	assert.ErrorIs(t, err, domain.Unusable("artifact-unwritable", ""), "a project that has gone is no failure of the server")
}

func TestAPreviewKeepsMarkupAsText(t *testing.T) {
	const text = "---\ntitle: <b>\n---\n# Title\n\n<script>alert(1)</script>\n\n[link](javascript:alert(1))\n\n"
	for _, padding := range []string{"", strings.Repeat("[", 20_000)} {
		page, err := artifacts.Preview("</title>", text+padding)
		require.NoError(t, err)
		assert.Contains(t, string(page), "&lt;script&gt;alert(1)")
		assert.NotRegexp(t, `<script|<b>|<title></title>|href="javascript`, string(page))
		assert.Equal(t, padding == "", strings.Contains(string(page), "<h1>Title</h1>"))
	}
}
