package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The real programs. The first three speak ACP, and the others print JSON lines.
const (
	Claude     = "claude"
	Codex      = "codex"
	Opencode   = "opencode"
	ClaudeJSON = "claude-json"
	CodexJSON  = "codex-json"
	Pi         = "pi"
)

// Programs lists the real programs.
var Programs = []string{Claude, Codex, Opencode, ClaudeJSON, CodexJSON, Pi}

var setups = map[string]struct {
	executable string
	configure  func(url string) (env []string, files map[string]string)
}{
	Claude:     {"claude-agent-acp", configureClaude},
	ClaudeJSON: {"claude", configureClaude},
	Codex:      {"codex-acp", configureCodex},
	CodexJSON:  {"codex", configureCodex},
	Opencode:   {"opencode", configureOpencode},
	Pi:         {"pi", configurePi},
}

// AgentName returns the built-in agent that resolves to a program in that program's Env.
func AgentName(program string) string { return strings.TrimSuffix(program, "-json") }

// Env returns a whole environment with a fresh HOME, in which one of Programs is installed and
// talks only to server. It holds none of this process's variables. If the programs are not
// installed the test is skipped, or in CI fails.
func Env(t testing.TB, program string, server *Server) []string {
	t.Helper()
	setup, ok := setups[program]
	require.True(t, ok, "%q is not one of %v", program, Programs)
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(t, err)
	executable := filepath.Join(filepath.Dir(string(goMod)), "adapters/agent/agenttest/programs/node_modules/.bin", setup.executable)
	if _, err := os.Stat(executable); err != nil {
		unavailable(t, "%s is not installed; run: npm ci --prefix adapters/agent/agenttest/programs", setup.executable)
	}

	root := t.TempDir()
	home, bin, temp := filepath.Join(root, "home"), filepath.Join(root, "bin"), filepath.Join(root, "tmp")
	for _, folder := range []string{home, bin, temp} {
		require.NoError(t, os.Mkdir(folder, 0o700))
	}
	for _, tool := range []string{executable, "node", "git"} {
		path, err := exec.LookPath(tool)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(bin, filepath.Base(tool))))
	}
	env, files := setup.configure(server.URL)
	files[".gitconfig"] = "[user]\nname = Test\nemail = test@example.com\n"
	for name, content := range files {
		path := filepath.Join(home, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	// What the programs would still fetch, such as plugins, meets this server as a proxy that refuses.
	return append(env, "HOME="+home, "TMPDIR="+temp, "PATH="+bin+":/usr/bin:/bin", "DO_NOT_TRACK=1",
		"HTTPS_PROXY="+server.URL, "NO_PROXY=127.0.0.1,localhost", "npm_config_offline=true")
}

// RecordedLog returns the path of a log in $TURNLOG_TESTDATA/agent-logs. Without that variable
// the test is skipped, or in CI fails unless it is set to nothing.
func RecordedLog(t testing.TB, name string) string {
	t.Helper()
	folder, set := os.LookupEnv("TURNLOG_TESTDATA")
	if !set {
		unavailable(t, "TURNLOG_TESTDATA is not set, so there is no recorded log %s", name)
	} else if folder == "" {
		t.Skipf("TURNLOG_TESTDATA is empty, so there is no recorded log %s", name)
	}
	return filepath.Join(folder, "agent-logs", name)
}

func unavailable(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

func configureClaude(url string) ([]string, map[string]string) {
	return []string{
		"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		"ENABLE_TOOL_SEARCH=false", "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false",
	}, map[string]string{}
}

func configureCodex(url string) ([]string, map[string]string) {
	const config = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.default_mode_request_user_input = true
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
stream_max_retries = 1
`
	return []string{"OPENAI_API_KEY=dummy", "NO_BROWSER=1"}, map[string]string{".codex/config.toml": fmt.Sprintf(config, url)}
}

func configureOpencode(url string) ([]string, map[string]string) {
	model := object{"limit": object{"context": 200000, "output": 8000}, "cost": object{"input": 3, "output": 15}}
	config := object{
		"model": "scripted/first", "autoupdate": false, "share": "disabled", "enabled_providers": []string{"scripted"},
		"provider": object{"scripted": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": url + "/v1", "apiKey": "dummy"},
			"models":  object{"first": model, "second": model},
		}},
	}
	return []string{
		"OPENCODE_CONFIG_CONTENT=" + encode(config), "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
	}, map[string]string{}
}

func configurePi(url string) ([]string, map[string]string) {
	cost := object{"input": 3, "output": 15, "cacheRead": 0, "cacheWrite": 0}
	provider := object{
		"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "dummy",
		"models": []object{{"id": "first", "cost": cost}, {"id": "second", "cost": cost}},
	}
	return []string{"PI_OFFLINE=1", "PI_TELEMETRY=0", "PI_SKIP_VERSION_CHECK=1"}, map[string]string{
		".pi/agent/models.json":   encode(object{"providers": object{"scripted": provider}}),
		".pi/agent/settings.json": encode(object{"defaultProvider": "scripted", "defaultModel": "first", "retry": object{"maxRetries": 1, "baseDelayMs": 10}}),
	}
}
