package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/savedtext"
)

// requireTOMLReadable holds decodeTOML against the library's own strict decoder, and to the same result however a file is saved.
func requireTOMLReadable[T any](t *testing.T, source string, read func(dir, path string) (T, error)) {
	dir, path := saved(t, source)
	value, err := read(dir, path)
	if err != nil {
		require.True(t, strings.HasPrefix(err.Error(), path+":"), err)
		if !goName.MatchString(source) {
			require.NotRegexp(t, goName, strings.TrimPrefix(err.Error(), path))
		}
	} else {
		require.NoError(t, toml.Unmarshal([]byte(savedtext.Decode(source)), new(map[string]any)))
	}
	for form, content := range domaintest.SavedForms(source) {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		same, sameErr := read(dir, path)
		require.Equal(t, err, sameErr, form)
		require.Equal(t, domain.JSON(value), domain.JSON(same), form)
	}
}

var goName = regexp.MustCompile(`struct|config\.\w+Table|config\.duration|\[\]string|interface|strconv|int64|float64|cannot (decode|store)`)

func FuzzProject(f *testing.F) {
	f.Add("setup = \"\"\"\nnpm ci\n\"\"\"\nGates = ['a', \"é\"]\ncopy = []\n[limits]\nretries = 0x1\nmax_cost = 5\ngate_timeout = '90s'\n")
	f.Add("limits = {parallel = 2, task_max_cost = 1e3}\nlimits.x = 1979-05-27\n[[gates]]")
	f.Fuzz(func(t *testing.T, source string) {
		requireTOMLReadable(t, source, func(dir, _ string) (any, error) { return Project(dir) })
	})
}

func FuzzUser(f *testing.F) {
	f.Add("default_agent = 'a'\n[agents.a]\ncommand = ['sh']\nenv = {A = 'b'}\n[notify]\ncommand = ['x']\n[relay]\nurl = 'nats://h:1'\nbodies = true\n")
	f.Add("[executors.h]\nkind = 'ssh'\nhost = 'h'\ncapacity = 2\nreconnect = '1m'\n[executors.p]\nkind = 'pool'\nhosts = ['h']\n")
	f.Add("[compound]\nturn_interval_ms = 1e3\nenabled_stages = ['plan']\n[compound.stages.own]\nskill_id = 's'\norder = 3\nartifact_location = 'docs/'\n")
	f.Fuzz(func(t *testing.T, source string) {
		requireTOMLReadable(t, source, func(_, path string) (any, error) {
			user, _ := ReadUser(path)
			settings, err := ReadCompound(path)
			return []any{user, settings}, err
		})
	})
}

func FuzzEnvFile(f *testing.F) {
	f.Add("A=1\nexport B=\"two\nlines\" # why\nC='$A'\nD=${A}x\nsome words!\nE: \"open")
	f.Fuzz(func(t *testing.T, source string) {
		pairs := Pairs([]byte(source))
		for form, content := range domaintest.SavedForms(source) {
			require.ElementsMatch(t, pairs, Pairs([]byte(content)), form)
		}
		require.Contains(t, Pairs([]byte("API_TOKEN=k3y-0f-the-test\n"+source)), "API_TOKEN=k3y-0f-the-test", "nothing below hides it")
	})
}

func FuzzDraft(f *testing.F) {
	f.Add(`{"scripts":{"test":"jest","lint":1}}`, "lint test: a\ncheck := b\n", "app/[id]/")
	f.Fuzz(func(t *testing.T, manifest, makefile, folder string) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte(manifest), 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "Makefile"), []byte(makefile), 0o600))
		content, warnings := Draft(dir, []string{strings.ReplaceAll(folder, "\x00", "") + ".env"}) // No path holds NUL.
		require.Equal(t, json.Valid([]byte(savedtext.Decode(manifest))) && savedtext.Check(savedtext.Decode(manifest)) == nil, warnings == nil)
		require.NoError(t, Save(dir, content, false))
		project, err := Project(dir)
		require.NoError(t, err, content)
		require.ElementsMatch(t, project.Detected, project.Gates)
	})
}
