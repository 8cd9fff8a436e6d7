package run

import (
	"context"
	"errors"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
)

// Propose pushes a run's branch and opens a pull request with its report, as a draft if it is unfinished.
func (h *Handlers) Propose(ctx context.Context, id, into string, draft bool, env []string) error {
	state, env, err := h.stateAndEnv(ctx, id, env)
	if err != nil {
		return err
	}
	report, err := h.Report(ctx, id)
	if err != nil {
		return err
	}
	recorded, err := commands.Runs.Execute(ctx, h.Store, id, run.Propose{Into: into})
	if err != nil {
		return err
	}
	ctx = commands.Unkeyed(context.WithoutCancel(ctx))
	into = recorded[0].Event.(run.ProposalStarted).Into
	var ended run.ProposalEnded
	refusal := commands.Within(ctx, state.GateTimeout, func(ctx context.Context) (err error) { // A pre-push hook may run the tests.
		ended.URL, err = h.Checkouts.Propose(ctx, state.Repository.Path, workspace.Proposal{
			Branch: state.Repository.Branch, Into: into,
			Title: state.Title, Body: conversation.Shorten(report, maxProposal), Draft: draft || !state.AllSettled(),
		}, env)
		if err == nil {
			ended.Unpushed = h.Checkouts.Unpushed(ctx, state.Repository.Path, state.Base, into, env)
		}
		return err
	})
	if errors.Is(refusal, commands.ErrTooSlow) {
		refusal = domain.Conflict("pr-failed", "the push, its hooks and gh took longer than %s, the run's time limit for a gate", state.GateTimeout)
	}
	if refusal != nil {
		ended.Failure = refusal.Error()
	}
	_, err = commands.Runs.Execute(ctx, h.Store, id, run.Note{Event: ended})
	return errors.Join(refusal, err)
}

// maxProposal is below the 65,536 characters that GitHub takes.
const maxProposal = 60000
