package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Executors are the user's own, by name.
type Executors map[string]space.Executor

// Find returns the executor that a name means. No name means a worktree.
func (e Executors) Find(name string) (space.Executor, error) {
	switch kind := space.ExecutorKind(name); kind {
	case "", space.Worktree:
		return space.Executor{}, nil
	case space.InPlace:
		return space.Executor{Name: name, Kind: kind}, nil
	}
	if executor, ok := e[name]; ok {
		return executor, nil
	}
	names := append([]string{string(space.Worktree), string(space.InPlace)}, slices.Sorted(maps.Keys(e))...)
	return space.Executor{}, domain.Invalid("unknown-executor", "there is no executor %q; choose one of: %s, or define it under [executors.NAME] in config.toml",
		name, strings.Join(names, ", "))
}

// executorTables are the [executors.NAME] tables of config.toml.
type executorTables map[string]executorTable

type executorTable struct {
	Kind      string    `doc:"Required. container, ssh, command, sprites, kubernetes or pool"`
	Image     string    `doc:"Required for a container. Its entry point is replaced by sh"`
	Engine    string    `doc:"For a container: docker (the default), podman, or the path of either"`
	CPUs      float64   `doc:"For a container: each task's limit"`
	Memory    string    `doc:"For a container: each task's limit, such as 4g"`
	Network   string    `doc:"For a container. With none, Turnlog's tools still work, but no hosted model does"`
	Host      string    `doc:"Required for ssh: anything that ssh takes. For a container: a remote engine, such as ssh://me@buildbox"`
	Command   []string  `doc:"Required for a command. It gives sh on its standard input and output, with no terminal"`
	Sprite    string    `doc:"Required for sprites, which runs: sprite exec -s SPRITE --no-port-forward OPTIONS -- sh"`
	Pod       string    `doc:"Required for kubernetes, which runs in a pod that you keep running: kubectl exec -i POD OPTIONS -- sh"`
	Options   []string  `doc:"More arguments for the engine's create, ssh, sprite or kubectl"`
	Hosts     []string  `doc:"Required for a pool, and its only key: the names of other executors, each with a capacity"`
	PassEnv   []string  `toml:"pass_env" doc:"The names of the variables of your shell that programs get there"`
	Path      []string  `doc:"Folders to put before PATH there. A shell over SSH reads no login profile"`
	Dir       string    `doc:"Turnlog's folder there. Default: ~/.cache/turnlog-executor"`
	Install   string    `doc:"A command that puts turnlog into $TURNLOG_BIN, if this binary cannot run there"`
	Capacity  *int      `doc:"How many tasks it takes at a time, over all runs. Default: no limit"`
	Reconnect *duration `doc:"How long it is tried before it counts as out of reach. Default: 2m"`
}

func (tables executorTables) executors(path string) (Executors, error) {
	executors := Executors{}
	for name, table := range tables {
		table.Kind = strings.ToLower(table.Kind)
		if err := table.check(name); err != nil {
			return nil, invalid("%s: executor %s: %v", path, name, err)
		}
		executors[name] = table.executor(name)
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		if pool := executors[name]; pool.Kind == space.Pool {
			var err error
			if pool.Hosts, err = executors.members(tables[name].Hosts); err != nil {
				return nil, invalid("%s: executor %s: %v", path, name, err)
			}
			executors[name] = pool
		}
	}
	return executors, nil
}

// kindKeys are the keys that only some kinds take. The first is required.
var kindKeys = map[string][]string{
	"container":  {"image", "engine", "host", "cpus", "memory", "network", "options"},
	"ssh":        {"host", "options"},
	"command":    {"command"},
	"sprites":    {"sprite", "options"},
	"kubernetes": {"pod", "options"},
	"pool":       {"hosts"},
}

// hostKeys are taken by every kind but a pool.
var hostKeys = []string{"dir", "install", "path", "pass_env", "capacity", "reconnect"}

var (
	memorySize   = regexp.MustCompile(`^(?i)\d+(\.\d+)?[bkmg]?b?$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// check refuses a key of another kind, since a limit that is silently ignored protects nothing.
func (t executorTable) check(name string) error {
	keys, known := kindKeys[t.Kind]
	given := map[string]bool{
		"image": t.Image != "", "engine": t.Engine != "", "host": t.Host != "", "cpus": t.CPUs != 0, "memory": t.Memory != "", "network": t.Network != "",
		"options": len(t.Options) > 0, "command": len(t.Command) > 0, "sprite": t.Sprite != "", "pod": t.Pod != "", "hosts": len(t.Hosts) > 0,
		"dir": t.Dir != "", "install": t.Install != "", "path": len(t.Path) > 0, "pass_env": len(t.PassEnv) > 0,
		"capacity": t.Capacity != nil, "reconnect": t.Reconnect != nil,
	}
	if known && t.Kind != "pool" {
		keys = slices.Concat(keys, hostKeys)
	}
	switch {
	case name == "" || name == string(space.Worktree) || name == string(space.InPlace):
		return errors.New("that name is built in")
	case !known:
		return fmt.Errorf("its kind is %q, and must be one of: %s", t.Kind, strings.Join(slices.Sorted(maps.Keys(kindKeys)), ", "))
	case !given[keys[0]]:
		return fmt.Errorf("the kind %s needs the key %s", t.Kind, keys[0])
	case !(t.CPUs >= 0 && t.CPUs <= 1<<16):
		return errors.New("cpus must be a number above zero")
	case t.Capacity != nil && (*t.Capacity < 1 || *t.Capacity > maxCapacity):
		return fmt.Errorf("capacity must be from 1 to %d", maxCapacity)
	case t.Reconnect != nil && t.Reconnect.length <= 0:
		return errors.New("reconnect must be above zero")
	case t.Memory != "" && !memorySize.MatchString(t.Memory):
		return fmt.Errorf("%q is no amount of memory, such as \"512m\" or \"4g\"", t.Memory)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if given[key] && !slices.Contains(keys, key) {
			return fmt.Errorf("the kind %s does not take the key %s", t.Kind, key)
		}
	}
	for _, word := range []string{t.Host, t.Image, t.Sprite, t.Pod} {
		if strings.HasPrefix(word, "-") {
			return fmt.Errorf("%q would be read as an option; those belong in options", word)
		}
	}
	if slices.ContainsFunc(t.PassEnv, func(name string) bool { return !variableName.MatchString(name) }) {
		return errors.New("pass_env takes the names of variables, without values")
	}
	return nil
}

func (t executorTable) executor(name string) space.Executor {
	e := space.Executor{Name: name, Kind: space.Piped, Command: t.Command, Dir: t.Dir, Path: t.Path, PassEnv: t.PassEnv, Install: t.Install}
	if t.Capacity != nil {
		e.Capacity = *t.Capacity
	}
	if t.Reconnect != nil {
		e.Reconnect = t.Reconnect.length
	}
	switch t.Kind {
	case "pool":
		e.Kind = space.Pool
	case "container":
		e.Kind, e.Host, e.Options = space.Container, t.Host, t.Options
		e.Engine, e.Image, e.CPUs, e.Memory, e.Network = cmp.Or(t.Engine, "docker"), t.Image, t.CPUs, t.Memory, t.Network
	case "ssh":
		e.Kind, e.Host, e.Options = space.SSH, t.Host, t.Options
	case "sprites":
		e.Command = slices.Concat([]string{"sprite", "exec", "-s", t.Sprite, "--no-port-forward"}, t.Options, []string{"--", "sh"})
	case "kubernetes":
		e.Command = slices.Concat([]string{"kubectl", "exec", "-i", t.Pod}, t.Options, []string{"--", "sh"})
	}
	return e
}
