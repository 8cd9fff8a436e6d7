package postgres_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/promisetest"
	"github.com/turnlog/turnlog/migrations"
)

// A database that has run a migration never runs it again, so an edit would reach new databases only.
func TestTheMigrationsKeepTheirPromise(t *testing.T) {
	names, err := fs.Glob(migrations.Files, "*.sql")
	require.NoError(t, err)
	surface := promisetest.Surface{}
	for _, name := range names {
		content, err := fs.ReadFile(migrations.Files, name)
		require.NoError(t, err)
		surface.Add(name, fmt.Sprintf("SHA-256 %x", sha256.Sum256(content)))
	}
	promisetest.Hold(t, "migrations", surface)
}
