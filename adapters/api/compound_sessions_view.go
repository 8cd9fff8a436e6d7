package api

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/catalog"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/domain/plan"
	"github.com/turnlog/turnlog/projections/pipelines"
)

// How many bytes of an item of activity are shown while its turn runs, and afterwards.
const (
	maxLiveItem  = 16_000
	maxTraceItem = 4_000
)

func (a *API) viewSessions(ctx context.Context, rows ...pipelines.Row) ([]client.Session, error) {
	var positions []domain.Position
	for _, row := range rows {
		open, _ := row.Question()
		positions = append(positions, row.StartedAt, row.StoppedAt, row.StalledAt, open.AskedAt)
	}
	texts, err := a.Store.Texts(ctx, positions...)
	settings, _ := a.Pipelines.Settings() // A broken file must not hide the sessions; it only costs nextStage.
	return each(rows, func(row pipelines.Row) client.Session {
		view := client.Session{
			ID: row.ID, Stage: row.Stage.ID, Title: row.Stage.Label, Status: string(row.Status()), History: []client.SessionRecord{},
			ProjectID: row.Repository.ID, Agent: row.Talk.Agent.Name, Model: row.Talk.Agent.Model, SourceSessionID: row.SourceSession,
			ArtifactPath: orNull(row.ArtifactPath()), Error: orNull(texts[row.StoppedAt]),
			TurnIntervalMs: row.IdleTimeout.Milliseconds(), LastActivityAt: row.UpdatedAt.UnixMilli(), CreatedAt: row.Time, UpdatedAt: row.UpdatedAt,
		}
		if opening, err := plan.Single("", texts[row.StartedAt]); err == nil {
			view.Title = opening.Title
		} else if row.Source != "" {
			view.Title = "From " + row.Source
		}
		if open, asking := row.Question(); asking {
			view.CurrentQuestion = viewQuestion(open, texts)
		}
		if row.Written {
			view.ArtifactID, view.ArtifactTurn, view.UndoneBy = row.Stage.Place().ArtifactID(row.Placed.Path), row.Submission.Turn, row.UndoneBy()
		}
		if len(row.Links) > 0 {
			view.Pipeline = &client.Pipeline{
				CurrentStage: row.Current().Stage.ID, Status: string(row.Progress()), Error: texts[row.StalledAt],
				Runs: each(row.Links, func(link pipeline.Link) string { return link.Run }),
			}
		} else if next, ok := settings.After(row.Stage); ok {
			view.NextStage = next.ID
		}
		return view
	}), err
}

func viewQuestion(decision conversation.Decision, texts conversation.Texts) *client.SessionQuestion {
	question := decision.Kind.Shape(texts.Question(decision.AskedAt))
	view := &client.SessionQuestion{
		ID: decision.ID, Type: string(question.Kind), Question: question.Prompt,
		Options: each(question.Options, func(option agent.Option) client.Option { return client.Option(option) }),
	}
	if decision.Kind == conversation.Question { // All of a call that is to be allowed stays in plain sight.
		view.Question, view.Description, _ = strings.Cut(question.Prompt, "\n\n")
	}
	return view
}

// viewHistory reads a session's events as far as its row has come, so that the two agree.
func (a *API) viewHistory(ctx context.Context, row pipelines.Row) ([]client.SessionRecord, []client.SessionActivity, error) {
	var history pipelines.History
	for query := (postgres.Query{Scope: row.ID}); query.After < row.Through; {
		entries, err := a.Log.Read(ctx, query)
		if err != nil || len(entries) == 0 {
			return nil, nil, err
		}
		for _, entry := range entries {
			recorded, err := catalog.Decode(entry)
			if err != nil {
				return nil, nil, err
			}
			if query.After = entry.Position; entry.Position <= row.Through {
				history.Add(recorded)
			}
		}
	}
	texts, err := a.Store.Texts(ctx, history.Quoted()...)
	records := []client.SessionRecord{}
	for _, record := range history.Records {
		if view := viewRecord(row, record, texts); record.Kind != pipelines.Activity || len(view.Activity) > 0 {
			records = append(records, view)
		}
	}
	return records, viewActivity(history.Live, texts, maxLiveItem), err
}

func viewRecord(row pipelines.Row, record pipelines.Record, texts conversation.Texts) client.SessionRecord {
	view := client.SessionRecord{Role: "agent", Kind: record.Kind, At: record.Time}
	decision, _ := row.Talk.Decision(record.Decision)
	control := map[string]any{}
	switch record.Kind {
	case pipelines.Message, pipelines.Guidance:
		view.Role, view.Text = "user", texts[record.At]
		return view
	case pipelines.Question:
		view.Question = viewQuestion(decision, texts)
		control[record.Kind] = view.Question
	case pipelines.Answer:
		reply := texts.Reply(record.At)
		view.Role, view.Question, view.Answer = "user", viewQuestion(decision, texts), new(client.Answer(reply))
		if control["questionId"], control[record.Kind] = decision.ID, reply; reply.Remark() == "" {
			control[record.Kind] = reply.Value
		}
	case pipelines.Activity:
		view.Activity = viewActivity(record.Items, texts, maxTraceItem)
		control[record.Kind] = view.Activity
	case pipelines.Complete:
		control[record.Kind] = true
	}
	text, _ := json.Marshal(control) // All of it came from JSON.
	view.Text = string(text)
	return view
}

func viewActivity(items []pipelines.Item, texts conversation.Texts, size int) (views []client.SessionActivity) {
	for _, item := range items {
		text := strings.Join(each(item.Parts, func(at domain.Position) string { return texts[at] }), "")
		if item.Kind == pipelines.Text {
			text = pipeline.WithoutClosing(text)
		}
		if text = strings.TrimSpace(text); text != "" {
			views = append(views, client.SessionActivity{Kind: item.Kind, Text: conversation.Shorten(text, size), At: item.Time, Done: item.Done, IsError: item.Failed})
		}
	}
	return views
}
