package main

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/logfile"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit/audittest"
)

// inNewHome returns the same person with the same configuration in an empty home.
func (u *user) inNewHome(url string) *user {
	moved := newUserOf(u.T, url)
	moved.write(filepath.Join(moved.home, "config.toml"), u.read(filepath.Join(u.home, "config.toml")))
	moved.repo, moved.notes, moved.env = u.repo, u.notes, append(moved.env, "NOTES="+u.notes)
	return moved
}

func (u *user) export() string {
	path := filepath.Join(u.notes, "export.jsonl")
	u.turnlog(0, "log", "export", path)
	return path
}

// forge writes a changed export whose chain is sound.
func (u *user) forge(export string, change func([]domain.Entry) []domain.Entry) string {
	var log []domain.Entry
	for entry, err := range logfile.Read(strings.NewReader(u.read(export))) {
		require.NoError(u, err)
		log = append(log, entry)
	}
	var forged strings.Builder
	require.NoError(u, logfile.Write(&forged, audittest.Each(audittest.Rechain(change(log)))))
	u.write(export+".forged", forged.String())
	return export + ".forged"
}

func TestAnImportedLogAnswersEveryQueryAlike(t *testing.T) {
	u := newUser(t)
	u.recordRuns()
	u.turnlog(0, "purge", "use tabs")
	export := u.export()
	moved := u.inNewHome(pgtest.URL(t))
	moved.turnlog(0, "runs") // Its server has begun a log of its own.

	u.write(export+".cut", u.read(export)[:len(u.read(export))/2])
	assert.Contains(t, moved.turnlog(1, "log", "import", export+".cut"), "nothing was imported: the log fails at position")
	assert.Contains(t, moved.turnlog(1, "log", "import", u.forge(export, func(log []domain.Entry) []domain.Entry {
		log[4].Type = "future.thing"
		return log
	})), "event 5 is future.thing with schema 1, which a newer Turnlog wrote")
	assert.Len(t, moved.events(), 1)
	assert.Equal(t, client.LogImport{Count: int64(len(u.events())), Dormant: []string{}}, asJSON[client.LogImport](moved, 0, "log", "import", export))

	for _, path := range []string{
		"/runs", "/runs/r1", "/runs/r2", "/runs/r1?asOf=30", "/runs/r1/diff", "/board", "/decisions?all=true", "/projects",
		"/tasks/r1.1", "/tasks/r2.X", "/tasks/r1.1/prompt", "/tasks/r1.2/transcript", "/tasks/r2.X/activity", "/tasks/r1.3/diff",
		"/tasks/r1.1/documents/output", "/log?limit=1000", "/log/export", "/log/verify",
	} {
		old, imported := u.http("GET", "/api/v1"+path, ""), moved.http("GET", "/api/v1"+path, "")
		require.Equal(t, 200, old.status, path)
		assert.Equal(t, clockDerived.ReplaceAllString(old.body, ""), clockDerived.ReplaceAllString(imported.body, ""), path)
	}
	pid := moved.server().PID
	assert.Contains(t, moved.turnlog(1, "log", "import", export), "has events of its own")
	assert.Equal(t, pid, moved.server().PID, "a refusal leaves the server alone")
	assert.Equal(t, "r3", moved.run(0, "run", u.plan("Z")).ID)
}

func TestAnImportedRunDoesNothingUntilItIsResumed(t *testing.T) {
	u := newUser(t)
	u.write(filepath.Join(u.home, "config.toml"), "default_agent = 'a'\n[notify]\ncommand = ['sh', '-c', 'echo sent >>\"$NOTES/sent\"']\n")
	u.agent("a", "text", `case $turn in
A.1) echo first >kept.txt; tool request_confirmation '{"prompt":"Sure?"}' ;;
A.2|X.1) await never ;;
*) test "$FROM_CONFIG" = yes; `+writeOwnFile+` ;;
esac`)
	u.write(filepath.Join(u.home, "config.toml"), u.read(filepath.Join(u.home, "config.toml"))+"env = { FROM_CONFIG = 'yes' }\n")
	u.start(u.plan("A", "B A"), "--gate", "test -n \"$NOTES\"")
	u.turnlog(0, "answer", u.awaitDecision().ID, "yes")
	u.start(u.plan("X"))
	u.note("A.2")
	u.note("X.1")
	u.note("sent")
	export := u.export()
	u.turnlog(0, "stop")
	require.NoError(t, os.Remove(filepath.Join(u.notes, "sent")))

	moved := u.inNewHome("")
	imported := asJSON[client.LogImport](moved, 0, "log", "import", export)
	assert.Equal(t, []string{"r1", "r2"}, imported.Dormant)
	moved.turnlog(0, "steer", "r1.A", "use tabs", "--restart")
	moved.turnlog(0, "stop")
	assert.Contains(t, moved.turnlog(0, "status", "r1"), "until `turnlog resume r1`")

	// By the end of one run, the engine and the notifier have had every chance to touch the other.
	require.Equal(t, 200, moved.http("POST", "/api/v1/runs/r2/resume", "").status)
	moved.run(0, "wait", "r2")
	assert.Equal(t, "sent\n", moved.note("sent"))
	assert.False(t, slices.ContainsFunc(moved.events()[imported.Count:], func(e client.Event) bool { return e.Scope == "r1" && e.Actor.Kind != domain.Person }))

	moved.turnlog(0, "resume", "r1")
	assert.Equal(t, []string{"A COMMITTED 3", "B COMMITTED 1"}, states(moved.run(0, "wait", "r1")))
	assert.Contains(t, moved.note("A.3"), "use tabs")
	assert.Equal(t, []string{"A.txt", "B.txt", "README.md", "kept.txt"}, u.files("turnlog/r1"))
	assert.Equal(t, 3, asJSON[client.LogVerdict](moved, 0, "log", "verify", "--repo", ".").Commits)
}

func TestCommitsExposeARewrittenChain(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.run(0, "run", u.plan("A", "B A"))
	u.git("commit", "--allow-empty", "--message", "Another home's\n\nTurnlog-Log: 0123456789abcdef\nTurnlog-Head: 3 beef")
	export := u.export()
	assert.Equal(t, 2, asJSON[client.LogVerdict](u, 0, "log", "verify", "--repo", ".").Commits)
	assert.Len(t, asJSON[[]client.Event](u, 0, "log", "show", "--type", "run.*,x", "--actor", "system", "--since", "1d", "--scope", "r1"), 1)
	assert.Empty(t, asJSON[[]client.Event](u, 0, "log", "show", "--until", "2020-01-02"))
	assert.Contains(t, u.turnlog(2, "log", "show", "--since", "yesterday"), "give a time such as")

	offline := *u
	offline.env = append(slices.Clone(u.env), "TURNLOG_HOME="+filepath.Join(export, "no home can be here"))
	assert.Contains(t, offline.turnlog(0, "log", "verify", export, "--repo", "."), "agrees with the trailers of 2 commits")
	rewritten := u.forge(export, func(log []domain.Entry) []domain.Entry {
		log[2].Actor.ID = "someone else"
		return log
	})
	offline.turnlog(0, "log", "verify", rewritten)
	assert.Contains(t, offline.turnlog(1, "log", "verify", rewritten, "--repo", "."), "the chain was rewritten")
	shortened := u.forge(export, func(log []domain.Entry) []domain.Entry { return log[:5] })
	assert.EqualValues(t, 6, asJSON[client.LogVerdict](&offline, 1, "log", "verify", shortened, "--repo", ".").Position)
	assert.Contains(t, offline.turnlog(1, "log", "verify", export, "--repo", u.notes), "not a git repository")
}

func TestAServerRefusesTheLogOfANewerTurnlog(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	log, err := postgres.Open(t.Context(), url, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	_, err = log.Append(t.Context(), nil, []domain.Entry{{Stream: "run/r1", Type: "run.paused", Schema: 9, Data: []byte(`{}`)}})
	require.NoError(t, errors.Join(err, log.Close()))
	assert.Contains(t, newUserOf(t, url).turnlog(1, "runs"), "event 2 is run.paused with schema 9, which a newer Turnlog wrote")
}
