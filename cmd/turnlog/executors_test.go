package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/client"
)

const farProject = `
setup = 'mkdir -p deps && echo installed >deps/lib && echo "$TURNLOG_TASK" >>"$NOTES/set-up"'
copy = ['.env']
`

func TestARunOverSSH(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "ONLY_HERE=private", "SSH_AUTH_SOCK="+u.keyAgent())
	u.agent("smith", "text", `
case $turn in
A.1) echo torn >torn.txt; setsid sleep 600 & echo $! >"$NOTES/child"; await never ;;
A.2) sleep 600 & echo $! >"$NOTES/orphan"; await never ;;
esac
echo "$(pwd)|$(cat deps/lib .env)|$ONLY_HERE$SSH_AUTH_SOCK|$(git log -1 --format=%s)|$(git status --porcelain)" >"$NOTES/seen.$TURNLOG_TASK"
test -s .turnlog/plan.md
echo shot >deps/shot.txt; tool attach_file '{"path": "deps/shot.txt"}'
echo "my transcript" >>"$HARNESS_TRANSCRIPT_PATH"
rm -f README.md; ln -sf /etc/passwd link; echo 'exit 0' >run.sh; chmod +x run.sh
echo forced >forced.log; git add --force forced.log; git commit --quiet --allow-empty --message mine
`+writeOwnFile)
	host := u.sshHost()
	u.commit(".gitignore", "deps/\n.env\n*.log\n")
	u.commit("turnlog.toml", "executor = 'box'"+farProject)
	u.write(".env", "COLOUR=blue\n")
	u.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	plan := u.plan("A", "B A")

	assert.Contains(t, u.turnlog(1, "run", plan), "Connect once with `ssh box`", "the user's configuration cannot turn the check off")
	assert.Contains(t, u.turnlog(1, "run", plan, "--executor", "bx"), "worktree, local, box")
	assert.Empty(t, u.events("run.start"))
	host.trust(u)
	u.write(filepath.Join(host.home, "bin", "pi"), "")
	assert.Regexp(t, `✓ executor box +on box, over SSH; agents there: smith, .*pi`, u.turnlog(0, "doctor"))

	// The gate loses its connection the first time that it judges A.
	gate := `test -s deps/lib && echo litter >litter.txt && if [ "$TURNLOG_TASK" = A -a ! -e "$NOTES/gate" ]; then echo >"$NOTES/gate"; sleep 600; fi`
	preview := u.turnlog(0, "run", plan, "--detach", "--gate", gate)
	assert.Regexp(t, `executor +box: on box, over SSH`, preview)
	assert.Contains(t, preview, "commit hooks do not run on executor box")

	child := u.note("child")
	require.Len(t, host.runs(), 1)
	require.NoError(t, os.RemoveAll(host.runs()[0]))
	host.drop()
	orphan := u.note("orphan")
	u.until("the first turn's child to end", func() bool { return !alive(child) })
	assert.Contains(t, u.note("A.2"), "the connection was lost")

	u.killServer()
	u.until("the second turn's child to end", func() bool { return !alive(orphan) })
	u.turnlog(0, "status")
	u.note("gate")
	host.drop()

	assert.Equal(t, []string{"A COMMITTED 3", "B COMMITTED 1"}, states(u.run(0, "wait", "r1")))
	assert.Equal(t, []string{".gitignore", "A.txt", "B.txt", "forced.log", "link", "run.sh", "turnlog.toml"}, u.files("turnlog/r1"))
	assert.Equal(t, "120000\n100755", u.git("ls-tree", "--format=%(objectmode)", "turnlog/r1", "link", "run.sh"))
	root, seen, _ := strings.Cut(u.note("seen.B"), "|")
	assert.True(t, strings.HasPrefix(root, host.home), root)
	assert.Equal(t, "installed\nCOLOUR=blue||"+u.git("log", "-1", "--format=%s", "turnlog/r1~")+"|?? .turnlog/\n", seen)
	assert.Equal(t, "\nA\nA\nB\n", u.note("set-up"), "the base, each task, and the copy that was lost")
	assert.Equal(t, "shot\n", u.turnlog(0, "task", "document", "r1.B", "shot.txt"))
	logs, _ := filepath.Glob(filepath.Join(u.home, "agent-logs", "*", "r1", "B.a1.jsonl"))
	require.Len(t, logs, 1)
	assert.Contains(t, u.read(logs[0]), "my transcript")
	assert.Empty(t, host.runs())
}

func TestARunInContainers(t *testing.T) {
	u := newUser(t)
	u.agent("smith", "text", `
case $turn in A.1|A.2) echo torn >torn.txt; echo >"$NOTES/in.$turn"; await never ;; esac
test -s deps/lib -a ! -e /etc/os-release
tool write_document '{"key": "word", "body": "from inside"}'
`+writeOwnFile)
	u.podman()
	u.commit(".gitignore", "deps/\n")
	u.commit("turnlog.toml", farProject)
	bystander := u.must("podman", "create", "--network=none", testImage, "sh")[:12]
	ours := []string{"--filter", "label=turnlog.workspace=r1.A"}

	assert.Contains(t, u.turnlog(1, "run", u.plan("A"), "--executor", "pod", "--agent", "codex"), "on executor pod, agent codex is not installed")
	u.start(u.plan("A"), "--executor", "pod", "--allow-red-base", "--gate", hasOwnFile+" && test ! -e /etc/os-release")
	u.note("in.A.1")
	container := u.containers(ours...)[0]
	assert.Equal(t, "none", u.must("podman", "inspect", "--format", "{{.HostConfig.NetworkMode}}", container))
	if !rootless() {
		assert.Equal(t, "1500000000 536870912", u.must("podman", "inspect", "--format", "{{.HostConfig.NanoCpus}} {{.HostConfig.Memory}}", container))
	}
	u.must("podman", "kill", container)

	u.note("in.A.2")
	u.killServer()
	u.until("the container to stop", func() bool { return len(u.containers("--filter", "status=running")) == 0 })
	u.must("podman", "rm", "--force", container)

	assert.Equal(t, []string{"A COMMITTED 3"}, states(u.run(0, "wait", "r1")))
	assert.Equal(t, []string{".gitignore", "A.txt", "README.md", "turnlog.toml"}, u.files("turnlog/r1"))
	assert.Equal(t, 2, strings.Count(u.note("set-up"), "A"), "a killed container keeps what was installed, and a removed one does not")
	assert.Equal(t, "from inside", u.turnlog(0, "task", "document", "r1.A", "word"))
	assert.Equal(t, []string{bystander}, u.containers())

	u.attachesThere("pod", "r2", func() { u.must("podman", "rm", u.containers("--filter", "label=turnlog.workspace=r2.A")[0]) })
	assert.Equal(t, []string{bystander}, u.containers())
}

func TestALimitThatTheEngineIgnoresIsRefused(t *testing.T) {
	u := newUser(t)
	u.agent("smith", "text", writeOwnFile)
	u.podman()
	lax := filepath.Join(u.notes, "lax-podman")
	u.write(lax, `#!/bin/bash
for arg; do
	shift
	case $flag$arg in --cpus|--memory|--memory-swap) flag=$arg ;; *) [ -n "$flag" ] || set -- "$@" "$arg"; flag= ;; esac
done
[ "$1" != run ] || echo Limitation discarded >&2
exec podman "$@"`)
	for name, limit := range map[string]string{"cpus": "1", "memory": "'1g'"} {
		u.configure(fmt.Sprintf("[executors.%s]\nkind = 'container'\nengine = %q\nimage = %q\nnetwork = 'none'\noptions = [%s]\n%[1]s = %[5]s\n",
			name, lax, testImage, testOptions, limit))
		refusal := u.turnlog(1, "run", u.plan("A"), "--executor", name)
		assert.Contains(t, refusal, "would run without its `"+name+"`, which")
		assert.Contains(t, refusal, "Limitation discarded")
	}
	assert.Empty(t, u.events("run.start"))
}

func TestSourcesOverSSH(t *testing.T) {
	u := newUser(t)
	u.agent("smith", "text", "false")
	host := u.sshHost()
	host.trust(u)
	u.commit(".gitignore", "deps/\n")
	u.commit("turnlog.toml", farProject)
	neighbour := filepath.Join(host.home, ".cache", "turnlog-executor", "runs", "another-homes-r1")
	u.write(filepath.Join(neighbour, "r1.A", "file"), "theirs")

	root := u.attachesThere("box", "r1", func() { u.killServer() })

	assert.True(t, strings.HasPrefix(root, host.home), root)
	assert.Equal(t, []string{neighbour}, host.runs())

	// The agent there gets nothing of this machine, not even word of what exists, until a person agrees.
	u.beside("repo private; ln -s private link")
	u.agent("asker", "text", `ask() { tool add_branch_to_task "{\"$1\": \"$2\"}"; }
case $TURNLOG_ATTEMPT in
1) ask remote_url "file://$NOTES/nothing";;
2) test -e README.md; ask local_path ../link;;
3) test -e README.md; ask local_path ../private;;
4) cp private-main/name l-t-projet-trunk;; esac`)
	u.start(u.plan("A"), "--executor", "box", "--agent", "asker", "--allow-red-base", "--retries", "0")
	for _, step := range [][2]string{{"/nothing", "no"}, {"/link", "yes"}, {"/private", "yes"}} {
		decision := u.awaitDecision()
		assert.Contains(t, decision.Prompt, step[0]+`", with the history`)
		u.turnlog(0, "answer", decision.ID, step[1])
	}
	assert.Equal(t, []string{"A COMMITTED 4"}, states(u.run(0, "wait", "r2")))
	assert.Contains(t, u.note("A.2"), "no person allowed it")
	assert.Contains(t, u.note("A.3"), "/private, which must be asked for by that path")
	assert.Equal(t, "private", u.git("show", "turnlog/r2:name"))
}

// attachesThere attaches a repository by its URL to a task on an executor, has the agent work on it
// before and after an upset, and returns the root that the agent had.
func (u *user) attachesThere(executor, run string, upset func()) string {
	u.agent("joiner", "text", `
[ "$TURNLOG_ATTEMPT" != 1 ] || { echo first >first.txt; exit; }
echo "$(pwd)|$(echo *)|$(cat */first.txt */deps/lib lib*/lib.txt)|$(git -C lib* log --format=%s)" >"$NOTES/joined.$TURNLOG_ATTEMPT"
cd lib*; echo "turn $TURNLOG_ATTEMPT" >>lib.txt`)
	library, task := filepath.Join(u.notes, "lib"), run+".A"
	u.write(filepath.Join(library, "lib.txt"), "shared\n")
	u.must("sh", "-c", `cd "$0" && git init -q -b main && git add . && git -c user.name=T -c user.email=t@example.com commit -qm 'Begin the library'`, library)
	u.start(u.plan("A"), "--executor", executor, "--agent", "joiner", "--approve", "--allow-red-base")
	u.awaitState(task, "BLOCKED")

	byURL := client.Source{Kind: client.SourceRepository, RemoteURL: "file://" + library}
	for code, bad := range map[string]client.Source{
		"a folder":           {Kind: client.SourceFolder, LocalPath: u.notes},
		"a clone that fails": {Kind: client.SourceRepository, RemoteURL: "file://" + library + "-gone", BaseBranch: "main"},
	} {
		_, err := u.api().AttachSources(u.Context(), task, client.AttachSources{Sources: []client.Source{byURL, bad}})
		var refusal *client.Error
		require.ErrorAs(u, err, &refusal, code)
		assert.Equal(u, http.StatusUnprocessableEntity, refusal.Status, code)
	}
	held, err := u.api().WorkspaceSources(u.Context(), task)
	require.NoError(u, err)
	assert.False(u, held.TakesFolders)
	assert.Len(u, held.Repositories, 1)

	held, err = u.api().AttachSources(u.Context(), task, client.AttachSources{Sources: []client.Source{byURL}})
	require.NoError(u, err)
	names := []string{held.Repositories[0].Name, held.Repositories[1].Name}
	slices.Sort(names)
	turn := func(attempt, content string) (root string) {
		u.turnlog(0, "steer", task, "Use the library.")
		root, seen, _ := strings.Cut(u.note("joined."+attempt), "|")
		assert.Equal(u, strings.Join(names, " ")+"|first\ninstalled\n"+content+"|Begin the library\n", seen)
		u.awaitState(task, "BLOCKED")
		return root
	}
	turn("2", "shared")
	upset()
	root := turn("3", "shared\nturn 2")

	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	assert.Equal(u, []string{"A COMMITTED 3"}, states(u.run(0, "wait", run)))
	assert.Equal(u, "shared\nturn 2\nturn 3", u.git("-C", held.Repositories[1].LocalPath, "show", held.Repositories[1].Branch+":lib.txt"))
	assert.Equal(u, "first", u.git("show", "turnlog/"+run+":first.txt"))
	return root
}

func TestARealAgentOverSSH(t *testing.T) {
	u := newUser(t)
	host := u.sshHost()
	host.trust(u)
	model := agenttest.Serve(t, agenttest.Steps(
		agenttest.Write("1.txt", "part 1\n"), agenttest.Shell("pwd > where.txt"), agenttest.CallTool("write_document", map[string]any{"body": "from afar"}),
	))
	// The program and its settings are only there.
	var profile string
	for _, pair := range agenttest.Env(t, agenttest.Claude, model) {
		profile += "export " + shellquote.Join(pair) + "\n"
	}
	u.write(filepath.Join(host.home, ".bashrc"), profile)

	run := u.run(0, "run", u.plan("1"), "--executor", "box", "--agent", "claude")

	assert.Equal(t, "part 1", u.git("show", run.Branch+":1.txt"))
	assert.Contains(t, u.git("show", run.Branch+":where.txt"), "turnlog-executor")
	assert.Equal(t, "from afar", u.turnlog(0, "task", "document", "r1.1", "output"))
}

func TestAnotherPlatformInstallsTurnlogItself(t *testing.T) {
	u := newUser(t)
	u.agent("smith", "text", `cat part/README.md >A.txt; git -C part log -1 --format=%s >>A.txt; rm -rf .git`)
	u.git("-c", "protocol.file.allow=always", "submodule", "add", u.repo, "part")
	u.git("commit", "--message", "Add a submodule")
	u.write(filepath.Join(u.notes, "bin", "uname"), "#!/bin/sh\necho Plan9 mips\n")
	u.configure(fmt.Sprintf("[executors.far]\nkind = 'command'\ncommand = ['env', '-i', 'HOME=%s', 'PATH=/usr/bin:/bin', 'sh']\npath = ['~/bin']\npass_env = ['NOTES']\n", u.notes))
	assert.Contains(t, u.turnlog(1, "run", u.plan("A"), "--executor", "far"), "does not run there (Plan9 mips)")

	u.configure(fmt.Sprintf("install = 'ln -s %s \"$TURNLOG_BIN/turnlog\"'\n", binary))
	assert.Equal(t, []string{"A COMMITTED 1"}, states(u.run(0, "run", u.plan("A"), "--executor", "far")))
	assert.Equal(t, "A\tA.txt", u.git("diff", "--name-status", "trunk", "turnlog/r1"), "although the agent has removed the repository there")
	assert.Equal(t, "hello\nAdd README.md", u.git("show", "turnlog/r1:A.txt"))
}

func TestARunInPlace(t *testing.T) {
	u := newUser(t)
	u.agent("smith", "text", `
echo "$(pwd)|$(cat deps/lib)|$(git status --porcelain)" >"$NOTES/seen.$turn"
case $turn in
A.1) echo half >half.txt; rm draft.txt; echo agent >idea.txt; echo deps/ >.gitignore; echo >"$NOTES/written"; await never ;;
B.*) echo broken >README.md; exit 1 ;;
esac
test -s .turnlog/plan.md
`+writeOwnFile)
	u.commit(".gitignore", "deps/\n.env\n")
	own := map[string]string{"deps/lib": "mine\n", ".env": "COLOUR=blue\n", "draft.txt": "unsaved\n", "idea.txt": "my idea\n"}
	for name, content := range own {
		u.write(name, content)
	}
	trunk, plan := u.git("rev-parse", "trunk"), u.plan("A", "B", "C")

	u.write("README.md", "my edit\n")
	assert.Contains(t, u.turnlog(1, "run", plan, "--executor", "local"), "uncommitted changes to 1 file, such as README.md")
	u.git("restore", "README.md")

	u.start(plan, "--executor", "local", "--retries", "0", "--gate", hasOwnFile+" && test -s deps/lib && echo litter >litter.txt")
	u.note("written")
	u.killServer()
	assert.Equal(t, []string{"A COMMITTED 2", "B QUARANTINED 1", "C COMMITTED 1"}, states(u.run(1, "wait", "r1")))

	assert.Equal(t, u.repo+"|mine|?? .turnlog/\n?? draft.txt\n?? idea.txt\n", u.note("seen.A.1"))
	assert.Equal(t, []string{".gitignore", "A.txt", "C.txt", "README.md", "half.txt"}, u.files("turnlog/r1"))
	assert.Equal(t, trunk, u.git("rev-parse", "trunk"))
	assert.Equal(t, "## turnlog/r1\n?? .env\n?? draft.txt\n?? idea.txt", u.git("status", "--porcelain", "--branch"))
	own["idea.txt"] = "agent\n"
	for name, content := range own {
		assert.Equal(t, content, u.read(name), name)
	}
	kept := u.git("for-each-ref", "--format=%(refname)", "refs/turnlog/*/r1.A/displaced-*")
	assert.Equal(t, "my idea", u.git("show", kept+":idea.txt"))
	assert.Contains(t, u.turnlog(0, "diff", "r1.B"), "+broken", "a failed task's work is in its worktree, and not in the checkout")
}
