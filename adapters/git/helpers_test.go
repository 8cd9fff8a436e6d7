package git

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/executor"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "20") // Each runs git a hundred times.
	m.Run()
}

// fixture is a repository with one commit and a run's branch, under an awkward path.
type fixture struct {
	*testing.T
	dir, repo string
	env       []string
}

func newFixture(t *testing.T) *fixture { return newFixtureWith(t, "", "GIT_DEFAULT_REF_FORMAT=files") }

// newFixtureWith makes the repository under a user's global configuration, and with more variables.
func newFixtureWith(t *testing.T, config string, env ...string) *fixture {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	f := &fixture{T: t, dir: dir, repo: filepath.Join(dir, `l'été "1"`), env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}}
	f.env = append(f.env, env...)
	require.NoError(t, os.Mkdir(f.repo, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte(config), 0o600))
	f.sh(f.repo, `git config --global user.name Test; git config --global user.email test@example.com
git init -qb trunk; echo one >a; mkdir d; echo two >d/b; echo '*.log' >.gitignore; git add .; git commit -qm First; git branch run`)
	return f
}

func (f *fixture) sh(dir, script string) string {
	f.Helper()
	command := exec.Command("bash", "-ec", script)
	command.Dir, command.Env = dir, f.env
	output, err := command.CombinedOutput()
	require.NoError(f, err, "%s\n%s", script, output)
	return strings.TrimSpace(string(output))
}

// open returns a workspace whose environment tries to send git elsewhere.
func (f *fixture) open(id string, toCopy ...string) workspace.Workspace {
	spec := space.Spec{ID: id, Repositories: []space.Repository{{ID: "p", Path: f.repo, Branch: "run", Copy: toCopy}}}
	return NewWorkspaces(filepath.Join(f.dir, "wörk trees"), "log", f.runner).Open(spec, append(f.env, "GIT_DIR=/nowhere", "GIT_INDEX_FILE=/nowhere"))
}

// task is a workspace that was made on the run's branch.
type task struct {
	*fixture
	workspace.Workspace
	base     space.Commits
	warnings []string
}

func (f *fixture) create(id string, toCopy ...string) task {
	f.Helper()
	w := f.open(id, toCopy...)
	base, err := w.Heads(f.Context())
	require.NoError(f, err)
	warnings, err := w.Create(f.Context(), base)
	require.NoError(f, err)
	return task{f, w, base, warnings}
}

// turn runs a script as an agent would, and takes a snapshot.
func (t task) turn(script string) space.Snapshot {
	t.Helper()
	t.sh(t.Root(), script)
	snapshot, err := t.Snapshot(t.Context(), "turn")
	require.NoError(t, err)
	return snapshot
}

func (t task) commit(script string) (space.Commits, error) {
	t.Helper()
	commits, _, err := t.Commit(t.Context(), workspace.Draft{Base: t.base, Trees: t.turn(script).Trees, Message: "#1 Work\n"})
	return commits, err
}

func (f *fixture) runner(root string) workspace.Runner {
	return executor.Local{Dir: root, Marker: f.dir}
}

func (t task) land(script string) string {
	t.Helper()
	commits, err := t.commit(script)
	require.NoError(t, err)
	require.NoError(t, t.Advance(t.Context(), t.base, commits))
	return commits["p"]
}

func (f *fixture) files(snapshot space.Snapshot) string {
	return strings.ReplaceAll(f.sh(f.repo, "git -c core.quotePath=false ls-tree -r --name-only "+snapshot.Trees["p"]), "\n", " ")
}

func refusal(t *testing.T, err error) *domain.Refusal {
	t.Helper()
	var refused *domain.Refusal
	require.ErrorAs(t, err, &refused)
	return refused
}

func remove(t *testing.T, w workspace.Workspace) error {
	_, err := w.Remove(t.Context())
	return err
}
