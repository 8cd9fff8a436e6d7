package api

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	workbench "github.com/turnlog/turnlog/commands/composition"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/compositions"
)

func (r router) routeCompositions() {
	route(r, past(get("/compositions", "listCompositions", "List the compositions, the last updated first")), r.listCompositions)
	route(r, post("/compositions", "createComposition", "Make a composition"), func(ctx context.Context, in *struct{ Body client.CreateComposition }) (*reply[client.Composition], error) {
		create := composition.Create{Name: in.Body.Name, Goal: in.Body.Goal, Agent: in.Body.Engine, Model: in.Body.Model}
		id, err := r.Compositions.Create(ctx, create, in.Body.SeedWorkflowID)
		return r.compositionAfter(ctx, id, err)
	})
	route(r, past(get("/compositions/{id}", "getComposition", "Get a composition")), func(ctx context.Context, in *byNumber) (*reply[client.Composition], error) {
		return r.compositionAfter(ctx, in.ID, nil)
	})
	route(r, patch("/compositions/{id}", "updateComposition", "Rename a composition, or change its apply mode"), func(ctx context.Context, in *bodyFor[client.UpdateComposition]) (*reply[client.Composition], error) {
		return r.compositionAfter(ctx, in.ID, r.Compositions.Update(ctx, in.ID, composition.Update{Name: in.Body.Name, Mode: (*composition.ApplyMode)(in.Body.ApplyMode)}))
	})
	route(r, remove("/compositions/{id}", "deleteComposition", "Delete a composition; what it published stays"), func(ctx context.Context, in *byNumber) (*struct{}, error) {
		return nil, r.Compositions.Delete(ctx, in.ID)
	})
	route(r, post("/compositions/{id}/validate", "validateComposition", "Check every draft"), func(ctx context.Context, in *byNumber) (*reply[client.CompositionValidity], error) {
		findings, err := r.Compositions.Validate(ctx, in.ID)
		return answer(client.CompositionValidity{Items: each(findings, func(f workbench.Finding) client.ItemValidity {
			return client.ItemValidity{ItemID: f.ID, Type: string(f.Kind), Name: f.Name, ContentValidity: viewValidity(f.Problems)}
		})}, err)
	})
	route(r, post("/compositions/{id}/session", "ensureCompositionSession", "Give a composition its agent; 503 if that cannot be started"), func(ctx context.Context, in *byNumber) (*reply[client.Composition], error) {
		return r.compositionAfter(ctx, in.ID, r.Compositions.EnsureSession(ctx, in.ID))
	})
	route(r, post("/compositions/{id}/messages", "sendCompositionMessage", "Begin a turn of the agent"), func(ctx context.Context, in *bodyFor[client.CompositionMessage]) (*reply[client.Composition], error) {
		send := composition.Send{Message: in.Body.Message, Selection: composition.Selection{NodeIDs: in.Body.NodeIDs, EdgeIDs: in.Body.EdgeIDs}}
		return r.compositionAfter(ctx, in.ID, r.Compositions.Send(ctx, in.ID, send))
	})
	route(r, post("/compositions/{id}/interrupt", "interruptComposition", "Stop the running turn"), func(ctx context.Context, in *byNumber) (*struct{}, error) {
		return nil, r.Compositions.Interrupt(ctx, in.ID)
	})
	route(r, post("/compositions/{id}/changeset-resolution", "resolveChangeSet", "Apply or discard a turn's change set, once"), func(ctx context.Context, in *bodyFor[client.ChangeSetResolution]) (*struct{}, error) {
		outcome := composition.Outcome(strings.Replace(in.Body.Outcome, "accepted", string(composition.Applied), 1))
		return nil, r.Compositions.Resolve(ctx, in.ID, in.Body.TurnID, outcome, !in.Body.FromPending)
	})
	route(r, get("/compositions/{id}/conversation", "getCompositionConversation", "List all that was said and done in a composition"), func(ctx context.Context, in *pageOfNumber) (*page[client.Step], error) {
		if _, err := r.composition(ctx, in.ID); err != nil {
			return nil, err
		}
		return r.conversation(ctx, composition.Scope(in.ID), in.Paging)
	})
	route(r, get("/compositions/{id}/milestones", "getCompositionMilestones", "List the events at which a composition changed"), func(ctx context.Context, in *pageOfNumber) (*page[client.Step], error) {
		if _, err := r.composition(ctx, in.ID); err != nil {
			return nil, err
		}
		return r.milestones(ctx, composition.Scope(in.ID), compositionMilestones, in.Paging)
	})
}

func (a *API) composition(ctx context.Context, id int) (compositions.Composition, error) {
	row, err := find(ctx, a, compositions.Table, composition.Scope(id), composition.ErrNotFound(id))
	if err == nil && !row.Exists() {
		err = composition.ErrNotFound(id)
	}
	return row, err
}

// compositionAfter answers with a composition, unless the command before it failed.
func (a *API) compositionAfter(ctx context.Context, id int, err error) (*reply[client.Composition], error) {
	if err != nil {
		return nil, err
	}
	row, err := a.composition(ctx, id)
	if err != nil {
		return nil, err
	}
	return answer(only(a.viewCompositions(ctx, row)))
}

func (a *API) listCompositions(ctx context.Context, in *struct{ Paging }) (*page[client.Composition], error) {
	rows, err := allRows(ctx, a, compositions.Table, projections.Query{OnlyOpen: true})
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row compositions.Composition) bool { return !row.Exists() })
	slices.SortFunc(rows, func(a, b compositions.Composition) int { return cmp.Compare(b.Position, a.Position) })
	return pageOf(ctx, in.Paging, rows, a.viewCompositions)
}
