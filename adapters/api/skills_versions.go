package api

import (
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
)

// BySkillVersion is embedded by the requests about one version. Huma binds only exported structs.
type BySkillVersion struct {
	ID      int `path:"id"`
	Version int `path:"version" minimum:"1"`
}

func (r router) routeSkillsVersions() {
	route(r, get("/skills/{id}/versions", "listSkillVersions", "List a skill's versions, the newest first"), r.listSkillVersions)
	route(r, create("/skills/{id}/versions", "labelSkill", "Make a version with a label from the latest one's files"), r.labelSkill)
	route(r, get("/skills/{id}/versions/{version}", "getSkillVersion", "Get a version"), func(ctx context.Context, in *BySkillVersion) (*reply[client.SkillVersion], error) {
		return answer(r.viewSkillVersion(ctx, in.ID, in.Version))
	})
	route(r, get("/skills/{id}/versions/{version}/diff", "diffSkillVersions", "Compare a version with another"), r.diffSkillVersions)
	route(r, post("/skills/{id}/versions/{version}/restore", "restoreSkill", "Make a version's files the next version"), r.restoreSkill)
}

func (a *API) listSkillVersions(ctx context.Context, in *pageOfNumber) (*page[client.SkillVersion], error) {
	state, err := a.library().State(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	versions := slices.Clone(state.Versions)
	slices.Reverse(versions)
	return pageOf(ctx, in.Paging, versions, func(ctx context.Context, versions ...skill.Version) ([]client.SkillVersion, error) {
		return a.viewSkillVersions(ctx, state, versions...)
	})
}

func (a *API) labelSkill(ctx context.Context, in *struct {
	ID   int `path:"id"`
	Body *client.LabelSkill
},
) (*reply[client.SkillVersion], error) {
	_, head, err := a.skillVersion(ctx, in.ID, 0)
	if err == nil && in.Body != nil {
		err = a.library().Save(ctx, in.ID, skill.Save{Base: head.Number, Label: in.Body.Label}, false)
	}
	if err != nil {
		return nil, err
	}
	return answer(a.viewSkillVersion(ctx, in.ID, 0))
}

func (a *API) diffSkillVersions(ctx context.Context, in *struct {
	BySkillVersion
	From int `query:"from" default:"-1" minimum:"-1" doc:"If it is left out, the version before. From 0, every file is new."`
},
) (*reply[client.Diff], error) {
	if in.From < 0 {
		in.From = in.Version - 1
	}
	diff, err := a.library().Diff(ctx, in.ID, in.From, in.Version)
	return answer(viewDiff("", diff), err)
}

func (a *API) restoreSkill(ctx context.Context, in *struct {
	BySkillVersion
	Body client.RestoreSkill
},
) (*reply[client.Skill], error) {
	return answer(a.skillAfter(ctx, in.ID, a.library().Restore(ctx, in.ID, skill.Restore{Base: in.Body.BaseVersion, Version: in.Version})))
}

func (a *API) viewSkillVersion(ctx context.Context, id, number int) (client.SkillVersion, error) {
	state, version, err := a.skillVersion(ctx, id, number)
	if err == nil && version.Number == 0 {
		_, err = state.Pin(0)
	}
	if err != nil {
		return client.SkillVersion{}, err
	}
	return only(a.viewSkillVersions(ctx, state, version))
}

func (a *API) viewSkillVersions(ctx context.Context, state skill.State, versions ...skill.Version) ([]client.SkillVersion, error) {
	runs, err := a.testRunCounts(ctx, state.ID)
	if err != nil {
		return nil, err
	}
	labels, err := a.Store.Texts(ctx, each(versions, func(v skill.Version) domain.Position { return v.ContentAt })...)
	return each(versions, func(v skill.Version) client.SkillVersion {
		return client.SkillVersion{
			ID: v.Number, SkillID: state.ID, RevisionNumber: v.Number, Label: labels[v.ContentAt], FileInventory: each(v.Files, viewSkillEntry),
			ChangedPaths: orEmpty(v.Changed(state.Before(v))), RestoredFrom: v.RestoredFrom, Author: v.By.ID, RunCount: runs[v.Number], CreatedAt: v.Time,
		}
	}), err
}
