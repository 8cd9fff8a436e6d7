package api

import (
	"context"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/git"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/runsummary"
)

// Picking is embedded by the requests of the log and of its stream. Huma binds only exported structs.
type Picking struct {
	Scope string   `query:"scope" doc:"Only the events of this run, such as r12, or of another scope, such as the composition c3."`
	Types []string `query:"type" doc:"Only these types, with commas between them. A * stands for any text, as in steer.*."`
}

func (r router) routeLog() {
	route(r, get("/log", "readLog", "Page through the log"), r.readLog)
	route(r, get("/log/verify", "verifyLog", "Check that the log is as it was written"), r.verify)
	route(r, get("/log/import", "getLogImport", "Say what was imported, and which runs wait to be resumed"), r.imported)
}

func (a *API) readLog(ctx context.Context, in *struct {
	Paging
	Picking
	Actor string    `query:"actor" doc:"Only the events of an actor: its kind (person, agent or system), its id, or kind:id."`
	Since time.Time `query:"since" doc:"Only the events at or after this time."`
	Until time.Time `query:"until" doc:"Only the events at or before this time."`

	NewestFirst bool `query:"newestFirst" doc:"Page backward from the head."`
},
) (*page[client.Event], error) {
	return pageOfLog(in.Paging, viewEvent, func(after domain.Position, limit int) ([]domain.Entry, error) {
		return a.Log.Read(ctx, postgres.Query{
			After: after, Limit: limit, NewestFirst: in.NewestFirst,
			Bodies: after == domain.Position(in.After), // The look beyond the page needs none.
			Scope:  in.Scope, Types: in.Types, Actor: in.Actor, Since: in.Since, Until: in.Until,
		})
	})
}

func viewEvent(e domain.Entry) client.Event {
	event := client.Event{
		Position: int64(e.Position), Stream: e.Stream, Version: e.Version, Type: e.Type, Schema: e.Schema, Time: e.Time,
		Actor: client.Actor(e.Actor), Scope: e.Scope, Turn: e.Turn, Cause: int64(e.Cause), Key: e.Key,
		Data: e.Data, BodyHash: e.BodyHash, Hash: e.Hash,
	}
	switch {
	case e.IsPurged():
		event.Body, event.Purged = domain.PurgedText, true
	case e.HasText():
		event.Body = string(e.Body)
	default:
		event.BinaryBody = e.Body
	}
	return event
}

func (a *API) verify(ctx context.Context, in *struct {
	Repo string `query:"repo" doc:"The absolute path of a repository, whose commits' trailers the log must agree with."`
},
) (_ *reply[client.LogVerdict], err error) {
	var anchors []audit.Anchor
	if in.Repo != "" {
		if err := a.mayRead(ctx, "repo", in.Repo); err != nil {
			return nil, err
		}
		// Before the snapshot, so that no commit is newer than it.
		if anchors, err = git.Anchors(ctx, in.Repo, a.Env); err != nil {
			return nil, err
		}
	}
	verdict, err := audit.Verify(a.Log.All(ctx), anchors)
	return answer(ViewVerdict(verdict), err)
}

// ViewVerdict is shared with the check of an export, which needs no server.
func ViewVerdict(v audit.Verdict) client.LogVerdict {
	view := client.LogVerdict{OK: v.Fault == nil, Log: v.Log, Count: int64(v.Count), Head: v.Head, Purged: v.Purged, Commits: v.Anchors}
	if v.Fault != nil {
		view.Position, view.Problem = int64(v.Fault.Position), v.Fault.Problem
	}
	return view
}

func (a *API) imported(ctx context.Context, _ *struct{}) (*reply[client.LogImport], error) {
	view := client.LogImport{Count: int64(a.Runs.Imported), Dormant: []string{}}
	unfinished, err := allRows(ctx, a, runsummary.Table, projections.Query{OnlyOpen: true})
	for _, summary := range unfinished {
		if dormant, err := a.Runs.Dormant(ctx, summary.ID); err != nil {
			return nil, err
		} else if dormant {
			view.Dormant = append(view.Dormant, summary.ID)
		}
	}
	return answer(view, err)
}
