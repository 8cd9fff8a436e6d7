package planfile_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/planfile"
)

// sample returns a file of other people's, which is kept outside the repository.
func sample(t *testing.T, path string) []byte {
	t.Helper()
	root, set := os.LookupEnv("TURNLOG_TESTDATA")
	if root == "" {
		require.True(t, set || os.Getenv("CI") != "true", "CI must set TURNLOG_TESTDATA, if only to nothing")
		t.Skip("TURNLOG_TESTDATA names no folder")
	}
	content, err := os.ReadFile(filepath.Join(root, path))
	require.NoError(t, err)
	return content
}

func TestPublishedPlans(t *testing.T) {
	var expected map[string]struct {
		Dialect string
		IDs     []string
		Deps    map[string][]string // Only the stated ones.
	}
	require.NoError(t, json.Unmarshal(sample(t, "plans/expected.json"), &expected))
	require.NotEmpty(t, expected)

	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			p, err := planfile.Parse(name, sample(t, "plans/"+name))
			require.NoError(t, err)
			assert.Equal(t, want.Dialect, p.Dialect)
			assert.Empty(t, p.Warnings)
			var ids []string
			for _, task := range p.Tasks {
				ids = append(ids, task.ID)
				if deps, stated := want.Deps[task.ID]; stated || p.Dialect == "waves" || p.Dialect == "units" {
					assert.ElementsMatch(t, deps, task.Deps, task.ID)
				}
				assert.Empty(t, task.Gates, task.ID)
				assert.NotContains(t, p.Shared, task.Text)
			}
			assert.Equal(t, want.IDs, ids)
		})
	}
}
