package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
)

// need skips a test whose program is missing, except in CI.
func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		skipOutsideCI(t, program+" is not installed")
	}
}

// skipOutsideCI ends a test that this machine cannot run. In CI that is a failure.
func skipOutsideCI(t *testing.T, reason string) {
	require.Empty(t, os.Getenv("CI"), reason)
	t.Skip(reason)
}

func (u *user) commitAll(files map[string]string) {
	for name, content := range files {
		u.write(name, content)
	}
	u.git("add", ".")
	u.git("commit", "--message", "Start the project")
}

// npmProject has one dependency, in a folder of its own, and one more that is not installed yet.
func (u *user) npmProject() {
	need(u.T, "npm")
	u.env = append(u.env, "npm_config_offline=true", "npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false")
	u.write("package.json", `{"name":"app","version":"1.0.0","scripts":{"test":"node --test"}}`)
	u.write("vendor/shout/package.json", `{"name":"shout","version":"1.0.0"}`)
	u.write("vendor/shout/index.js", "module.exports = (s) => s.toUpperCase()\n")
	require.Zero(u, u.exec("npm", "install").code)
	u.commitAll(map[string]string{".gitignore": "node_modules\n.env\n", ".env": "GREETING=hello\n"})
}

func TestRealAgentsInstallADependencyAndCommitInAnNpmProject(t *testing.T) {
	t.Parallel()
	const test = "require('node:assert').equal(require('shout')(require('fs').readFileSync('.env', 'utf8')), 'GREETING=HELLO\\n')\n"
	script := agenttest.Steps(
		agenttest.Shell("npm install ./vendor/shout"), agenttest.Write("shout.test.js", test),
		agenttest.Shell("git checkout -q -b agents-own && git add -A && git commit -qm 'my own' && git rev-parse HEAD > committed"),
	)
	for _, program := range agenttest.Programs {
		t.Run(program, func(t *testing.T) {
			u := newUser(t)
			u.npmProject()
			u.turnlog(0, "init")
			npm, err := exec.LookPath("npm")
			require.NoError(t, err)
			name := u.install(program, script)
			u.env = append(u.env, "PATH="+u.variable("PATH")+":"+filepath.Dir(npm))

			run := u.run(0, "run", u.plan("1"), "--agent", name, "--retries", "0")

			assert.Equal(t, []string{"npm test"}, run.Tasks[0].Gates)
			assert.Equal(t, "committed\npackage-lock.json\npackage.json\nshout.test.js", u.git("diff", "--name-only", "trunk", run.Branch))
			assert.Equal(t, "my own", u.git("log", "-1", "--format=%s", u.git("show", run.Branch+":committed")))
			assert.Equal(t, "Make 1", u.git("log", "--format=%s", "trunk.."+run.Branch))
			assert.Empty(t, u.events("decision.requested"))
		})
	}
}

// variable returns the value that the user's commands get.
func (u *user) variable(name string) (value string) {
	for _, pair := range u.env {
		if rest, ok := strings.CutPrefix(pair, name+"="); ok {
			value = rest
		}
	}
	return value
}

func TestWorktreesShareWhatNpmInstalledFromTheSameLockfile(t *testing.T) {
	u := newUser(t)
	u.npmProject()
	require.Zero(t, u.exec("npm", "pack", "./vendor/shout", "--pack-destination", u.notes).code)
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(u.notes, "shout-1.0.0.tgz"))
	}))
	defer registry.Close()
	u.env = append(u.env, "npm_config_offline=false")
	require.Zero(t, u.exec("npm", "install", registry.URL+"/shout.tgz").code)
	u.commitAll(nil)
	u.turnlog(0, "init")
	u.agent("a", "text", `node -p "require('shout')('$TURNLOG_TASK-a')" >$TURNLOG_TASK.txt; echo "throw 'spoilt'" >node_modules/shout/index.js`)

	run := u.run(0, "run", u.plan("1", "2 1"), "--retries", "0")

	assert.Equal(t, "2-A", u.git("show", run.Branch+":2.txt"))
	require.Len(t, u.events("setup.done"), 2)
	for _, event := range u.events("setup.done") {
		assert.Contains(t, string(event.Data), `"reused":true`)
	}
	left, _ := filepath.Glob(filepath.Join(u.home, "worktrees", "*", ".installs", "*"))
	assert.Empty(t, left)
}

func TestInitAndAPlanInAGoModule(t *testing.T) {
	u := newUser(t)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	// With this build's flags, the standard library is not compiled again.
	u.env = append(u.env, "GOFLAGS=-mod=mod "+os.Getenv("GOFLAGS"), "CGO_ENABLED="+os.Getenv("CGO_ENABLED"))
	u.env = append(u.env, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off", "GOTOOLCHAIN=local", "GOTELEMETRY=off")
	u.commitAll(map[string]string{"go.mod": "module example.com/sum\n\ngo 1.22\n", "sum.go": "package sum\n", ".gitignore": ".env*\n", "api/.env.local": "A=b\n"})
	u.agent("a", "text", `case $turn in
1.1) printf 'package sum\nfunc Add(a, b int) int { return a - b }\n' >sum.go
printf 'package sum\nimport "testing"\nfunc TestAdd(t *testing.T) { if Add(1, 2) != 3 { t.Fatal("one and two") } }\n' >sum_test.go;;
1.2) sed -i.old 's/a - b/a + b/' sum.go; rm sum.go.old;; esac`)

	assert.Regexp(t, `setup = 'go mod download'\n.*\ngates = \['go vet ./...', 'go test ./...'\]\n.*\ncopy = \['api/.env.local'\]`, u.turnlog(0, "init"))
	assert.Contains(t, u.turnlog(1, "init"), "--force")
	assert.Len(t, u.events("project.configured"), 1)

	assert.Equal(t, []string{"1 COMMITTED 2"}, states(u.run(0, "run", u.plan("1"), "--merge")))
	assert.Contains(t, u.note("1.2"), "one and two")
	assert.Zero(t, u.exec("go", "test", "./...").code)
}
