package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func TestEveryTestThatTheGuaranteesNameExists(t *testing.T) {
	var sources strings.Builder
	require.NoError(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || path != "../.." && entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, ".spec.ts") {
			var source []byte
			source, err = os.ReadFile(path)
			sources.Write(source)
		}
		return err
	}))
	page, err := os.ReadFile("../../docs/guarantees.md")
	require.NoError(t, err)
	named := regexp.MustCompile("`(Test\\w+)`|“(.+?)”").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, named)
	for _, name := range named {
		declaration := "\nfunc " + name[1] + "("
		if name[1] == "" {
			declaration = `test("` + name[2]
		}
		assert.True(t, strings.Contains(sources.String(), declaration), "there is no test %s", name[0])
	}
}

func TestEditsThatDidNotLandAreOfferedBackOrKeptInPlace(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	// It stands in for a person who edits just as a task lands. A nested repository is something that git cannot save.
	u.write(".git/hooks/post-commit", "#!/bin/sh\nif [ -e 2.txt ]; then env -i git init -q inner; elif [ -e 1.txt ]; then echo late | tee README.md >new; fi\n")

	run := u.run(0, "run", u.plan("1", "2 1"))

	assert.Empty(t, run.Tasks[0].Worktree)
	offer := regexp.MustCompile("`(git .+)`").FindStringSubmatch(u.turnlog(0, "status"))
	require.NotNil(t, offer)
	u.git("gc", "--quiet", "--prune=now")
	u.git("checkout", run.Branch)
	u.must("sh", "-c", offer[1])
	assert.Equal(t, "late\nlate\n", u.read("README.md")+u.read("new"))

	assert.DirExists(t, filepath.Join(run.Tasks[1].Worktree, "inner"))
	assert.Contains(t, u.turnlog(0, "status"), "git cannot save inner/")
}

func TestUndoOfATurnThatChangedNothingKeepsAPersonsEdit(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `[ $turn = 1.2 ] || echo agent >README.md; false`)
	root := u.run(1, "run", u.plan("1"), "--retries", "1").Tasks[0].Worktree
	u.write(filepath.Join(root, "README.md"), "mine\n")

	undone := u.undo(0, "r1.1@2")

	assert.Empty(t, slices.Concat(undone.Restored, undone.Removed))
	assert.Equal(t, "mine\n", u.read(filepath.Join(root, "README.md")))
}

func TestTheTargetBranchIsTheRepositorysOrTheOneNamed(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile)
	u.git("branch", "release")
	u.commit("later.txt", "only on trunk\n")

	u.run(0, "run", u.plan("1"))
	assert.Contains(t, u.note("1.1"), "meant for the branch trunk.")

	u.run(0, "run", u.plan("2"), "--base", "release")
	assert.Contains(t, u.note("2.1"), "meant for the branch release.")
	assert.Equal(t, 1, strings.Count(u.turnlog(0, "diff", "r2"), "diff --git"))
	assert.Equal(t, "release", u.run(0, "merge", "r2").Merge.Into)
	assert.Equal(t, []string{"2.txt", "README.md"}, u.files("release"))
	assert.Equal(t, []string{"README.md", "later.txt"}, u.files("trunk"))
}

func TestNoPathBecomesShellText(t *testing.T) {
	u := newUser(t)
	const awkward = `it's "$(touch oops)" ; & * é`
	repo := filepath.Join(u.notes, awkward)
	require.NoError(t, os.Rename(u.repo, repo))
	u.repo = repo
	u.write(awkward+".sh", "#!/bin/sh\ncat ./*.env >\"$1\"\n")
	u.write(awkward+".env", "copied\n")
	u.write(awkward+".md", "- [ ] Write\n")
	u.write("turnlog.toml", "copy = ['*.env']")
	u.configure("[agents.a]\nprotocol = 'text'\ncommand = ['''" + u.path(awkward) + ".sh''', '''" + awkward + "''']\n")

	u.run(0, "run", awkward+".md", "--agent", "a", "--gate", "true", "--merge")
	assert.Equal(t, "copied\n", u.read(awkward))
	assert.Equal(t, "r1.1", asJSON[client.Blame](u, 0, "blame", awkward+":1").Task)
	assert.Equal(t, []string{awkward}, u.undo(0, "r1.1").Removed)
	assert.Empty(t, u.must("find", filepath.Dir(u.home), "-name", "oops"))
}

func TestARunStartedByAGitHookLeavesTheCheckoutAlone(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", writeOwnFile+`; git add .; git commit -qm Mine`)
	u.env = append(u.env, "GIT_DIR="+u.path(".git"), "GIT_INDEX_FILE="+u.path(".git/index"))
	head := u.git("rev-parse", "HEAD")
	u.run(0, "run", u.plan("1"), "--gate", "git add .")
	assert.Equal(t, head, u.git("rev-parse", "HEAD"))
	assert.Empty(t, u.git("status", "--porcelain"))
}
