package testrun

import (
	"cmp"
	"context"
	"errors"

	"github.com/turnlog/turnlog/commands"
	runs "github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

// Options say who does test runs. What is left out is the default or, for a re-run, as it was.
type Options struct {
	Agent, Model string
	Permissions  agent.Permissions
	Budget       agent.Budget
	Env          []string
}

// tester pins the agent as it is defined now.
func (h Handlers) tester(ctx context.Context, o Options) (runs.Tester, error) {
	if o.Env == nil {
		o.Env = h.Runs.Env
	}
	definition, err := h.Runs.Agents.Find(ctx, o.Agent, o.Env)
	if err != nil {
		return runs.Tester{}, ofAgent(err)
	}
	tester := runs.Tester{
		Agent:       agent.Binding{Program: definition.Program, Model: o.Model, Permissions: cmp.Or(o.Permissions, agent.Unattended)},
		Environment: commands.Environment{Shell: o.Env, Agents: map[string][]string{definition.Name: definition.Env}},
		Budget:      o.Budget,
	}
	return tester, commands.RefuseSecrets(tester.Environment.Pairs(), "the command of agent "+definition.Name, definition.Command...)
}

// ofAgent gives the refusal of an agent the kind that the routes of test runs promise.
func ofAgent(err error) error {
	refusal, _ := errors.AsType[*domain.Refusal](err)
	switch {
	case refusal == nil:
	case refusal.Code == "agent-paused":
		return domain.Unusable(refusal.Code, "%s", refusal.Message)
	case refusal.Code == "unknown-agent":
		return domain.NotFound(refusal.Code, "%s", refusal.Message)
	}
	return err
}
