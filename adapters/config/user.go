package config

import (
	"github.com/turnlog/turnlog/commands/agent"
)

// User is the user's own configuration.
type User struct {
	Agents agent.Configuration
	Notify []string // The command that is told of decisions and ended runs, if any.

	Executors Executors
	Relay     Relay

	compound map[string]any
}

// userFile is config.toml. The doc tags of this package make docs/configuration.md.
type userFile struct {
	DefaultAgent string `toml:"default_agent" doc:"The agent of a run that names none. Default: the first built-in one that is installed"`
	Agents       map[string]struct {
		Command  []string          `doc:"Required. The program and its arguments, run as written"`
		Protocol string            `doc:"acp, claude-json, codex-json, cursor-json, pi-json, or text (the default)"`
		Env      map[string]string `doc:"A variable for it. The value stays out of the log"`
	}
	Notify struct {
		Command []string `doc:"Is told of each decision and each run's end"`
	}
	Executors executorTables
	Relay     *Relay
	Compound  map[string]any
}

// ReadUser reads config.toml.
func ReadUser(path string) (User, error) {
	var file userFile
	if err := read(path, &file); err != nil {
		return User{}, err
	}
	user := User{Agents: agent.Configuration{Default: file.DefaultAgent, Definitions: map[string]agent.Definition{}}, Notify: file.Notify.Command, compound: file.Compound}
	for name, entry := range file.Agents {
		definition := agent.NewDefinition(name, entry.Command, entry.Protocol, entry.Env)
		if err := definition.Check(); err != nil {
			return User{}, invalid("%s: %v", path, err)
		}
		user.Agents.Definitions[name] = definition
	}
	var err error
	if user.Relay, err = file.Relay.settled(path); err != nil {
		return User{}, err
	}
	user.Executors, err = file.Executors.executors(path)
	return user, err
}
