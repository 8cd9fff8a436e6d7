package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/turnlog/turnlog/commands/run"
)

func saved(t *testing.T, content string) (dir, path string) {
	dir = t.TempDir()
	path = filepath.Join(dir, run.ProjectFile)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return dir, path
}

func TestAProjectsFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "setup = '''\nnpm ci\nmake\n'''\ngates = ['tést']\n\n[limits]\nretries = 0\nmax_cost = 5\ngate_timeout = '90s'\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, content := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), wide, strings.NewReplacer("gates", "Gates", "limits", "LIMITS").Replace(clean)} {
		dir, _ := saved(t, content)
		project, err := Project(dir)
		require.NoError(t, err)
		assert.Equal(t, run.Project{Setup: "npm ci\nmake\n", Gates: []string{"tést"}, Limits: run.Limits{
			Retries: new(0), MaxCost: new(5.0), GateTimeout: new(90 * time.Second),
		}}, project)
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"\ngate = ['make']":            `:2: unknown key "gate"; the keys there are setup, gates, copy, executor, limits`,
		"[limits]\nworkers = 1":        `:2: unknown key "limits.workers"; the keys there are parallel, retries,`,
		"setup.x = 1":                  `:1: unknown key "setup.x", under one that takes a value`,
		"[agents.a]\ncommand = ['sh']": `:1: unknown key "agents"`,
		"gates = 'make'":               ":1: gates must be a list of texts",
		"gates = [['make']]":           ":1: gates must be a list of texts",
		"\n[[limits]]":                 ":2: limits must be a table",
		"limits = {parallel = '4'}":    ":1: limits.parallel must be a whole number",
		"[limits]\ngate_timeout = '5'": `:2: "5" is no length of time`,
		"gates = ['a']\nGates = []":    ":2: Gates is already set, as gates",
		"\ngates\u00a0= []":            ":2: this line has a no-break space (U+00A0)",
		"gates = [\n\u00a0'a']":        ":2: this line has a no-break space (U+00A0)",
		"[limits]\nretries = 1\u00a0":  ":2: this line has a no-break space (U+00A0)",
		"setup = “make”":               ":1: this line has a typographic quote (U+201C)",
		"\nsetup = 'caf\xe9'":          ":2: this line is not UTF-8",
		`gates = ["a\u0000"]`:          `:1: gates holds \u0000`,
		"My project\n":                 ":1: this is not TOML",
		"[limits]\nidle_timeout = 30":  "such as",
		strings.Repeat("#", maxSize+1): "larger than",
	} {
		dir, _ := saved(t, content)
		_, err := Project(dir)
		assert.ErrorContains(t, err, want)
	}
	_, path := saved(t, "[agents.a]\ncommand = ['sh']\nprotocol = 'grpc'")
	_, err := ReadUser(path)
	assert.ErrorContains(t, err, `protocol "grpc"`)
	_, path = saved(t, "[executors.a]\ncapacity = 'two'")
	_, err = ReadUser(path)
	assert.EqualError(t, err, path+":2: executors.a.capacity must be a whole number")
}

func TestALineThatIsNoPairHidesNoSecret(t *testing.T) {
	assert.Subset(t, Pairs([]byte("\ufeffA=1\r\nsome words!\r\nexport B=\"two words\" # why\r\n")), []string{"A=1", "B=two words"})
}

func TestAValueWithADollarIsKnownAsWrittenAndAsFilledIn(t *testing.T) {
	assert.ElementsMatch(t, []string{"A=one", "B=${A}two", "B=onetwo", "PASSWORD=ab$CD12"}, Pairs([]byte("A=one\nB=${A}two\nPASSWORD=ab$CD12")))

	doubling := "V0=xx\n"
	for i := range 60 {
		doubling += fmt.Sprintf("V%d=${V%d}${V%[2]d}\n", i+1, i)
	}
	assert.Less(t, len(strings.Join(Pairs([]byte(doubling)), "")), 2*maxSize)
}
