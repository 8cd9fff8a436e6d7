package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/projections/runsummary"
)

func (a *API) viewSummaries(ctx context.Context, rows ...runsummary.Run) ([]client.RunSummary, error) {
	var positions []domain.Position
	for _, row := range rows {
		if positions = append(positions, row.Merged.RefusalAt); row.Baseline == run.Red {
			positions = append(positions, row.BaselineAt)
		}
	}
	texts, err := a.Store.Texts(ctx, positions...)
	return each(rows, func(row runsummary.Run) client.RunSummary {
		last := row.LastEvent
		return client.RunSummary{
			ID: row.ID, State: string(row.Status), Title: row.Title, Plan: row.Plan,
			Project: row.Repository.ID, Repo: row.Repository.Path, Branch: row.Repository.Branch, Base: row.Base, Into: row.Into,
			Agent: *viewBinding(&row.Agent), Reviewer: viewBinding(row.Reviewer), Parallel: row.Parallel,
			Total: row.Tasks, Landed: row.Landed, Unverified: row.Unverified, PullRequest: row.PullRequest, TestOf: row.TestOf,
			Baseline: orNull(client.Baseline{State: string(row.Baseline), Failure: texts[row.BaselineAt]}),
			Skipped:  orEmpty(row.Skipped), Warnings: orEmpty(row.Warnings), LostHosts: row.LostHosts, Usage: (*client.Usage)(row.Usage),
			LastEvent:        &client.LastEvent{Time: last.Time, Kind: last.Kind, Task: orNull(domain.KeyOf(last.Task)), Text: last.Text},
			PendingDecisions: row.PendingDecisions,
			Merge:            orNull(client.Merge{Into: row.Merged.Into, Commit: row.Merged.Commit, Refusal: texts[row.Merged.RefusalAt]}),
			RateLimit:        orNull(client.RateLimit{Provider: row.Held.Provider, Until: row.Held.Until}),
			StartedAt:        row.StartedAt, EndedAt: orNull(row.EndedAt), Position: int64(row.Position),
		}
	}), err
}

func viewBinding(b *agent.Binding) *client.Binding {
	if b == nil {
		return nil
	}
	return &client.Binding{Name: b.Name, Command: b.Command, Protocol: string(b.Protocol), Model: b.Model, Permissions: string(b.Permissions)}
}
