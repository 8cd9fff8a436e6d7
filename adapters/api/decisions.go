package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/danielgtaylor/huma/v2"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/inbox"
)

func (r router) routeDecisions() {
	route(r, past(get("/decisions", "listDecisions", "List what waits for a person, the oldest first")), func(ctx context.Context, in *struct {
		Paging
		Run string `query:"run"`
		All bool   `query:"all" doc:"Include those that are answered or withdrawn."`
	},
	) (*page[client.Decision], error) {
		return list(ctx, r.API, inbox.Table, in.Paging, projections.Query{Scope: in.Run, OnlyOpen: !in.All}, r.viewDecisions)
	})
	route(r, past(get("/decisions/{id}", "getDecision", "Get a decision")), r.decision)
	answering := post("/decisions/{id}/answer", "answerDecision", "Answer a decision; the first answer wins")
	answering.SkipValidateBody = true // Of a choice of schemas, Huma says only that none fits.
	route(r, answering, func(ctx context.Context, in *struct {
		ID   string `path:"id"`
		Body anyAnswer
	},
	) (*reply[client.Decision], error) {
		if err := r.Conversations.Answer(ctx, in.ID, conversation.Reply(in.Body)); err != nil {
			return nil, err
		}
		return r.decision(ctx, &byID{in.ID})
	})
}

// anyAnswer is an Answer, or just its value.
type anyAnswer client.Answer

func (anyAnswer) Schema(registry huma.Registry) *huma.Schema {
	return &huma.Schema{AnyOf: []*huma.Schema{
		schemaOf[client.Answer](registry), {Type: huma.TypeString}, {Type: huma.TypeBoolean}, schemaOf[[]string](registry),
	}}
}

func (a *anyAnswer) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &a.Value)
	}
	fields := json.NewDecoder(bytes.NewReader(data))
	fields.DisallowUnknownFields()
	if fields.Decode((*client.Answer)(a)) != nil {
		return errors.New(`an answer has only the fields "value", and "comment" and "feedback", which are text`)
	}
	return nil
}

func (a *API) decision(ctx context.Context, in *byID) (*reply[client.Decision], error) {
	row, err := find(ctx, a, inbox.Table, in.ID, conversation.ErrNoDecision(in.ID))
	if err != nil {
		return nil, err
	}
	return answer(only(a.viewDecisions(ctx, row)))
}

func (a *API) viewDecisions(ctx context.Context, rows ...inbox.Decision) ([]client.Decision, error) {
	var positions []domain.Position
	for _, row := range rows {
		positions = append(positions, row.QuestionAt, row.AnswerAt)
	}
	texts, err := a.Store.Texts(ctx, positions...)
	return each(rows, func(row inbox.Decision) client.Decision {
		question := row.Kind.Shape(conversation.Texts(texts).Question(row.QuestionAt))
		view := client.Decision{
			ID: row.ID, State: row.State, Kind: string(row.Kind), Run: domain.ScopeOf(row.ID), Task: row.Task, Turn: row.Turn,
			Type: string(question.Kind), Prompt: question.Prompt, Trees: row.Trees, Time: row.Time, AnsweredBy: row.AnsweredBy,
			Options: each(question.Options, func(option agent.Option) client.Option { return client.Option(option) }),
		}
		if row.State == inbox.Answered {
			view.Answer = new(client.Answer(conversation.Texts(texts).Reply(row.AnswerAt)))
		}
		return view
	}), err
}
