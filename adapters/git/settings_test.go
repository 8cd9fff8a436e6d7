package git

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// opinionated changes what git prints or does, in ways that people choose.
const opinionated = `
[color]
	ui = always
	grep = always
	diff = always
	status = always
[core]
	quotePath = true
	autocrlf = input
	abbrev = 4
	commentChar = T
	logAllRefUpdates = false
[diff]
	noprefix = true
	external = false
	renames = copies
[feature]
	manyFiles = true
[grep]
	patternType = fixed
	lineNumber = true
[i18n]
	commitEncoding = ISO-8859-1
[log]
	showSignature = true
[merge]
	conflictStyle = zdiff3
	ff = false
[commit]
	cleanup = strip
	verbose = true
[safe]
	bareRepository = explicit
[status]
	branch = true
	showUntrackedFiles = no
[worktree]
	useRelativePaths = true
`

func TestATasksLifeIsTheSameHoweverGitIsSetUp(t *testing.T) {
	for name, c := range map[string]struct {
		config string
		env    []string
	}{
		"with opinions":    {config: opinionated, env: []string{"GIT_EXTERNAL_DIFF=false", "LANGUAGE=de"}},
		"in newer formats": {env: []string{"GIT_DEFAULT_HASH=sha256", "GIT_DEFAULT_REF_FORMAT=reftable"}}, // The latter from git 2.45.
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixtureWith(t, c.config, c.env...)
			ctx, task := t.Context(), f.create("r1.1")
			onto := space.Commits{"p": f.create("r1.2").land("echo theirs >a")}

			before := task.turn("true")
			after := task.turn("git checkout -q run; echo mine >a; echo new >é; git add .; git commit -qm Mine")
			assert.Equal(t, onto["p"], f.sh(f.repo, "git rev-parse run"), "an agent's commit is taken off the run's branch")
			diff, err := task.Diff(ctx, task.base, after.Trees)
			require.NoError(t, err)
			assert.Contains(t, diff.Patch, "--- /dev/null\n+++ b/é\n@@ -0,0 +1 @@\n+new\n")

			undone, err := task.Revert(ctx, after, space.Change{From: before, To: after})
			require.NoError(t, err)
			assert.Equal(t, before.Trees, undone.After)

			merged, conflicts, err := task.Merge(ctx, task.base, after.Trees, onto)
			require.NoError(t, err)
			unresolved, err := task.Unresolved(ctx, merged, conflicts)
			require.NoError(t, err)
			assert.Equal(t, []string{"a"}, unresolved)

			const message = "Thé work\n\nTurnlog-Log: log\nTurnlog-Head: 7 abc\n"
			task.sh(task.Root(), `git checkout -q --detach run~; echo other >a; git commit -qam Other --author 'Other <other@example.com>'
other=$(git rev-parse HEAD); git checkout -q --detach run; ! git cherry-pick $other`)
			commits, _, err := task.Commit(ctx, workspace.Draft{Base: onto, Trees: after.Trees, Message: message})
			require.NoError(t, err)
			require.NoError(t, task.Advance(ctx, onto, commits))
			require.NoError(t, remove(t, task))
			_, err = Checkouts{f.runner}.MergeBranch(ctx, f.repo, "run", "trunk", f.env)
			require.NoError(t, err)

			line, err := Archive{Env: f.env}.Blame(ctx, filepath.Join(f.repo, "é"), 1, "")
			require.NoError(t, err)
			assert.Equal(t, [3]string{commits["p"], "Test", message}, [3]string{line.Commit.ID, line.Commit.Author, line.Commit.Message})
			anchors, err := Anchors(ctx, f.repo, f.env)
			require.NoError(t, err)
			assert.Len(t, anchors, 1)
		})
	}
}

// From git 2.54 the configuration can name hooks too, and core.hooksPath does not turn those off.
func TestNoHookRunsWhereNoneShould(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `printf '#!/bin/sh\necho ran >>~/ran' >~/hook; chmod +x ~/hook; git config hook.mine.command ~/hook
for event in reference-transaction post-index-change post-checkout pre-commit prepare-commit-msg commit-msg post-commit; do
	ln -s ~/hook .git/hooks/$event; git config --add hook.mine.event $event
done`)
	spec := space.Spec{ID: "r1.1", Repositories: []space.Repository{{ID: "p", Path: f.repo, Branch: "run"}}, Executor: space.Executor{Kind: space.SSH}}
	far := task{fixture: f, Workspace: NewWorkspaces(filepath.Join(f.dir, "far"), "log", f.runner).Open(spec, f.env), base: space.Commits{"p": f.sh(f.repo, "git rev-parse run")}}
	_, err := far.Create(t.Context(), far.base)
	require.NoError(t, err)
	far.land("echo new >a")
	assert.NoFileExists(t, filepath.Join(f.dir, "ran"), "for an agent on another machine")

	near := f.create("r1.2")
	f.sh(f.dir, "rm ran")
	near.turn("echo newer >a")
	require.NoError(t, remove(t, near))
	assert.NoFileExists(t, filepath.Join(f.dir, "ran"), "to save files")
}

func TestUndoUsesNoMergeDriverWhereverOneIsNamed(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `echo '* merge=union' | tee .gitattributes .git/info/attributes >~/attributes; git add .; git commit -qm Attributes
git config core.attributesFile ~/attributes; git config attr.tree trunk; git config merge.default union`)
	f.env = append(f.env, "GIT_ATTR_SOURCE=trunk")
	task := f.create("r1.1")
	change := space.Change{From: task.turn("true"), To: task.turn("echo agent >a")}
	present := task.turn("echo person >a")

	undone, err := task.Revert(t.Context(), present, change)
	require.NoError(t, err)
	assert.Equal(t, present.Trees, undone.After)
	assert.Len(t, undone.Skipped, 1)
}

func TestASubmoduleThatDiffsIgnoreStillCountsAsAChange(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `git clone -q . ../lib; git -C ../lib commit -q --allow-empty -m Second; git -c protocol.file.allow=always submodule -q add ../lib lib
git config -f .gitmodules submodule.lib.ignore all; git add .gitmodules; git commit -qm Submodule; git branch -f run`)
	task := f.create("r1.1")
	change := space.Change{From: task.turn("true"), To: task.turn("git -C lib checkout -q HEAD~")}
	f.sh(f.repo, "git gc -q") // Or the trees are compared without git.

	same, err := task.Same(t.Context(), task.base, change.To.Trees)
	require.NoError(t, err)
	assert.False(t, same)
	diff, err := task.Diff(t.Context(), task.base, change.To.Trees)
	require.NoError(t, err)
	assert.Contains(t, diff.Patch, "+Subproject commit")
	undone, err := task.Revert(t.Context(), change.To, change)
	require.NoError(t, err)
	assert.Equal(t, []string{"lib"}, undone.Restored)
}

func TestLandingsAndMergesAreSignedAndSnapshotsNeedNoKey(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `touch mine; git add mine; git commit -qm Mine; git config commit.gpgSign true; git config gpg.program ~/gpg`)
	task := f.create("r1.1")
	_, err := task.commit("echo new >a")
	assert.ErrorContains(t, err, "gpg")
	_, _, err = task.Merge(t.Context(), task.base, task.turn("true").Trees, task.base)
	require.NoError(t, err)

	f.sh(f.dir, `cat >gpg <<'END'
#!/bin/sh
cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\n-----END PGP SIGNATURE-----\n'
END
chmod +x gpg`)
	task.land("true")
	_, err = Checkouts{f.runner}.MergeBranch(t.Context(), f.repo, "run", "trunk", append(f.env, "GIT_CONFIG=/nowhere"))
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(f.sh(f.repo, "git cat-file commit run; git cat-file commit trunk"), "gpgsig"))
}

func TestARepositoryOfAnotherUserIsRefusedInGitsWords(t *testing.T) {
	f := newFixture(t)
	f.env = append(f.env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	_, err := Checkouts{}.Inspect(t.Context(), f.repo, f.env)
	assert.Contains(t, refusal(t, err).Message, "safe.directory")

	f.env = append(f.env, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*")
	assert.NotEmpty(t, f.create("r1.1").land("echo new >a"))
}

func TestAServerThatHasLostItsLockNotesNoIndex(t *testing.T) {
	f := newFixture(t)
	task := f.create("r1.1")
	stale := task.turn("echo old >a").Trees["p"]
	successor := f.open("r1.1")

	require.NoError(t, task.Workspace.(*worktree).withFiles(t.Context(), func(frozen files) error {
		// It froze once git had named its tree. Another takes the lock away, and saves newer files.
		f.sh(frozen.state, "rm "+lockFile)
		f.sh(task.Root(), "echo newer >a")
		_, err := successor.Snapshot(t.Context(), "next")
		frozen.noteIndexTree(stale)
		assert.Error(t, frozen.shareIndex(t.Context()))
		return err
	}))
	assert.Equal(t, "newer", f.sh(f.repo, "git show "+task.turn("true").Trees["p"]+":a"))
}
