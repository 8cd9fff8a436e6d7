package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/projections/compositions"
)

const (
	idle      = "idle"
	aiWorking = "ai-working"
)

func (a *API) viewCompositions(ctx context.Context, rows ...compositions.Composition) ([]client.Composition, error) {
	var positions []domain.Position
	for _, row := range rows {
		awaiting, _ := row.Awaiting()
		positions = append(positions, row.GoalAt, awaiting.OfferedAt)
	}
	texts, err := a.Store.Texts(ctx, positions...)
	return each(rows, func(row compositions.Composition) client.Composition {
		view := client.Composition{
			ID: row.ID, Scope: composition.Scope(row.ID), Name: row.Name, Goal: texts[row.GoalAt], Engine: row.Agent, Model: row.Model,
			AssistantSessionID: row.Session, TurnState: idle, ApplyMode: string(row.Mode), CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
		}
		if turn, working := row.Working(); working {
			view.TurnState, view.CurrentTurnID = aiWorking, turn.ID
		}
		if turn, awaiting := row.Awaiting(); awaiting {
			view.PendingTurnID, view.PendingChangeSet = turn.ID, new(client.ChangeSet(composition.ReadChangeSet(texts[turn.OfferedAt])))
		}
		return view
	}), err
}
