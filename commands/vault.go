package commands

import (
	"slices"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/redact"
)

// Vault keeps what work needs but the log must never hold.
type Vault interface {
	// Keep stores an environment under a name, such as a scope, in place of any earlier one.
	Keep(name string, environment Environment) error
	// Learn adds to the Known pairs of what was kept under a name.
	Learn(name string, pairs []string) error
	// Declare has the values of these variables masked in every scope, whatever their names suggest.
	Declare(names []string) error
	// Environment returns what was kept under a name. If nothing was, it is empty.
	Environment(name string) (Environment, error)
}

// Environment is NAME=value pairs.
type Environment struct {
	Shell  []string            `json:"shell"`            // Of the shell that started the work.
	Agents map[string][]string `json:"agents,omitempty"` // What each agent's definition adds.
	// Known holds pairs that no program is given, such as those of a copied .env, so that their secrets are masked too.
	Known []string `json:"known,omitempty"`
	// Secrets names the variables of Shell whose values are masked, whatever they are called or look like.
	Secrets []string `json:"secrets,omitempty"`
}

// Value returns what Shell has under a name.
func (e Environment) Value(name string) string {
	for _, pair := range slices.Backward(e.Shell) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// IsOwnVariable reports whether a variable would let an agent act as the operator or reach the log.
func IsOwnVariable(name string) bool {
	return slices.Contains([]string{"TURNLOG_TOKEN", "TURNLOG_URL", "TURNLOG_DATABASE_URL"}, name)
}

// RedirectsGit reports whether a variable would point git away from a workspace, or change how it reads its
// arguments. Git sets several of them for a hook or an alias, which may be what starts a run.
func RedirectsGit(name string) bool {
	return slices.Contains([]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_CONFIG", "GIT_ATTR_SOURCE",
		"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS", "GIT_DIFF_OPTS",
	}, name)
}

// Pairs returns everything in it.
func (e Environment) Pairs() []string {
	pairs := slices.Concat(e.Shell, e.Known)
	for _, added := range e.Agents {
		pairs = append(pairs, added...)
	}
	return pairs
}

// RefuseSecrets refuses commands that hold one of env's secrets or anything shaped like a token.
// The log pins a command as it will be run, so masking it is no way out.
func RefuseSecrets(env []string, what string, commands ...string) error {
	redactor := redact.New(redact.Values(env)...)
	for _, command := range commands {
		if masked := redactor.String(command); masked != command {
			return domain.Invalid("secret-in-command", "%s holds a secret (%s), and would be recorded: pass it in an environment variable instead", what, masked)
		}
	}
	return nil
}
