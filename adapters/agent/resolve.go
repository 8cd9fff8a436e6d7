package agent

import (
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

// Resolve finds an agent in env's PATH.
func Resolve(name string, defined []agent.Program, env []string) (agent.Program, error) {
	return Here(env).Resolve(name, defined)
}

// Resolve returns the program for an agent's name, or without a name the first that Survey finds
// installed. It refuses with "unknown-agent" or "agent-missing".
func (m Machine) Resolve(name string, defined []agent.Program) (agent.Program, error) {
	var names []string
	for _, finding := range m.Survey(defined) {
		program := finding.Program
		switch {
		case finding.Installed && (name == program.Name || name == "" && program.Name != agent.Demo):
			return program, nil
		case name == program.Name:
			return agent.Program{}, domain.Unusable("agent-missing", "agent %s is not installed: cannot find the program of `%s`. %s",
				name, strings.Join(program.Command, " "), finding.Advice)
		}
		if program.Name != agent.Demo { // It plays only the demo's plans.
			names = append(names, program.Name)
		}
	}
	if name == "" {
		first := builtIns[0]
		return agent.Program{}, domain.Unusable("agent-missing", "no agent is installed (looked for %s). Install one, such as %s with: %s",
			strings.Join(names, ", "), first.name, first.ways[0].install)
	}
	return agent.Program{}, domain.Invalid("unknown-agent", "there is no agent %q; choose one of: %s, or define it under [agents.NAME] in config.toml", name, strings.Join(names, ", "))
}
