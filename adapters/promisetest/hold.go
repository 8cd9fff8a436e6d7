package promisetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Updating reports whether `make generate` is running the test.
func Updating() bool { return os.Getenv("TURNLOG_GENERATE") != "" }

// Hold fails if the surface breaks its baseline in .ci/baseline, or has outgrown it. An update takes in
// additions, and never a break.
func Hold(t *testing.T, name string, surface Surface) {
	t.Helper()
	file := filepath.Join(".ci", "baseline", name+".txt")
	if breaks := surface.Breaks(parse(Read(t, file))); len(breaks) > 0 {
		t.Fatalf("this breaks what %s promises:\n  %s", file, strings.Join(breaks, "\n  "))
	}
	Generate(t, file, surface.String())
}

// Generate fails unless a file of the repository has this content. An update writes it.
func Generate(t *testing.T, file, content string) {
	t.Helper()
	if Updating() {
		require.NoError(t, os.WriteFile(Path(t, file), []byte(content), 0o644))
	}
	require.Equal(t, Read(t, file), content, "%s is out of date: run `make generate`", file)
}

// Read returns a file of the repository.
func Read(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(Path(t, file))
	require.NoError(t, err)
	return string(content)
}

// Path finds a file of the repository from any of its packages.
func Path(t *testing.T, file string) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, file)
		}
	}
	t.Fatal("the test does not run inside the repository")
	return ""
}
