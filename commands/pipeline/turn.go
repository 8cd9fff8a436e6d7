package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/turnlog/turnlog/commands"
	turns "github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// answerWait keeps an agent's own question open for a person who is at hand.
const answerWait = time.Minute

func (h *Handlers) workspace(s pipeline.State, env []string) workspace.Workspace {
	return h.Workspaces(space.Spec{ID: s.ID, Repositories: []space.Repository{s.Repository}}, env)
}

// Leftovers returns what a session has left in its repository.
func (h *Handlers) Leftovers(s pipeline.State) (workspace.Leftovers, error) {
	environment, err := h.Runs.Vault.Environment(s.ID)
	return h.workspace(s, environment.Shell), err
}

func (h *Handlers) takeTurn(ctx context.Context, session pipeline.Session, changed <-chan struct{}) error {
	environment, err := h.Runs.Vault.Environment(session.ID)
	if err != nil {
		return err
	}
	place := h.workspace(session.State, environment.Shell)
	if _, err := place.Create(ctx, space.Commits{session.Repository.ID: session.Base}); err != nil {
		return fmt.Errorf("make the worktree: %w", err)
	}
	if err := h.provideArtifacts(ctx, session.Repository.Path, place); err != nil {
		return err
	}
	brief, err := h.brief(ctx, session)
	if err != nil {
		return err
	}
	lent, err := h.skills().Load(ctx, session.Skill)
	if err != nil {
		return err
	}
	running, stop := commands.WatchInterrupt(ctx, h.Store, session.ID, changed)
	defer stop()
	return h.Conversations.TakeTurn(running, turns.Request{
		ID: session.ID, Mode: conversation.Stage, Brief: brief, Skills: lent, Workspace: place,
		IdleTimeout: session.IdleTimeout, AnswerWait: answerWait,
		Env: slices.Concat(environment.Shell, environment.Agents[session.Talk.Agent.Name], []string{
			"PWD=" + place.Root(), "TURNLOG_SESSION=" + session.ID, "TURNLOG_STAGE=" + session.Stage.ID,
		}),
		BeforeStart: func(w *commands.Work) {
			if open(w, session.ID).session().Next(h.Runs.Imported) != pipeline.TakeTurn {
				w.Fail(errOvertaken)
			}
		},
		AfterEnd: func(w *commands.Work, result turns.Result) { open(w, session.ID).endTurn(result) },
	})
}

// settleTurn takes no snapshot: nothing rests on a session's files, so a lost worktree must not hold it up.
func (h *Handlers) settleTurn(ctx context.Context, session pipeline.Session) error {
	return h.Conversations.SettleTurn(ctx, turns.Request{
		ID: session.ID, Workspace: turns.Scratch{}, AfterEnd: func(w *commands.Work, result turns.Result) { open(w, session.ID).endTurn(result) },
	})
}

// provideArtifacts lets an agent read earlier artifacts that have not been committed.
func (h *Handlers) provideArtifacts(ctx context.Context, root string, place workspace.Workspace) error {
	settings, err := h.Settings()
	if err != nil {
		return err
	}
	artifacts := map[string]string{}
	for _, group := range settings.Stages.Places() {
		files, _ := h.Files.List(root, group.Location)
		for _, file := range files {
			if _, text, err := h.Files.Read(root, file.Path); err == nil {
				artifacts[file.Path] = text
			}
		}
	}
	return place.Provide(ctx, artifacts)
}

func (h *Handlers) brief(ctx context.Context, session pipeline.Session) (conversation.Brief, error) {
	var source string
	if session.Source != "" { // If it is gone by now, the stage goes on without it.
		_, source, _ = h.read(session.ID, session.Repository.Path, session.Source)
	}
	texts, err := h.Store.Texts(ctx, session.Quoted()...)
	return session.Brief(texts, source), err
}

// endTurn acts on the agent's last message, in the append that ends its turn.
func (s streams) endTurn(result turns.Result) {
	closing, err := s.session().Closing(result.Reply)
	switch {
	case err != nil:
	case closing.Question != nil:
		s.talk.Decide(conversation.Ask{Kind: conversation.Question, Questions: []agent.Question{*closing.Question}, Closing: true})
	case closing.Outcome != nil:
		submit := pipeline.Submit{Turn: s.work.Turn, Outcome: *closing.Outcome}
		if _, err = submit.Decide(s.pipeline.State); err == nil { // A refusal must not keep the turn from ending.
			s.pipeline.Decide(submit)
		}
	}
	if err != nil {
		s.pipeline.Decide(pipeline.Stop{Status: pipeline.Failed, Reason: "The agent's last message could not be used: " + err.Error(), Rejected: true})
	}
	s.pipeline.Decide(pipeline.EndTurn{Talk: s.talk.State, Reason: result.Reason})
}

// Submit records what a running turn hands in. It counts once the turn has ended with nothing left open.
func (h *Handlers) Submit(ctx context.Context, caller turns.Caller, outcome pipeline.Outcome) error {
	return h.execute(caller.Speaking(ctx), domain.ScopeOf(caller.Turn()), func(s streams) {
		s.work.Turn = caller.Turn()
		s.work.Fail(s.talk.State.CheckRunning(s.work.Turn))
		s.pipeline.Decide(pipeline.Submit{Turn: s.work.Turn, Outcome: outcome})
	})
}
