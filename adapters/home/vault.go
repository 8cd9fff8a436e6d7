package home

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/redact"
)

// Vault is a commands.Vault of files that only the user can read. Several servers may share it.
type Vault struct {
	files Files
	own   []string // The server's environment, whose secrets are masked in every scope.

	mu        sync.Mutex
	redactors map[string]builtRedactor
}

// builtRedactor serves for as long as no server has changed the files that it was built from.
type builtRedactor struct {
	*redact.Redactor
	from [2]edition
}

// edition tells one write of a file from another. A missing file has the zero edition.
type edition struct {
	inode         uint64
	size, written int64
}

// Vault returns the log's vault. env is the server's own environment.
func (f Files) Vault(env []string) *Vault {
	return &Vault{files: f, own: env, redactors: map[string]builtRedactor{}}
}

func (v *Vault) path(name string) string {
	return v.files.home.path("secrets", v.files.logID, name+".json")
}

func (v *Vault) edition(name string) edition {
	info, err := os.Stat(v.path(name))
	if err != nil {
		return edition{}
	}
	return edition{info.Sys().(*syscall.Stat_t).Ino, info.Size(), info.ModTime().UnixNano()}
}

// Keep stores an environment, less Turnlog's own secrets and what would point a program's git at the user's checkout.
func (v *Vault) Keep(name string, environment commands.Environment) error {
	environment.Shell = slices.DeleteFunc(slices.Clone(environment.Shell), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return commands.IsOwnVariable(name) || commands.RedirectsGit(name)
	})
	return v.write(name, func() (commands.Environment, error) { return environment, nil })
}

// Learn has more secrets masked.
func (v *Vault) Learn(name string, pairs []string) error {
	return v.add(name, pairs, func(e *commands.Environment) *[]string { return &e.Known })
}

// declared is where the names are kept that something has called secret. No scope is named so.
const declared = "declared-secrets"

// Declare has the values of more variables masked everywhere.
func (v *Vault) Declare(names []string) error {
	return v.add(declared, names, func(e *commands.Environment) *[]string { return &e.Secrets })
}

// add puts entries into a list of an environment. It writes nothing if all are there, as they mostly are.
func (v *Vault) add(name string, entries []string, listOf func(*commands.Environment) *[]string) error {
	missing := func(from commands.Environment) []string {
		return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return slices.Contains(*listOf(&from), entry) })
	}
	if environment, err := v.Environment(name); err != nil || len(missing(environment)) == 0 {
		return err
	}
	return v.write(name, func() (commands.Environment, error) {
		environment, err := v.Environment(name)
		*listOf(&environment) = append(*listOf(&environment), missing(environment)...)
		return environment, err
	})
}

// write stores what next returns, while no other server writes.
func (v *Vault) write(name string, next func() (commands.Environment, error)) error {
	ctx, unlock, err := v.files.Lock(context.Background(), "vault")
	if err != nil {
		return err
	}
	defer unlock()
	environment, err := next()
	if err != nil {
		return err
	}
	content, err := json.Marshal(environment)
	if err != nil {
		return err
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(v.path(name)), 0o700), commands.Fenced(ctx)); err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.redactors, name)
	return writePrivate(v.path(name), content)
}

// Environment returns what Keep stored.
func (v *Vault) Environment(name string) (environment commands.Environment, err error) {
	content, err := os.ReadFile(v.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return environment, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &environment)
	}
	if err != nil {
		return environment, fmt.Errorf("read the environment of %s: %w", name, err)
	}
	return environment, nil
}

// Redactor returns what masks the secrets of a scope's environment and of the server's.
func (v *Vault) Redactor(scope string) (*redact.Redactor, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	from := [2]edition{v.edition(scope), v.edition(declared)}
	if built, ok := v.redactors[scope]; ok && built.from == from {
		return built.Redactor, nil
	}
	environment, err := v.Environment(scope)
	if err != nil {
		return nil, err
	}
	known, err := v.Environment(declared)
	if err != nil {
		return nil, err
	}
	pairs := slices.Concat(v.own, environment.Pairs())
	for _, pair := range slices.Clone(pairs) {
		if name, value, _ := strings.Cut(pair, "="); slices.Contains(known.Secrets, name) {
			pairs = append(pairs, "SECRET="+value)
		}
	}
	values := redact.Values(pairs)
	for _, name := range environment.Secrets {
		values = append(values, strings.TrimSpace(environment.Value(name)))
	}
	v.redactors[scope] = builtRedactor{redact.New(values...), from}
	return v.redactors[scope].Redactor, nil
}
