package pipeline

import (
	"cmp"
	"context"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/project"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/domain/run"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Start is a wish to begin a stage.
type Start struct {
	Stage, Message string
	Dir            string // Any folder of the repository. A source session has its own.
	// The session goes on from a completed one, or from any artifact of the hub.
	SourceSession, SourceArtifact string

	Agent, Model string
	Permissions  agent.Permissions
	IdleTimeout  time.Duration
	Env          []string
}

// Start begins a session and returns its id. The engine gives it its first turn.
func (h *Handlers) Start(ctx context.Context, start Start) (string, error) {
	ctx, unlock, err := h.Runs.Locks.Lock(ctx, starting)
	if err != nil {
		return "", err
	}
	defer unlock()
	if first, done, err := h.Store.Replay(ctx); done || err != nil {
		return first.Scope, err
	}
	if start.Env == nil {
		start.Env = h.Runs.Env
	}
	settings, err := h.Settings()
	if err != nil {
		return "", err
	}
	started, err := h.pin(ctx, start, settings)
	if err != nil {
		return "", err
	}
	binding, err := h.bind(ctx, started.ID, start, settings)
	if err != nil {
		return "", err
	}
	_, err = h.Store.Execute(commands.Unkeyed(ctx), func(w *commands.Work) {
		started.Repository.ID = project.Register(w, "", started.Repository.Path).ID
	})
	if err != nil {
		return "", err
	}
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		s := open(w, started.ID)
		s.pipeline.Decide(pipeline.Start(started))
		s.talk.Decide(conversation.Open{ID: started.ID, Agent: binding})
		commands.SessionNumbers.Open(w, commands.All).Decide(pipeline.Number{})
	})
	return started.ID, err
}

func (h *Handlers) pin(ctx context.Context, start Start, settings pipeline.Settings) (started pipeline.Started, err error) {
	started = pipeline.Started{Message: start.Message, SourceSession: start.SourceSession, IdleTimeout: cmp.Or(start.IdleTimeout, settings.IdleTimeout)}
	if started.Stage, err = settings.Launchable(start.Stage); err != nil {
		return started, err
	}
	if start.Dir, started.Source, err = h.source(ctx, start, settings); err != nil {
		return started, err
	}
	checkout, err := h.Runs.Checkouts.Inspect(ctx, start.Dir, start.Env)
	if err != nil {
		return started, err
	}
	_, landed, err := h.unmerged(ctx, start.SourceSession, start.Env)
	if err != nil {
		return started, err
	}
	started.Repository, started.Base = space.Repository{Path: checkout.Root, Branch: checkout.Branch}, cmp.Or(landed, checkout.Head)
	if started.Source != "" {
		if _, _, err := h.Files.Read(checkout.Root, started.Source); err != nil {
			return started, err
		}
	}
	if started.Skill, err = h.pinSkill(ctx, started.Stage.Skill); err != nil {
		return started, err
	}
	counter, err := commands.SessionNumbers.State(ctx, h.Store, commands.All)
	started.ID = pipeline.NextID(counter)
	return started, err
}

// source returns the repository of a new session, and the artifact that it goes on from.
func (h *Handlers) source(ctx context.Context, start Start, settings pipeline.Settings) (dir, artifact string, err error) {
	if start.SourceSession == "" {
		if start.SourceArtifact != "" {
			_, artifact, err = settings.Stages.Locate(start.SourceArtifact)
		}
		return start.Dir, artifact, err
	}
	earlier, err := commands.Pipelines.State(ctx, h.Store, start.SourceSession)
	if err == nil && !earlier.Written {
		err = domain.Invalid("invalid-source", "%.60q is no session with an artifact to go on from; `turnlog compound list` shows which have completed", start.SourceSession)
	}
	return earlier.Repository.Path, earlier.Placed.Path, err
}

// unmerged returns the latest run of a session, or else of those that it went on from, and the head of that run's
// branch. There is no head once the branch has been merged or deleted: the checkout is then the place to go on from.
func (h *Handlers) unmerged(ctx context.Context, id string, env []string) (board run.State, head string, err error) {
	earlier := pipeline.State{Started: pipeline.Started{SourceSession: id}}
	for err == nil && len(earlier.Links) == 0 && earlier.SourceSession != "" {
		earlier, err = commands.Pipelines.State(ctx, h.Store, earlier.SourceSession)
	}
	if err != nil || len(earlier.Links) == 0 {
		return board, "", err
	}
	if board, err = commands.Runs.State(ctx, h.Store, earlier.Current().Run); err != nil {
		return board, "", err
	}
	root := board.Repository.Path
	head, _, deleted := h.Runs.Checkouts.Resolve(ctx, root, board.Repository.Branch, env)
	if deleted != nil {
		return board, "", nil
	}
	if merged, _ := h.Runs.Checkouts.Contains(ctx, root, board.Into, head, env); merged { // Into may be gone, or have been no branch.
		head = ""
	}
	return board, head, nil
}

// bind finds the session's agent, and keeps the environment that it will run in.
func (h *Handlers) bind(ctx context.Context, id string, start Start, settings pipeline.Settings) (agent.Binding, error) {
	found, err := h.Runs.Agents.Find(ctx, cmp.Or(start.Agent, settings.Agent), start.Env)
	if err != nil {
		return agent.Binding{}, err
	}
	binding := agent.Binding{Program: found.Program, Model: start.Model, Permissions: cmp.Or(start.Permissions, agent.Unattended)}
	if binding.Model == "" && (start.Agent == "" || start.Agent == settings.Agent) { // Another agent has other models.
		binding.Model = settings.Model
	}
	environment := commands.Environment{Shell: start.Env, Agents: map[string][]string{found.Name: found.Env}}
	if err := commands.RefuseSecrets(environment.Pairs(), "the command of agent "+found.Name, found.Command...); err != nil {
		return binding, err
	}
	if err := commands.Fenced(ctx); err != nil { // Another session may have taken the id.
		return binding, err
	}
	return binding, h.Runs.Vault.Keep(id, environment)
}
