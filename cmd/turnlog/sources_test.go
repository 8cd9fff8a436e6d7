package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmaxmax/go-sse"

	"github.com/turnlog/turnlog/adapters/client"
)

// beside runs a script in the folder that holds the repository, where `repo NAME` makes another.
func (u *user) beside(script string) string {
	u.Helper()
	result := u.exec("bash", "-ec", `cd ..
repo() { git init -qb main "$1"; (cd "$1"; git config user.name T; git config user.email t@example.com; echo "$1" >name; git add .; git commit -qm First); }
`+script)
	require.Zero(u, result.code, "%s\n%s", script, result.stderr)
	return strings.TrimSpace(result.stdout)
}

func (u *user) attach(id string, flags ...string) client.WorkspaceSources {
	u.Helper()
	return asJSON[client.WorkspaceSources](u, 0, append([]string{"attach", id}, flags...)...)
}

// refusedSources sums a refusal up as its status, and "INDEX CODE" for each source.
func (u *user) refusedSources(id string, sources ...client.Source) []string {
	u.Helper()
	_, err := u.api().AttachSources(u.Context(), id, client.AttachSources{Sources: sources})
	var refusal *client.Error
	require.ErrorAs(u, err, &refusal)
	all := []string{fmt.Sprint(refusal.Status, " ", refusal.Code)}
	for _, problem := range refusal.Sources {
		all = append(all, fmt.Sprint(problem.Index, " ", problem.Code))
	}
	return all
}

func changedPaths(diff client.Diff) (paths []string) {
	for _, file := range diff.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

func TestAttachedSourcesAreWorkedOnGatedLandedAndUndone(t *testing.T) {
	u := newUser(t)
	u.beside(`mkdir lib 'My Notes'; echo 'gates = ["test -e name -a ! -e broken"]' >lib/turnlog.toml; repo lib
echo mine >lib/draft; echo idea >'My Notes/idea'; ln -s ../lib/name 'My Notes/link'`)
	u.agent("a", "text", `case $TURNLOG_ATTEMPT in
1) echo first >first; await go; exit 1;;
2) cp docs/idea l-t-projet-trunk/idea; echo new >lib-main/new; mv lib-main/name lib-main/moved; exit 1;;
3) echo new >lib-main/new; touch lib-main/broken stray;;
4) rm stray;;
5) rm lib-main/broken;; esac`)
	u.start(u.plan("A"), "--retries", "0", "--gate", "test -e README.md")
	u.note("A.1")
	lib, notes := client.Source{Kind: "repository", LocalPath: "../lib"}, client.Source{Kind: "folder", LocalPath: "~/My Notes", DisplayName: "docs"}
	assert.Equal(t, []string{"409 task-busy"}, u.refusedSources("r1.A", lib))
	assert.Contains(t, u.attach("r1.A").Refusal, "is at work")
	u.signal("go")
	u.run(1, "wait", "r1")

	assert.Equal(t, []string{"404 task-not-found"}, u.refusedSources("r1.Z", lib))
	assert.Equal(t, []string{"400 invalid-name", "1 project-not-found", "2 invalid-name", "3 not-a-folder", "4 invalid-branch", "5 source-name-taken", "6 invalid-source", "7 source-not-a-repository"},
		u.refusedSources("r1.A", lib, client.Source{Kind: "repository", RepositoryID: "p9"}, client.Source{Kind: "folder", LocalPath: "../My Notes"},
			client.Source{Kind: "folder", LocalPath: "README.md"}, client.Source{Kind: "repository", LocalPath: "../lib", BaseBranch: "gone"},
			client.Source{Kind: "folder", LocalPath: u.notes, DisplayName: "LIB-main"}, client.Source{Kind: "folder", LocalPath: u.home}, client.Source{Kind: "repository", LocalPath: u.notes}))
	assert.Empty(t, u.events("sources.requested"))

	stream, err := http.DefaultClient.Do(u.newRequest("GET", "/api/v1/events?scope=r1", ""))
	require.NoError(t, err)
	defer func() { _ = stream.Body.Close() }()
	var twice sync.WaitGroup // The second waits for the first, and is then a repeat.
	for range 2 {
		twice.Go(func() {
			attached := u.try("attach", "r1.A", "--repo", "../lib", "--folder", "../My Notes", "--name", "docs")
			assert.Zero(t, attached.code, attached.stderr)
		})
	}
	twice.Wait()
	held := u.attach("r1.A")
	for frame, err := range sse.Read(stream.Body, nil) {
		if require.NoError(t, err); frame.Type == "session.workspace_sources.updated" {
			assert.JSONEq(t, fmt.Sprintf(`{"task_id":"r1.A","session_id":"r1.A","workspace_path":%q}`, held.Path), frame.Data)
			break
		}
	}
	again, err := u.api().AttachSources(u.Context(), "r1.A", client.AttachSources{Sources: []client.Source{notes, lib}})
	require.NoError(t, err)
	assert.Equal(t, held, again)
	assert.Len(t, u.events("sources.requested"), 1)
	assert.Equal(t, "QUARANTINED", u.task("r1.A").State)
	assert.JSONEq(t, `["l-t-projet-trunk/README.md","l-t-projet-trunk/first","lib-main/name","lib-main/turnlog.toml","docs/idea"]`, u.http("GET", "/api/v1/tasks/r1.A/files", "").body)
	assert.Contains(t, u.http("GET", "/api/v1/tasks/r1.A/file?path=docs/idea", "").body, `"text":"idea\n"`)

	u.turnlog(0, "stop")
	require.NoError(t, os.RemoveAll(held.Path))
	steer := func(code int) {
		u.turnlog(0, "steer", "r1.A", "--restart")
		u.run(code, "wait", "r1")
	}
	steer(1)
	assert.Contains(t, u.note("A.2"), "lib-main/ is a worktree of another repository")
	diff := asJSON[client.Diff](u, 0, "diff", "r1.A")
	assert.Equal(t, []string{"l-t-projet-trunk/first", "l-t-projet-trunk/idea", "lib-main/moved", "lib-main/new"}, changedPaths(diff))
	assert.Contains(t, diff.Patch, "diff --git a/lib-main/name b/lib-main/moved\nsimilarity index 100%\nrename from lib-main/name\n")
	undone := u.undo(0, "r1.A@2")
	assert.Equal(t, [][]string{{"lib-main/name"}, {"l-t-projet-trunk/idea", "lib-main/moved", "lib-main/new"}, {"docs"}}, [][]string{undone.Restored, undone.Removed, undone.Uncovered})
	assert.Equal(t, []string{"l-t-projet-trunk/first"}, u.undo(0, "r1.A@1", "--dry-run").Removed)

	steer(1)
	assert.Contains(t, u.task("r1.A").Failure, "stray (outside-every-repository)")
	steer(1)
	assert.Contains(t, u.task("r1.A").Failure, "cd lib-main && test")
	assert.Equal(t, u.git("rev-parse", "trunk"), u.git("rev-parse", "turnlog/r1"), "nothing lands until all is green")
	steer(0)
	assert.Equal(t, "name new turnlog.toml", u.beside("git -C lib ls-tree --name-only turnlog/r1 | xargs"))
	assert.Regexp(t, "Also landed +on turnlog/r1 in .*/lib\n", u.turnlog(0, "status", "r1"))
	assert.Regexp(t, "^warning: only the run's own repository is synced, and not its work on turnlog/r1 in .*/lib\n$", u.try("sync", "r1").stderr)
	assert.Regexp(t, "## Other repositories\n\n- A .* landed on `turnlog/r1` in `.*/lib`", u.turnlog(0, "report", "r1"))
	assert.Equal(t, []string{"l-t-projet-trunk/first", "lib-main/new"}, changedPaths(asJSON[client.Diff](u, 0, "diff", "r1")))
	assert.NoDirExists(t, held.Path)
	u.turnlog(0, "checkout", "r1.A", "../then")
	assert.Equal(t, "first\nnew", u.beside("cat then/l-t-projet-trunk/first then/lib-main/new"))

	u.turnlog(0, "merge", "r1")
	assert.Equal(t, "first\nnew\n", u.read("first")+u.read("../lib/new"))
	assert.Contains(t, u.turnlog(0, "blame", "../lib/new:1"), "r1.A@3")
	assert.Equal(t, []string{"l-t-projet-trunk/first", "lib-main/new"}, u.undo(0, "r1.A").Removed)
	u.run(0, "wait", "r1")
	u.turnlog(0, "merge", "r1")
	u.turnlog(0, "gc", "--older-than", "0s", "--yes")
	assert.Equal(t, "?? draft\nrefs/heads/main\nrefs/heads/turnlog/r1\n1\nidea\nlink",
		u.beside(`cd lib; test ! -e new; git status -s; git for-each-ref --format='%(refname)'; git worktree list | wc -l | xargs; ls '../My Notes'`))
}

// serveGit serves the repositories beside the user's to whoever knows a password.
func (u *user) serveGit(password string) (host string) {
	program, err := exec.LookPath("git")
	require.NoError(u, err)
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + filepath.Dir(u.repo)}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	u.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestSourcesAreAttachedAllOrNotAtAll(t *testing.T) {
	u := newUser(t)
	u.beside(`repo far; repo slow; mkdir docs bad; echo idea >docs/idea; echo 'gates = 1' >bad/turnlog.toml; repo bad; git config --global credential.helper store
printf '#!/bin/sh\necho >"$NOTES/hooked"; until [ -e "$NOTES/go" ]; do sleep 0.05; done' >slow/.git/hooks/post-checkout; chmod +x slow/.git/hooks/*`)
	u.agent("a", "text", `test $TURNLOG_ATTEMPT = 2 || { echo first >first; exit 1; }; echo new >far-main/new`)
	u.run(1, "run", u.plan("A"), "--retries", "0")
	u.write(filepath.Join(u.task("r1.A").Worktree, "by-hand"), "mine")
	const password = "plum-4-jam"
	host := u.serveGit(password)
	far := client.Source{Kind: "repository", RemoteURL: "http://me:" + password + "@" + host + "/far"}
	batch := []client.Source{far, {Kind: "folder", LocalPath: "../docs"}, {Kind: "repository", RepositoryID: "p1", CheckoutBranch: "side"}, {Kind: "repository", LocalPath: "../slow"}}
	world := func() string {
		return u.beside(`find docs "$TURNLOG_HOME"/worktrees -not -type d -not -name turnlog.flock | sort; for r in slow bad l*projet; do git -C "$r" for-each-ref; git -C "$r" worktree list; done`)
	}
	before := world()
	awaitHook := func() {
		u.note("hooked")
		require.NoError(t, os.Remove(filepath.Join(u.notes, "hooked")))
	}
	awaitDrops := func(n int) {
		u.until("the batch to be dropped", func() bool { return len(u.events("sources.dropped")) == n })
		assert.Equal(t, before, world())
		assert.Equal(t, "QUARANTINED", u.task("r1.A").State)
	}

	assert.Equal(t, []string{"422 remote-unreachable", "0 remote-unreachable"}, u.refusedSources("r1.A", client.Source{Kind: "repository", RemoteURL: "http://me:" + password + "x@" + host + "/far"}))
	assert.Equal(t, []string{"422 attach-failed", "3 attach-failed"}, u.refusedSources("r1.A", append(batch[:3:3], client.Source{Kind: "repository", LocalPath: "../bad"})...))
	awaitDrops(1)

	api := u.api()
	attach := func(ctx context.Context) { _, _ = api.AttachSources(ctx, "r1.A", client.AttachSources{Sources: batch}) }
	cancelled, cancel := context.WithCancel(t.Context())
	go attach(cancelled)
	awaitHook()
	cancel()
	awaitDrops(2)

	go attach(t.Context())
	awaitHook()
	u.killServer()
	awaitDrops(3)
	assert.Empty(t, u.events("sources.attached"))

	api = u.api()
	go attach(t.Context())
	awaitHook()
	u.turnlog(0, "steer", "r1.A", "Use far.", "--restart")
	u.turnlog(0, "resume", "r1")
	u.signal("go")
	u.until("the sources", func() bool { return len(u.events("sources.attached")) == 1 })
	u.turnlog(0, "steer", "r1.A", "--restart")
	landed := u.run(0, "wait", "r1").Tasks[0]
	assert.Equal(t, []string{"README.md", "by-hand", "first"}, u.files("turnlog/r1"))
	require.Len(t, landed.Landings, 1)
	assert.Equal(t, "new", u.git("-C", landed.Landings[0].Repo, "show", landed.Landings[0].Branch+":new"))
	assert.NotContains(t, u.turnlog(0, "log", "export"), password)
	assert.Empty(t, u.beside(`grep -rlF `+password+` . || true`))
}

func TestAnAgentAsksForSources(t *testing.T) {
	u := newUser(t)
	u.beside(`repo lib; mkdir docs private; echo idea >docs/idea; git -C l*projet branch old`)
	u.agent("a", "text", `ask() { tool add_workspace_sources "{\"sources\":[$1]$2}"; }; lib='{"kind":"repository","local_path":"../lib"}'
case $turn in
A.1) ask "$lib"; ask "$lib" ',"task_id":"B"'; tool add_branch_to_task '{"base_branch":"old"}'; test -e README.md
     ask "$lib" ',"task_id":"C"' >"$NOTES/foreign" || true;;
A.2) test -e l-t-projet-old/README.md; echo a >lib-main/a; ask '{"kind":"folder","local_path":"../private"}';;
A.3) test ! -e private; ask '{"kind":"folder","local_path":"../docs"}';;
A.4) cp docs/idea l-t-projet-trunk;;
B.1) cp lib-main/a lib-main/b;;
C.1) `+writeOwnFile+`;; esac`)
	u.start(u.plan("A", "B A", "C B"), "--retries", "0")
	assert.Contains(t, u.note("foreign"), "only to its own task")
	for _, answer := range []string{"no", "yes"} {
		decision := u.awaitDecision()
		assert.Contains(t, decision.Prompt, "Attach these sources to r1.A? Its agent would get:\n- the folder")
		assert.Empty(t, u.attach("r1.A").Folders)
		u.turnlog(0, "answer", decision.ID, answer)
	}
	assert.Equal(t, []string{"A COMMITTED 4", "B COMMITTED 1", "C COMMITTED 1"}, states(u.run(0, "wait", "r1")))
	assert.Contains(t, u.note("A.3"), "None of the sources that you asked for was attached: no person allowed it")
	assert.Equal(t, []string{"C.txt", "README.md", "idea"}, u.files("turnlog/r1"))
	assert.Equal(t, "a b name", u.beside("git -C lib ls-tree --name-only turnlog/r1 | xargs"))
	assert.Equal(t, "idea\n", u.read("../docs/idea"))
}
