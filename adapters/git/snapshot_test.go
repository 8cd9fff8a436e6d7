package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	space "github.com/turnlog/turnlog/domain/workspace"
)

func TestASnapshotHoldsTheFilesWhateverAnAgentDidToGit(t *testing.T) {
	for _, c := range []struct{ script, want string }{
		{`mv a é; rm -r d; echo x >d; ln -s d link`, ".gitignore d link é"},
		{`rm a; mkdir a; echo x >a/x; mv d e; ln -s e d`, ".gitignore a/x d e/b"},
		{`git checkout -qb mine; git rm -q a; git commit -qm gone; echo x >new`, ".gitignore d/b new"},
		{`git update-index --assume-unchanged a; rm a`, ".gitignore d/b"},
		{`echo x >x.log; echo y >y.log; git add -f y.log`, ".gitignore a d/b y.log"},
		{`echo a >.gitignore`, ".gitignore a d/b"},
		{`touch "$(git rev-parse --git-path index.lock)" new; rm .git; mkfifo io`, ".gitignore a d/b new"},
		{`echo junk >"$(git rev-parse --git-path index)"; touch new x.log`, ".gitignore a d/b new"},
	} {
		t.Run(c.script, func(t *testing.T) {
			f := newFixture(t)
			assert.Equal(t, c.want, f.files(f.create("r1.1").turn(c.script)))
		})
	}
}

func TestASnapshotNeedsNoHookOrIdentityAndSurvivesGarbageCollection(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `for hook in pre-commit reference-transaction; do printf '#!/bin/sh\nexit 1' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done
rm ~/.gitconfig; git config user.useConfigOnly true; git config core.ignoreStat true`)
	task := f.create("r1.1")
	first, second := task.turn("echo ONE >a"), task.turn("echo 1ne >a") // The same size, in the same second.
	require.NoError(t, remove(t, task))
	assert.Equal(t, "ONE\n1ne", f.sh(f.repo, fmt.Sprintf("rm .git/hooks/ref*; git gc -q --prune=now; git show %s:a %s:a", first.Trees["p"], second.Trees["p"])))
}

func TestWhatASnapshotLeavesOutIsNamedAndNeverRemoved(t *testing.T) {
	f := newFixture(t)
	task := f.create("r1.1")
	before := task.turn("true")
	after := task.turn(`echo x >x.log; dd if=/dev/null of=big bs=1 seek=105000000 2>/dev/null; git init -q inner`)
	assert.Equal(t, before.Trees, after.Trees)
	assert.Equal(t, []space.Omission{{Repository: "p", Path: "big", Reason: "oversized"}, {Repository: "p", Path: "inner/", Reason: "nested-repository"}, {Repository: "p", Path: "x.log", Reason: "ignored"}}, after.LeftOut)
	assert.ErrorContains(t, remove(t, task), "big")
	assert.FileExists(t, filepath.Join(task.Root(), "big"))
}

func TestFilesThatAnAgentIgnoresLaterAreDropped(t *testing.T) {
	f := newFixture(t)
	task := f.create("r1.1")
	task.turn("mkdir junk; touch junk/x")
	assert.Equal(t, ".gitignore a d/b", f.files(task.turn("echo junk >>.gitignore")))
}

func TestCopiedAndSetUpFilesStayOutOfSnapshots(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `echo secret >.env; mkdir conf; echo secret >conf/x.log; echo edited >a`)
	task := f.create("r1.1", ".env", "./conf/", "a", "missing")
	task.sh(task.Root(), `mkdir gen; touch gen/made; echo changed >d/b`)
	require.NoError(t, task.DisownChanges(t.Context()))
	assert.Equal(t, "secret\nsecret\none\ntwo", f.sh(task.Root(), "cat .env conf/x.log gen/made a d/b"))

	assert.Equal(t, "a d/b gen/mine", f.files(task.turn("git add -f .; rm .gitignore; touch gen/mine")))
	_, err := ReadCopied(space.Repository{Path: f.repo, Copy: []string{"../.gitconfig"}})
	assert.Equal(t, "invalid-config", refusal(t, err).Code)
}

func TestRestoreSavesWhatItReplacesAndMovesNoBranch(t *testing.T) {
	f := newFixture(t)
	task := f.create("r1.1")
	wanted := task.turn("echo wanted >new")
	mine := f.sh(task.Root(), `git checkout -qb mine; git add .; git commit -qm mine; echo later >new; touch extra kept.log; git rev-parse HEAD`)

	require.NoError(t, task.Restore(t.Context(), task.base, wanted.Trees))
	assert.Equal(t, "A  new\n!! kept.log", f.sh(task.Root(), "git status --porcelain --ignored"))
	assert.Equal(t, mine+"\nlater", f.sh(f.repo, "git rev-parse mine; git show refs/turnlog/log/r1.1/displaced:new"))
}

func TestAnyFilesComeBackFromTheirSnapshot(t *testing.T) {
	f := newFixture(t)
	task := f.create("r1.1")
	path := rapid.SampledFrom([]string{"a", "d", "d/b", "a/x", "'-n é'", "d/b/c"})
	change := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf(`p=%s; rm -rf -- "$p"; mkdir -p -- "$(dirname -- "$p")" && %s || true`, path.Draw(t, "path"), rapid.SampledFrom([]string{
			`true`, `echo 1 >"$p"`, `printf '\0' >"$p"`, `echo 2 >"$p" && chmod +x "./$p"`, `ln -s -- nowhere "$p"`,
		}).Draw(t, "change"))
	})
	const listing = `find . -path ./.git -prune -o -type l -print -o -type f -perm -100 -print -o -type f -exec cksum {} + | sort`
	script := rapid.Map(rapid.SliceOfN(change, 1, 5), func(changes []string) string { return strings.Join(changes, "\n") })
	for seed := range 25 {
		snapshot := task.turn(script.Example(2 * seed))
		want := f.sh(task.Root(), listing)
		f.sh(task.Root(), script.Example(2*seed+1))
		require.NoError(t, task.Restore(t.Context(), task.base, snapshot.Trees))
		require.Equal(t, want, f.sh(task.Root(), listing), "seed %d", seed)
	}
}

func TestWorktreesComeAndGoInParallelAndLeaveTheUsersOwnAlone(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `git worktree add -q --detach ../unmounted; rm -r ../unmounted; git sparse-checkout set --no-cone /a; mkdir ../outside; touch ../outside/file`)
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			task := f.create(fmt.Sprint("r1.", i))
			f.sh(task.Root(), `test -f d/b; ln -s ~/outside link; mkdir -p cache/x; touch cache/x/y; chmod -R a-w cache`)
			assert.NoError(t, remove(t, task))
			assert.NoError(t, remove(t, task))
			assert.NoDirExists(t, task.Root())
		})
	}
	all.Wait()
	assert.Equal(t, "unmounted\nfile", f.sh(f.repo, "ls .git/worktrees; ls ../outside"))
}

func TestCreateFinishesAHalfMadeWorktreeAndDeletesNoWork(t *testing.T) {
	f := newFixture(t)
	task := f.create("r1.1")
	f.sh(task.Root(), "touch work")
	assert.Contains(t, f.files(f.create("r1.1").turn("true")), "work")

	f.sh(f.repo, "rm -r .git/worktrees")
	again := f.create("r1.1")
	require.Len(t, again.warnings, 1)
	assert.Equal(t, "1", f.sh(again.Root(), "ls ../r1.1-*/work | grep -c work"))

	require.NoError(t, os.Remove(again.Workspace.(*worktree).file(readyFile)))
	f.sh(task.Root(), "rm a")
	assert.Equal(t, ".gitignore a d/b", f.files(f.create("r1.1").turn("true")))
}

func TestSubmodulesAreFilledFromTheCheckoutOrNamed(t *testing.T) {
	f := newFixture(t)
	config := f.sh(f.repo, `git clone -q . ../lib; for name in have lack; do git -c protocol.file.allow=always submodule -q add ../lib $name; done
git commit -qm Submodules; git branch -f run; git submodule -q deinit lack; rm -rf ../lib; cat .git/config`)
	clean, edited := f.create("r1.1"), f.create("r1.2")
	assert.Equal(t, "one", f.sh(clean.Root(), "cat have/a"))
	require.Len(t, clean.warnings, 1)
	assert.Contains(t, clean.warnings[0], "submodule lack")

	assert.Equal(t, "a", f.sh(f.repo, "git diff-tree --no-commit-id --name-only "+clean.land("echo x >a")))
	require.NoError(t, remove(t, clean))
	f.sh(edited.Root(), "echo x >have/a")
	assert.ErrorContains(t, remove(t, edited), "have/ (edited-submodule)")
	assert.Equal(t, config, f.sh(f.repo, "test -f have/a; cat .git/config"))
}

func TestCopyFollowsOnlyTheUsersOwnLinks(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `mkdir ~/keys; echo private >~/keys/id; ln -s ~/keys/id file; ln -s ~/keys folder; git add .; git commit -qm Links; ln -s ~/keys/id .env`)
	task := f.create("r1.1", "file", "folder/id", ".env") // The run's branch has neither link.
	assert.Equal(t, ".env", f.sh(task.Root(), "grep -rl private . | cut -c3-"))
}
