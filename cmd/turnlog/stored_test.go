package main

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
)

// stored lists the copies of a file in testdata/stored. Each folder there holds what one home stored, and what
// its server answered. None ever changes.
func stored(t *testing.T, name string) []string {
	folder, err := filepath.Abs("testdata/stored")
	require.NoError(t, err)
	files, err := filepath.Glob(filepath.Join(folder, "*", name))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

func beside(file, name string) string { return filepath.Join(filepath.Dir(file), name) }

func TestTheStoredExportsUseEveryEventType(t *testing.T) {
	unused := catalog.Versions()
	for _, export := range stored(t, "export.jsonl") {
		events, err := os.ReadFile(export)
		require.NoError(t, err)
		for line := range bytes.Lines(events) {
			version := fmt.Sprint(gjson.GetBytes(line, "type"), "/", gjson.GetBytes(line, "schema"))
			unused = slices.DeleteFunc(unused, func(v string) bool { return v == version })
		}
	}
	assert.Empty(t, unused, "add an export that has these, as CONTRIBUTING.md describes")
}

func TestAStoredExportIsImportedRebuiltAndAnswersAsItDid(t *testing.T) {
	t.Parallel()
	for _, export := range stored(t, "export.jsonl") {
		u := newUserOf(t, "")
		u.agent("scripted", "text", "")
		u.turnlog(0, "log", "import", export)
		u.answersAsBefore(beside(export, "answers.jsonl"))
		u.turnlog(0, "projections", "rebuild")
		u.answersAsBefore(beside(export, "answers.jsonl"))

		events, _, _ := strings.Cut(u.read(export), "\n{\"count\":")
		assert.True(t, strings.HasPrefix(u.read(u.export()), events), "every event is exported again as it came")
	}
}

func TestAStoredDatabaseOpensAndAnswersAsItDid(t *testing.T) {
	t.Parallel()
	for _, dump := range stored(t, "database.sql.gz") {
		url := pgtest.URL(t)
		u := newUserOf(t, url)
		u.agent("scripted", "text", "")
		unpacked, err := gzip.NewReader(strings.NewReader(u.read(dump)))
		require.NoError(t, err)
		script, err := io.ReadAll(unpacked)
		require.NoError(t, err)
		db, err := sql.Open("postgres", url)
		require.NoError(t, err)
		db.SetMaxIdleConns(0) // A dump empties its session's search path.
		_, err = db.ExecContext(t.Context(), string(script))
		require.NoError(t, err)

		u.turnlog(0, "log", "verify")
		u.awaitProjections()
		u.answersAsBefore(beside(dump, "answers.jsonl"))

		tables := readModelTables(t, db)
		require.NotEmpty(t, tables)
		kept := rowsOf(t, db, tables)
		u.turnlog(0, "projections", "rebuild")
		for table, rows := range rowsOf(t, db, tables) {
			assert.Equal(t, kept[table], rows, "%s is folded otherwise than it was stored; raise its model's Version", table)
		}
		require.NoError(t, db.Close())
	}
}

func TestStoredGitRefsStillServeDiffsUndoAndARunThatGoesOn(t *testing.T) {
	u := newUser(t)
	bundle := stored(t, "repository.bundle")[0]
	export := filepath.Join(u.notes, "export.jsonl")
	u.write(export, u.read(beside(bundle, "export.jsonl")))
	u.git("fetch", "--quiet", bundle, "refs/*:refs/*")
	assert.Positive(t, asJSON[client.LogVerdict](u, 0, "log", "verify", export, "--repo", ".").Commits)

	// A run pins its repository's path and its agent's command, so the log is made to name this test's.
	u.agent("a", "text", "cp Y.txt seen.txt")
	moves := strings.NewReplacer(
		"/srv/turnlog/shop", u.repo, "/srv/turnlog/home", u.home,
		`"command":["scripted"],"protocol":"acp"`, fmt.Sprintf(`"command":["bash",%q],"protocol":"text"`, filepath.Join(u.notes, "a.sh")),
	)
	u.turnlog(0, "log", "import", u.forge(export, func(log []domain.Entry) []domain.Entry {
		for i := range log {
			log[i].Data = []byte(moves.Replace(string(log[i].Data)))
		}
		return log
	}))

	assert.Contains(t, u.turnlog(0, "diff", "r16.X@2"), "\n one\n+two\n")
	assert.Equal(t, []string{"extra.txt"}, asJSON[client.UndoResult](u, 0, "undo", "r16.X@2", "--dry-run").Removed)
	u.turnlog(0, "answer", "r17.Y@d1", "yes")
	u.turnlog(0, "resume", "r17")
	u.run(0, "wait", "r17")
	assert.Equal(t, "y", u.git("show", "turnlog/r17:seen.txt"), "the worktree was made again from its snapshot")
}

// answersAsBefore asks each query of a file again. An answer may have gained fields.
func (u *user) answersAsBefore(answers string) {
	u.Helper()
	require.NotEmpty(u, u.read(answers))
	for line := range strings.Lines(u.read(answers)) {
		query := gjson.Get(line, "get").Str
		now := gjson.Parse(u.http("GET", "/api/v1"+query, "").body)
		assert.Empty(u, differences("", gjson.Get(line, "answer"), now), "GET %s", query)
	}
}

func differences(path string, before, now gjson.Result) (found []string) {
	switch {
	case before.IsObject() && now.IsObject():
		was, is := before.Map(), now.Map()
		for _, field := range slices.Sorted(maps.Keys(was)) {
			found = append(found, differences(path+"."+field, was[field], is[field])...)
		}
	case before.IsArray() && now.IsArray() && len(before.Array()) == len(now.Array()):
		for i, item := range now.Array() {
			found = append(found, differences(fmt.Sprint(path, ".", i), before.Array()[i], item)...)
		}
	case !now.Exists() || before.Type != now.Type || before.String() != now.String():
		found = append(found, fmt.Sprintf("%s was %.200s, and is %.200s", path, before.Raw, now.Raw))
	}
	return found
}
