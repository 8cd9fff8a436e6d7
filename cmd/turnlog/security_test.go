package main

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDefaultHomeIsLastingPrivateAndServedOnLoopback(t *testing.T) {
	u := newUser(t)
	data := filepath.Join(u.notes, "data")
	u.home, u.env = filepath.Join(data, "turnlog"), append(u.env, "TURNLOG_HOME=", "XDG_DATA_HOME="+data)
	u.agent("a", "text", writeOwnFile+"; false")
	require.NoError(t, os.Chmod(u.home, 0o755)) // As one that its user has made.
	assert.Contains(t, u.turnlog(1, "serve", "--listen", "0.0.0.0:0"), "--behind-proxy")

	run := u.run(1, "run", u.plan("1"), "--retries", "0")

	assert.True(t, strings.HasPrefix(run.Tasks[0].Worktree, u.home+"/worktrees/"), run.Tasks[0].Worktree)
	assert.True(t, strings.HasPrefix(u.server().URL, "http://127.0.0.1:"), u.server().URL)
	require.NoError(t, filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		switch {
		case err != nil: // A temporary file has gone.
		case entry.IsDir() && info.Mode()&0o077 == 0:
			return fs.SkipDir
		case !entry.IsDir() && info.Size() > 0:
			assert.Zero(t, info.Mode()&0o077, "others can read %s", path)
		}
		return nil
	}))
}

func TestAViewerReadsNoFileOutsideTheProjects(t *testing.T) {
	u := newUser(t)
	viewer, member := "Bearer "+u.token("wall", "viewer"), "Bearer "+u.token("dev", "member")
	other := u.repo + " 2"
	u.git("clone", ".", other)
	require.NoError(t, os.Symlink(other, u.path("link")))
	u.turnlog(0, "init")

	for _, route := range [][2]string{{"/blame?line=1&file=", "/README.md"}, {"/plans?repo=", ""}, {"/log/verify?repo=", ""}} {
		status := func(token, dir string) int {
			return u.http("GET", "/api/v1"+route[0]+url.QueryEscape(dir+route[1]), "", "Authorization", token).status
		}
		assert.Equal(t, []int{200, 403, 403, 403, 200},
			[]int{status(viewer, u.repo), status(viewer, other), status(viewer, u.path("link")), status(viewer, u.repo+"/.."), status(member, other)}, route[0])
	}
}

func TestAKeyInAFailureIsNeitherStoredStreamedNorExported(t *testing.T) {
	u := newUser(t)
	const known = "plain-s3cret-value"
	shaped := "sk-ant-" + strings.Repeat("aB3d", 6)
	u.env = append(u.env, "MY_API_KEY="+known)
	u.write(filepath.Join(u.notes, "error"), `{"error":"bad key `+known+" or "+shaped+`"}`+"\n")
	u.agent("a", "text", writeOwnFile+`; [ $turn != 1.1 ] || { cat "$NOTES/error" >&2; exit 1; }`)
	u.run(0, "run", u.plan("1"), "--gate", `test ! -e 1.txt -o -e "$NOTES/1.3" || { cat "$NOTES/error"; false; }`)

	seen := u.turnlog(0, "log", "export") + u.turnlog(0, "task", "show", "r1.1") + u.note("1.2") + u.note("1.3")
	for event, err := range u.api().Events(t.Context(), 0, "r1") {
		require.NoError(t, err)
		if seen += event.Body + string(event.Data); event.Type == "run.done" {
			break
		}
	}
	assert.Contains(t, seen, "bad key [redacted] or [redacted]")
	assert.NotContains(t, seen, known)
	assert.NotContains(t, seen, shaped)
	assert.Contains(t, u.turnlog(1, "run", u.plan("1"), "--base", shaped), `"[redacted]" names no commit`)
}

func TestATurnGetsItsOwnToolsAsMCPSaysAndNotTheOperators(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `echo $TURNLOG_MCP_TOKEN >"$NOTES/token"; await never`)
	u.start(u.plan("1"))
	token := strings.TrimSpace(u.note("token"))
	post := func(body string, headers ...string) answer {
		return u.http("POST", "/mcp", `{"jsonrpc":"2.0",`+body+`}`, append([]string{
			"Authorization", "bearer " + token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream",
		}, headers...)...)
	}
	const ping = `"id":1,"method":"ping"`
	assert.Equal(t, 200, post(ping).status)
	assert.Equal(t, 202, post(`"method":"notifications/initialized"`).status)
	assert.Equal(t, 400, post(ping, "MCP-Protocol-Version", "1999-01-01").status)
	assert.Equal(t, 403, post(ping, "Origin", "http://localhost:1").status)
	assert.Equal(t, "Bearer", post(ping, "Authorization", "").header.Get("WWW-Authenticate"))
	assert.Equal(t, 405, u.http("GET", "/mcp", "", "Authorization", "Bearer "+token, "Accept", "text/event-stream").status)
	assert.Contains(t, post(`"id":1,"method":"tools/call","params":{"name":"answer"}`).body, `"code":-32602`)
	assert.Contains(t, post(`"id":1,"method":"tools/call","params":{"name":"report_outcome","arguments":{"outcome":7}}`).body, `"isError":true`)

	u.env = append(u.env, "TURNLOG_MCP_TOKEN="+token)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: u.command(t.Context(), binary, "mcp")}, nil)
	require.NoError(t, err)
	defer func() { assert.NoError(t, session.Close()) }()
	_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "inbox"})
	assert.ErrorContains(t, err, "unknown tool")
}

func TestADryRunShowsEveryCommandWhole(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	long := strings.Repeat("true && ", 100)
	u.write("turnlog.toml", "setup = '"+long+"touch set-up'")
	u.write("plan.jsonl", `{"id": "a", "title": "One", "gates": ["`+long+`touch gate"]}`)
	preview := u.turnlog(0, "run", "plan.jsonl", "--dry-run")
	assert.Contains(t, preview, long+"touch set-up")
	assert.Contains(t, preview, long+"touch gate")
}
