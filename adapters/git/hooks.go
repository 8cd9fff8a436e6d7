package git

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
)

// noHooks turns off the hooks of every command that Turnlog runs, and a file system monitor, which is one too.
// The path covers those that are files, and the rest those that the configuration names.
var noHooks = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false",
	"hook.reference-transaction.enabled=false", "hook.post-index-change.enabled=false", "hook.post-checkout.enabled=false",
	"hook.pre-commit.enabled=false", "hook.prepare-commit-msg.enabled=false", "hook.commit-msg.enabled=false",
	"hook.post-commit.enabled=false", "hook.post-merge.enabled=false",
}

// withoutHooks returns an environment in which git runs none of a repository's hooks.
func withoutHooks(env []string) []string {
	const variable = "GIT_CONFIG_PARAMETERS="
	theirs := ""
	for _, pair := range env {
		if settings, ok := strings.CutPrefix(pair, variable); ok {
			theirs = settings
		}
	}
	return append(slices.Clip(env), variable+strings.TrimSpace(theirs+" '"+strings.Join(noHooks, "' '")+"'"))
}

// listsHooks is set for a git whose configuration can name hooks. Asking once spares each task a process.
var listsHooks = sync.OnceValue(func() bool {
	version, err := Version(context.Background())
	return err == nil && !isOlder(version, 54)
})

// hasHook reports whether an event has a hook.
func (g git) hasHook(ctx context.Context, event string) bool {
	if g.hooks = true; listsHooks() {
		return g.do(ctx, "hook", "list", event) == nil
	}
	// Git refuses to name a path under core.hooksPath=/dev/null, where there is no hook either.
	file, _ := g.text(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks/"+event)
	return exists(file)
}

// HasCommitHook reports whether a commit in a checkout would run a hook that can refuse it.
func HasCommitHook(ctx context.Context, root string, env []string) bool {
	g := newGit(root, env)
	return g.hasHook(ctx, "pre-commit") || g.hasHook(ctx, "commit-msg")
}
