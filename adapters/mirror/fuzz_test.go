package mirror_test

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/mirror"
)

// FuzzApply unpacks what another machine sent: a file for each NAME, and a link for each NAME>TARGET.
func FuzzApply(f *testing.F) {
	f.Add("a/b|l>..|l/out|a>../outside|a/c", "../outside/kept")
	f.Add("d>.git|d/config|.GIT/hooks/x", "d/HEAD")
	f.Fuzz(func(t *testing.T, entries, removed string) {
		var packed bytes.Buffer
		archive := tar.NewWriter(&packed)
		for entry := range strings.SplitSeq(entries, "|") {
			header := &tar.Header{Typeflag: tar.TypeReg}
			if header.Name, header.Linkname, _ = strings.Cut(entry, ">"); header.Linkname != "" {
				header.Typeflag, header.Linkname = tar.TypeSymlink, "./"+header.Linkname
			}
			if strings.Count(entries+removed, "..") > 3 || archive.WriteHeader(header) != nil { // All stays within the test's folder, even past a broken guard.
				return
			}
		}
		top := filepath.Join(t.TempDir(), "1", "2", "3")
		guarded := []string{filepath.Join(top, "outside"), filepath.Join(top, "folder", ".git")}
		for _, dir := range guarded {
			require.NoError(t, os.MkdirAll(filepath.Join(dir, "kept"), 0o700))
		}
		_ = mirror.Folder{Dir: filepath.Join(top, "folder"), Disposable: true}.Apply(mirror.Manifest{}, []string{removed}, &packed)
		for _, dir := range guarded {
			left, _ := filepath.Glob(filepath.Join(dir, "*"))
			require.Equal(t, []string{filepath.Join(dir, "kept")}, left)
		}
		beside, _ := os.ReadDir(top)
		require.Len(t, beside, 2)
	})
}
