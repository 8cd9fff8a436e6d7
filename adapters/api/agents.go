package api

import (
	"context"

	programs "github.com/turnlog/turnlog/adapters/agent"
	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/agent"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/registry"
)

func (r router) routeAgents() {
	route(r, get("/agents", "listAgents", "List the built-in and the defined agents"), func(ctx context.Context, _ *struct{}) (*reply[[]client.Agent], error) {
		return answer(r.allAgents(ctx))
	})
	route(r, get("/agents/{id}", "getAgent", "Get an agent by its name"), r.agent)
	route(r, create("/agents", "defineAgent", "Add or replace an agent"), func(ctx context.Context, in *struct{ Body client.DefineAgent }) (*reply[client.Agent], error) {
		if err := r.Agents.Define(ctx, agent.NewDefinition(in.Body.Name, in.Body.Command, in.Body.Protocol, in.Body.Env)); err != nil {
			return nil, err
		}
		return r.agent(ctx, &byID{in.Body.Name})
	})
	route(r, remove("/agents/{id}", "removeAgent", "Delete an agent that was added here"), func(ctx context.Context, in *byID) (*struct{}, error) {
		return nil, r.Agents.Remove(ctx, in.ID)
	})
	route(r, post("/agents/{id}/pause", "pauseAgent", "Keep new runs from using an agent"), r.afterAgent(r.Agents.Pause))
	route(r, post("/agents/{id}/resume", "resumeAgent", "End an agent's pause"), r.afterAgent(r.Agents.Resume))
}

// afterAgent applies a command to an agent that exists, and answers with that agent.
func (a *API) afterAgent(command func(context.Context, string) error) func(context.Context, *byID) (*reply[client.Agent], error) {
	return func(ctx context.Context, in *byID) (*reply[client.Agent], error) {
		if _, err := a.agent(ctx, in); err != nil {
			return nil, err
		}
		if err := command(ctx, in.ID); err != nil {
			return nil, err
		}
		return a.agent(ctx, in)
	}
}

func (a *API) agent(ctx context.Context, in *byID) (*reply[client.Agent], error) {
	agents, err := a.allAgents(ctx)
	if err != nil {
		return nil, err
	}
	for _, found := range agents {
		if found.Name == in.ID {
			return answer(found, nil)
		}
	}
	return nil, domain.NotFound("agent-not-found", "there is no agent %q", in.ID)
}

func (a *API) allAgents(ctx context.Context) ([]client.Agent, error) {
	configured, err := a.Agents.Configured()
	if err != nil {
		return nil, err
	}
	paused, err := commands.AgentPauses.State(ctx, a.Store, commands.All)
	if err != nil {
		return nil, err
	}
	a.await(ctx, registry.Agents.Name, 0)
	defined, _, err := registry.Agents.List(ctx, a.Log.DB(), projections.Query{OnlyOpen: true})
	return each(programs.Survey(configured.Beside(defined), a.Env), func(finding programs.Finding) client.Agent {
		program := finding.Program
		return client.Agent{
			Name: program.Name, Command: program.Command, Protocol: string(program.Protocol), BuiltIn: program.BuiltIn,
			EnvNames: orEmpty(program.EnvNames), Installed: finding.Installed, Advice: finding.Advice, Paused: paused[program.Name],
		}
	}), err
}
