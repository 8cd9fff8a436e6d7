// Package packaging holds what scripts/dist ships beside the binary, and the tests of what it builds.
package packaging

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

// Checking types from source finds what compiling for a platform would, in a fraction of the time.
func TestTheCodeIsSoundForOtherPlatforms(t *testing.T) {
	for _, platform := range []string{"darwin/arm64", "linux/arm64"} {
		system, architecture, _ := strings.Cut(platform, "/")
		loaded, err := packages.Load(&packages.Config{
			Context: t.Context(), Dir: "../..", Mode: packages.LoadTypes | packages.NeedDeps,
			Env: append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0"),
		}, "./...")
		require.NoError(t, err)
		require.NotEmpty(t, loaded)
		for each := range packages.Postorder(loaded) {
			assert.Empty(t, each.Errors, "%s on %s", each.PkgPath, platform)
		}
	}
}
