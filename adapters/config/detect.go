package config

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain/savedtext"
)

// habits are how a repository is installed and checked, as far as its files show.
type habits struct {
	setup, gates []string
	warnings     []string // Of files that could not be read.
}

// folder is a repository's root.
type folder string

// text returns the start of a file, in which only words of ASCII are looked for, or "" if it cannot be read.
func (f folder) text(name string) string {
	file, err := open(filepath.Join(string(f), name))
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, maxSize))
	return savedtext.Decode(string(start))
}

// manifest returns package.json.
func (f folder) manifest() (gjson.Result, error) {
	text, err := readText(filepath.Join(string(f), "package.json"))
	if err != nil {
		return gjson.Result{}, err
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return gjson.Result{}, savedtext.JSONFault(text, err)
	}
	return gjson.Parse(text), nil
}

func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(string(f), name))
		return err == nil
	})
}

// detect looks at the root or, if that shows nothing, at each folder in it.
func detect(root string) habits {
	found := folder(root).habits()
	if len(found.setup)+len(found.gates) > 0 {
		return found
	}
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		inside := func(commands []string) []string {
			for i, command := range commands {
				commands[i] = "(cd " + shellquote.Join("./"+entry.Name()) + " && " + command + ")"
			}
			return commands
		}
		own := folder(filepath.Join(root, entry.Name())).habits()
		found.setup, found.gates = append(found.setup, inside(own.setup)...), append(found.gates, inside(own.gates)...)
		found.warnings = append(found.warnings, own.warnings...)
	}
	return found
}

func (f folder) habits() habits {
	found := f.node()
	for _, tool := range []struct {
		file, setup string
		gates       []string
	}{
		{"go.mod", "go mod download", []string{"go vet ./...", "go test ./..."}},
		{"Cargo.toml", "cargo fetch", []string{"cargo test"}},
		{"uv.lock", "uv sync --frozen", f.pytest("uv")},
		{"poetry.lock", "poetry install", f.pytest("poetry")},
		{"Gemfile.lock", "bundle install", nil},
	} {
		if f.has(tool.file) {
			found.setup, found.gates = append(found.setup, tool.setup), append(found.gates, tool.gates...)
		}
	}
	// A Makefile that runs the tests knows better than a guess, and would run them twice.
	if targets := f.makeTargets(); slices.Contains(targets, "make test") || len(found.gates) == 0 {
		found.gates = targets
	}
	return found
}

func (f folder) node() (found habits) {
	if !f.has("package.json") {
		return found
	}
	manifest, err := f.manifest()
	if err != nil {
		found.warnings = []string{"No gates were taken from " + located(filepath.Join(string(f), "package.json"), err)}
	}
	manager, install := "npm", "npm install --no-package-lock"
	switch {
	case f.has("pnpm-lock.yaml"):
		manager, install = "pnpm", "pnpm install --frozen-lockfile"
	case f.has("yarn.lock") && f.has(".yarnrc.yml"):
		manager, install = "yarn", "yarn install --immutable"
	case f.has("yarn.lock"):
		manager, install = "yarn", "yarn install --frozen-lockfile"
	case f.has("bun.lock", "bun.lockb"):
		manager, install = "bun", "bun install --frozen-lockfile"
	case f.has("package-lock.json", "npm-shrinkwrap.json"):
		install = "npm ci"
	}
	found.setup = []string{install}
	for _, name := range []string{"lint", "typecheck", "build", "test"} {
		if script := manifest.Get("scripts." + name).Str; script != "" && !noCheck.MatchString(script) {
			found.gates = append(found.gates, manager+" run "+name)
		}
	}
	if at := slices.Index(found.gates, "npm run test"); at >= 0 {
		found.gates[at] = "npm test"
	}
	return found
}

// noCheck is npm's placeholder, which always fails, or a script that never ends.
var noCheck = regexp.MustCompile(`no test specified|--watch(All)?( |$)`)

func (f folder) pytest(runner string) []string {
	if !strings.Contains(f.text("pyproject.toml"), "pytest") {
		return nil
	}
	return []string{runner + " run pytest"}
}

var makeRule = regexp.MustCompile(`(?m)^([\w -]+)::?(?:[^=]|$)`)

func (f folder) makeTargets() (gates []string) {
	var targets []string
	for _, rule := range makeRule.FindAllStringSubmatch(cmp.Or(f.text("GNUmakefile"), f.text("makefile"), f.text("Makefile")), -1) {
		targets = append(targets, strings.Fields(rule[1])...)
	}
	for _, target := range []string{"lint", "check", "test"} {
		if slices.Contains(targets, target) {
			gates = append(gates, "make "+target)
		}
	}
	return gates
}
