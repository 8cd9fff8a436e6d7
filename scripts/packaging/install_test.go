//go:build dist

package packaging

import (
	"bytes"
	"debug/elf"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/web"
)

const (
	checkout = "../.."
	module   = "github.com/turnlog/turnlog"
)

func TestInstallFromWhatDistBuilds(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	builder := shell{t, checkout, os.Environ()}
	builder.run("scripts/dist", "v0.9.0-rc1", dist, runtime.GOOS+"/"+runtime.GOARCH)
	builder.dir = dist
	checked := builder.run("shasum", "--check", "SHA256SUMS")

	t.Run("the archive", func(t *testing.T) {
		archive := "turnlog_0.9.0-rc1_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
		assert.Contains(t, checked, archive+": OK")
		u := newUser(t)
		u.run("tar", "-xzf", filepath.Join(dist, archive), "--strip-components=1")
		assert.Contains(t, u.run("cat", "share/doc/turnlog/LICENSE"), "Apache License")
		u.tryRelease(".")
	})

	t.Run("the Debian package", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("it is for Linux")
		}
		name := "turnlog_0.9.0~rc1_" + runtime.GOARCH + ".deb"
		assert.Contains(t, checked, name+": OK")
		u, deb := newUser(t), filepath.Join(dist, name)
		assert.Equal(t, "git (>= 1:2.38), postgresql (>= 14)", u.run("dpkg-deb", "--field", deb, "Depends"))
		u.run("dpkg-deb", "--extract", deb, ".")
		assert.FileExists(t, filepath.Join(u.dir, "usr/lib/systemd/user/turnlog.service"))
		program, err := elf.Open(filepath.Join(u.dir, "usr/bin/turnlog"))
		require.NoError(t, err)
		assert.Nil(t, program.Section(".interp"), "it copies itself to hosts with another C library")
		require.NoError(t, program.Close())
		u.tryRelease("usr")
	})
}

func TestInstallWithGoFromAGitURL(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	source, err := filepath.Abs(checkout)
	require.NoError(t, err)
	// The remote gets the files as they are now, committed or not.
	remote := filepath.Join(u.dir, "remote.git")
	u.run("git", "init", "--bare", remote)
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--message=Release"}, {"tag", "v0.9.0"}} {
		u.run("git", append([]string{"-C", source, "--git-dir", remote, "--work-tree", "."}, args...)...)
	}
	u.run("git", "config", "--global", "url.file://"+remote+".insteadOf", "https://"+module)

	// Dependencies come from this machine's module cache, into one that may be thrown away.
	builder := shell{t, checkout, os.Environ()}
	builder.run("go", "mod", "download")
	modules := builder.run("go", "env", "GOMODCACHE")
	installer := shell{t, u.dir, append(os.Environ(),
		"GIT_CONFIG_GLOBAL="+filepath.Join(u.dir, ".gitconfig"), "GIT_ALLOW_PROTOCOL=file",
		"GOPRIVATE="+module, "GONOPROXY="+module, "GOPROXY=file://"+modules+"/cache/download", "GOSUMDB=off",
		"GOMODCACHE="+filepath.Join(u.dir, "modules"), "GOBIN="+filepath.Join(u.dir, "bin"),
	)}
	// No cache has our packages at this version, and they compile sooner without the optimiser.
	installer.run("go", "install", "-modcacherw", "-gcflags="+module+"/...=-N -l -dwarf=false", "-ldflags=-w", module+"/cmd/turnlog@latest")

	turnlog := filepath.Join(u.dir, "bin/turnlog")
	assert.Equal(t, "turnlog version v0.9.0", u.run(turnlog, "--version"))
	assert.Contains(t, u.runDemoAndPlan(turnlog), web.Absent)
}

// shell runs programs in a folder.
type shell struct {
	*testing.T
	dir string
	env []string
}

func (s shell) run(program string, args ...string) string {
	s.Helper()
	var stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Env, command.Stderr = s.dir, s.env, &stderr
	stdout, err := command.Output()
	require.NoError(s, err, "%s %v\n%s%s", program, args, stdout, &stderr)
	return strings.TrimSpace(string(stdout))
}

// newUser is in a fresh HOME, outside the checkout.
func newUser(t *testing.T) shell {
	home := t.TempDir()
	u := shell{t, home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "TURNLOG_HOME=" + filepath.Join(home, "data")}}
	u.run("git", "config", "--global", "user.name", "Test")
	u.run("git", "config", "--global", "user.email", "test@example.com")
	return u
}

// tryRelease tries what was unpacked into a folder.
func (s shell) tryRelease(prefix string) {
	in := func(path string) string { return filepath.Join(s.dir, prefix, path) }
	assert.Equal(s, "turnlog version v0.9.0-rc1", s.run(in("bin/turnlog"), "--version"))
	assert.FileExists(s, in("share/doc/turnlog/docs/install.md"))
	assert.Contains(s, s.run("cat", in("share/bash-completion/completions/turnlog")), "__start_turnlog")
	notices := s.run("cat", in("share/doc/turnlog/THIRD-PARTY-NOTICES.md"))
	for _, heading := range []string{"github.com/lib/pq ", "golang.org/x/sys ", "react-dom ", "@fontsource-variable/inter"} {
		assert.True(s, strings.Contains(notices, "\n## "+heading), "the notices lack %s", heading)
	}
	assert.Contains(s, s.runDemoAndPlan(in("bin/turnlog")), `src="/assets/`)
}

// runDemoAndPlan returns the web app's first page.
func (s shell) runDemoAndPlan(turnlog string) string {
	s.Cleanup(func() { s.run(turnlog, "stop") })
	for name, content := range map[string]string{
		"data/config.toml": "[agents.mine]\nprotocol = 'text'\ncommand = ['sh', '-c', 'echo hello >hello.txt']\n",
		"project/plan.md":  "# Greet\n\n### Task 1: Say hello\n\n**Acceptance:**\n- Run: `grep hello hello.txt`\n",
	} {
		path := filepath.Join(s.dir, name)
		require.NoError(s, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(s, os.WriteFile(path, []byte(content), 0o600))
	}
	var demo client.Run
	require.NoError(s, json.Unmarshal([]byte(s.run(turnlog, "demo", "--json")), &demo))
	assert.Equal(s, 6, demo.Landed, "five tasks and an undo")

	s.dir = filepath.Join(s.dir, "project")
	s.run("git", "init")
	s.run("git", "add", "plan.md")
	s.run("git", "commit", "--message=Plan")
	s.run(turnlog, "run", "plan.md", "--agent", "mine", "--merge")
	assert.Equal(s, "hello", s.run("git", "show", "HEAD:hello.txt"))

	var server struct{ URL string }
	require.NoError(s, json.Unmarshal([]byte(s.run("cat", "../data/server.json")), &server))
	response, err := http.Get(server.URL)
	require.NoError(s, err)
	defer func() { _ = response.Body.Close() }()
	page, err := io.ReadAll(response.Body)
	require.NoError(s, err)
	return string(page)
}
