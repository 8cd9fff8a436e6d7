package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"

	"github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain"
)

var envFile = regexp.MustCompile(`(^|/)(\.env(\.[\w.-]+)?|\.envrc|\.npmrc|\.dev\.vars)$`)

// Draft returns the turnlog.toml that suits a repository with these ignored files, and warns of files that it could not read.
func Draft(root string, ignored []string) (content string, warnings []string) {
	found := detect(root)
	draft := struct {
		Setup string   `toml:"setup" comment:"Runs in each new worktree, and again when a lockfile changes."`
		Gates []string `toml:"gates" comment:"Every task must pass these before it lands."`
		Copy  []string `toml:"copy" comment:"Ignored files that a worktree needs. They never land."`
	}{Setup: strings.Join(found.setup, " && "), Gates: found.gates}
	for _, name := range ignored {
		if envFile.MatchString(name) {
			draft.Copy = append(draft.Copy, literal.Replace(name))
		}
	}
	encoded, _ := toml.Marshal(draft) // Strings always encode.
	return string(encoded), found.warnings
}

// literal makes a path a pattern that matches only itself.
var literal = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

// Save writes a repository's turnlog.toml. It replaces one only if forced.
func Save(root, content string, force bool) error {
	path := filepath.Join(root, run.ProjectFile)
	if _, err := os.Lstat(path); err == nil && !force {
		return domain.Conflict("project-configured", "%s exists; --dry-run shows what would be written, and --force replaces it", path)
	}
	return renameio.WriteFile(path, []byte(content), 0o644)
}
