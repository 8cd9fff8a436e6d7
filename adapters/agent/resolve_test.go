package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

func installed(t *testing.T, names ...string) []string {
	bin := t.TempDir()
	for _, name := range names {
		require.NoError(t, os.WriteFile(filepath.Join(bin, name), nil, 0o700))
	}
	return []string{"PATH=/usr/bin:/bin", "PATH=" + bin}
}

func TestResolve(t *testing.T) {
	own := agent.Program{Name: "claude", Command: []string{"./agent.sh"}, Protocol: agent.Text}
	for name, c := range map[string]struct {
		name     string
		defined  []agent.Program
		programs []string
		command  string
	}{
		"the ACP adapter comes first":    {"claude", nil, []string{"claude", "claude-agent-acp"}, "claude-agent-acp"},
		"JSON lines without the adapter": {"codex", nil, []string{"codex"}, "codex"},
		"no name takes the first":        {"", nil, []string{"pi", "opencode"}, "opencode acp"},
		"a definition wins":              {"claude", []agent.Program{own}, []string{"claude"}, "./agent.sh"},
	} {
		t.Run(name, func(t *testing.T) {
			program, err := Resolve(c.name, c.defined, installed(t, c.programs...))
			require.NoError(t, err)
			assert.Equal(t, c.command, strings.Join(program.Command, " "))
			assert.Equal(t, c.defined == nil, program.BuiltIn)
		})
	}
}

func TestResolveRefuses(t *testing.T) {
	defined := []agent.Program{{Name: "mine", Command: []string{"sh"}}, {Name: agent.Demo, Command: []string{"sh"}}} // Only on another PATH.
	for name, want := range map[string]struct{ code, message string }{
		"":      {"agent-missing", "npm install -g @agentclientprotocol/claude-agent-acp@"},
		"pi":    {"agent-missing", "npm install -g @mariozechner/pi-coding-agent@"},
		"mine":  {"agent-missing", "correct the command"},
		"clyde": {"unknown-agent", "one of: mine, claude, codex, opencode, cursor, pi, or define it"},
	} {
		_, err := Resolve(name, defined, installed(t))
		assert.ErrorIs(t, err, &domain.Refusal{Code: want.code})
		assert.ErrorContains(t, err, want.message)
	}
}

func TestSurveyAdvisesTheAdapter(t *testing.T) {
	claude := Survey(nil, installed(t, "claude"))[0]
	assert.True(t, claude.Installed)
	assert.Equal(t, "claude", filepath.Base(claude.Path))
	assert.Contains(t, claude.Advice, "npm install -g @agentclientprotocol/claude-agent-acp@")
}

func TestAdvisedVersionsAreTheTestedOnes(t *testing.T) {
	var advised, tested []string
	docs := readFile(t, "../../docs/agents.md")
	for _, b := range builtIns {
		for _, w := range b.ways {
			if pin, ok := strings.CutPrefix(w.install, "npm install -g "); ok {
				advised = append(advised, pin)
				assert.True(t, strings.Contains(docs, pin), "docs/agents.md lacks %s", pin)
			}
		}
	}
	for name, version := range gjson.Get(readFile(t, "agenttest/programs/package.json"), "dependencies").Map() {
		tested = append(tested, name+"@"+version.Str)
	}
	assert.ElementsMatch(t, tested, advised)
	assert.False(t, strings.Contains(readFile(t, "agenttest/programs/package-lock.json"), `"resolved"`), "the lock file names a registry")
}
