package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/domaintest"
)

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

func TestALocatorIsCheckedForItsExecutor(t *testing.T) {
	for _, c := range []struct {
		Locator
		on   ExecutorKind
		code string
	}{
		{Locator{Kind: "folder", LocalPath: "/a", DisplayName: "b"}, InPlace, ""},
		{Locator{Kind: "folder", LocalPath: "/a"}, SSH, "folder-unsupported"},
		{Locator{Kind: "folder", LocalPath: "/a", BaseBranch: "main"}, "", "invalid-source"},
		{Locator{Kind: "folder"}, "", "invalid-source"},
		{Locator{Kind: "remote_repository", RemoteURL: "h:a"}, "", "invalid-source"},
		{Locator{Kind: "repository"}, "", "invalid-source"},
		{Locator{Kind: "repository", LocalPath: "/a", RepositoryID: "p1"}, "", "invalid-source"},
		{Locator{Kind: "repository", LocalPath: "/a", DisplayName: "b"}, "", "invalid-source"},
		{Locator{Kind: "repository", LocalPath: "https://me:secret@host/a"}, "", "invalid-source"},
		{Locator{Kind: "repository", LocalPath: "/a", CheckoutBranch: "next"}, Container, ""},
		{Locator{Kind: "repository", LocalPath: "/a", CheckoutBranch: "next"}, InPlace, "invalid-source"},
	} {
		assert.Equal(t, c.code, codeOf(c.Check(Executor{Kind: c.on})), "%+v", c)
	}
}

func TestABranchIsNeverAnOptionOrARevision(t *testing.T) {
	assert.NoError(t, checkBranch("release/1.2_x-y"))
	for _, name := range []string{"--orphan", "-b", "a..b", "a.lock", "a/", "a//b", "a/.b", "a b", "a^", "a@{1}", "HEAD", "a\n", strings.Repeat("a", 256)} {
		assert.Equal(t, "invalid-branch", codeOf(checkBranch(name)), name)
	}
}

func TestAURLLosesItsCredentialsAndIsNeverAnOption(t *testing.T) {
	for raw, want := range map[string]Remote{
		" HTTPS://me:s%40cret@host/o/n.git/\r\n": {"https://host/o/n.git", "me", "s@cret"},
		"https://secret@host:8443/o/n":           {"https://host:8443/o/n", "secret", ""},
		"ssh://git@host/o/n":                     {URL: "ssh://git@host/o/n"},
		"git@host:o/n.git":                       {URL: "git@host:o/n.git"},
		"file:///srv/my lib":                     {URL: "file:///srv/my%20lib"},
	} {
		got, err := Locator{RemoteURL: raw}.Remote()
		require.NoError(t, err, raw)
		assert.Equal(t, want, got)
	}
	for _, raw := range []string{
		"--upload-pack=secret", "-secret:a", "host:-secret", "ssh://-secret/a", "ssh://-secret@host/a", "ext::secret", "ext://secret/a", "/secret",
		"ssh://me:secret@host/a", "me:secret@host:a", "git://secret@host/a", "https://host/a?token=secret", "https://me:secret@host", "https://me:secret%0A@host/a",
		"https://me:123/secret@host/a", "https://me:/secret@host/a",
	} {
		_, err := Locator{RemoteURL: raw}.Remote()
		require.Equal(t, "invalid-url", codeOf(err), raw)
		assert.NotContains(t, err.Error(), "secret")
	}
	_, err := Locator{GitHubURL: "git@host:Owner/name.git", ProviderOwner: "owner", ProviderName: "name"}.Remote()
	require.NoError(t, err)
	_, err = Locator{GitHubURL: "git@host:owner/name.git", ProviderOwner: "other"}.Remote()
	assert.Equal(t, "invalid-source", codeOf(err))
}

func repository(path, base, checkout string) Source {
	return Source{Repository: Repository{Path: path}, BaseBranch: base, CheckoutBranch: checkout, Into: base}.Named(Executor{})
}

func TestASourceIsNewARepeatOrAConflict(t *testing.T) {
	folder := func(path, name string) Source {
		source, err := NewFolder(path, name)
		require.NoError(t, err)
		return source
	}
	held := []Source{repository("/a/lib", "main", ""), repository("/a/lib", "main", "next"), folder("/notes", "")}
	for _, c := range []struct {
		Source
		want string
	}{
		{repository("/a/lib", "old", ""), "true"},
		{repository("/a/lib", "main", "main"), "false"},
		{repository("/a/lib", "old", "next"), "duplicate-source"},
		{repository("/b/lib", "main", ""), "source-name-taken"},
		{folder("/a/lib", ""), "true"},
		{folder("/notes", "notes"), "false"},
		{folder("/notes", "other"), "duplicate-source"},
		{folder("/other/Notes", ""), "source-name-taken"},
	} {
		isNew, err := c.Fit(held)
		assert.Equal(t, c.want, cmp.Or(codeOf(err), fmt.Sprint(isNew)), "%+v", c)
	}
	assert.Equal(t, "turnlog/r1", repository("/b/lib", "main", "").LandingBranch("r1", held))
	assert.Equal(t, "turnlog/r1-v-1", repository("/a/lib", "v/1", "").LandingBranch("r1", held))
	assert.Equal(t, "next", held[1].LandingBranch("r1", nil))
}

func TestAnyNameIsOneVisibleFolderUnderTheRoot(t *testing.T) {
	domaintest.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a./-: é\\\n")))
		names := []string{repository(text.Draw(t, "path"), text.Draw(t, "branch"), "").Folder}
		if folder, err := NewFolder("/"+text.Draw(t, "folder"), text.Draw(t, "name")); err == nil {
			names = append(names, folder.Folder)
		}
		for _, name := range names {
			require.True(t, filepath.IsLocal(name) && filepath.Base(name) == name && name[0] != '.' && name[0] != '-', "%q", name)
		}
	})
}

func TestAnUnseenRepositoryIsOnlyTheOneThatItNames(t *testing.T) {
	for _, c := range []struct{ asked, found, code string }{
		{"../lib/", "/home/me/lib", ""},
		{"~/lib", "/home/me/lib", ""},
		{"~/lib", "/home/me", "invalid-source"},
		{"/lib", "/home/me/lib", "invalid-source"},
	} {
		unseen, err := Locator{LocalPath: c.asked}.Unseen("/home/me/shop")
		require.NoError(t, err)
		assert.Equal(t, c.code, codeOf(Source{Repository: Repository{Path: c.found}}.CheckIs(unseen)), c.asked)
	}
	_, err := Locator{RemoteURL: "https://token@example.com/lib"}.Unseen("/")
	assert.Equal(t, "invalid-url", codeOf(err))
}
