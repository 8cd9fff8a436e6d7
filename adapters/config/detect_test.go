package config

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADraftFollowsTheRepositorysFiles(t *testing.T) {
	const manifest = `{"scripts":{"test":"vitest","lint":"biome ci","dev":"vite"}}`
	for want, files := range map[string]map[string]string{
		"npm ci [npm run lint npm test]":                               {"package.json": "\ufeff" + manifest, "package-lock.json": ""},
		"pnpm install --frozen-lockfile [pnpm run lint pnpm run test]": {"package.json": manifest, "pnpm-lock.yaml": ""},
		"yarn install --immutable []":                                  {"package.json": `{"scripts":{"test":"jest --watch"}}`, "yarn.lock": "", ".yarnrc.yml": ""},
		"npm install --no-package-lock []":                             {"package.json": `{"scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}`},
		"go mod download [make lint make test]":                        {"go.mod": "", "Makefile": "check := yes\r\nlint test: build\r\n"},
		"go mod download [go vet ./... go test ./...]":                 {"go.mod": "", "Makefile": "# caf\xe9\nlint:\n"},
		"uv sync --frozen [uv run pytest]":                             {"uv.lock": "", "pyproject.toml": "dev = ['pytest']"},
		"(cd ./api && cargo fetch) [(cd ./api && cargo test)]":         {"api/Cargo.toml": ""},
		" []": {},
	} {
		dir := t.TempDir()
		for name, content := range files {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		}
		content, warnings := Draft(dir, []string{"app/[id]/.env.local", "debug.log"})
		assert.Empty(t, warnings)
		require.NoError(t, Save(dir, content, false))
		project, err := Project(dir)
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(project.Setup, " ", project.Gates))
		assert.Equal(t, []string{`app/\[id]/.env.local`}, project.Copy)
	}
}

func TestADraftWarnsOfAManifestThatItCannotRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "package.json")
	require.NoError(t, os.WriteFile(path, []byte("{\n\"scripts\": {\"test\": \"jest\",}\n}"), 0o600))
	content, warnings := Draft(dir, nil)
	assert.Contains(t, content, "gates = []")
	assert.Equal(t, []string{"No gates were taken from " + path + ":2: invalid character '}' looking for beginning of object key string"}, warnings)
}
