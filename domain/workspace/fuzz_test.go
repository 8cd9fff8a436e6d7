package workspace

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
)

func FuzzRemote(f *testing.F) {
	for _, seed := range []string{"https://u:p%40w@host:8443/o/n.git/", "git@host:o/n.git", "ssh://git@[::1]/~/n", "file:///a/b", "ext::sh -c x", "git://-h/x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		remote, err := Locator{RemoteURL: raw}.Remote()
		if err != nil {
			return
		}
		require.Regexp(t, `^((https?|ssh|git|file):|\w[\w.@-]*:[^:])`, remote.URL, "git takes it for neither an option nor a helper")
		require.False(t, strings.ContainsFunc(remote.URL, unicode.IsControl))
		again, err := Locator{RemoteURL: remote.URL}.Remote()
		if len(remote.URL) <= maxURL { // Escapes can lengthen it.
			require.NoError(t, err, remote.URL)
			require.Equal(t, Remote{URL: remote.URL}, again, "what is kept holds no credentials")
		}
	})
}

func FuzzSourceName(f *testing.F) {
	f.Add("../my répo.git")
	f.Fuzz(func(t *testing.T, name string) {
		clean := cleanName(name)
		require.Equal(t, clean, cleanName(clean))
		require.True(t, clean == "" || filepath.IsLocal(clean) && filepath.Base(clean) == clean && clean != ".git", clean)
	})
}

func TestARemoteNeedsAPathBesideItsSlashes(t *testing.T) {
	_, err := Locator{RemoteURL: "git@host:/"}.Remote()
	require.ErrorIs(t, err, errURL)
}
