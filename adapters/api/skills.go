package api

import (
	"cmp"
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/skillfile"
	library "github.com/turnlog/turnlog/commands/skill"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/skills"
)

func (a *API) library() library.Handlers { return library.Handlers{Store: a.Store} }

func (r router) routeSkills() {
	route(r, past(get("/skills", "listSkills", "List the skills, by name")), r.listSkills)
	route(r, create("/skills", "createSkill", "Make a skill"), func(ctx context.Context, in *struct{ Body client.CreateSkill }) (*reply[client.Skill], error) {
		id, err := r.library().Create(ctx, in.Body.Name, in.Body.Description)
		return answer(r.skillAfter(ctx, id, err))
	})
	route(r, post("/skills/import", "importSkill", "Make files a new skill, or the next version of the one that has their name"), r.importSkill)
	route(r, post("/skills/check", "checkSkill", "Say how a SKILL.md would be read"), func(_ context.Context, in *struct{ Body client.CheckSkill }) (*reply[client.SkillSummary], error) {
		return answer(skillfile.View(skill.Describe(in.Body.Content, "")), nil)
	})
	route(r, past(get("/skills/{id}", "getSkill", "Get a skill")), func(ctx context.Context, in *byNumber) (*reply[client.Skill], error) {
		return answer(r.skillAfter(ctx, in.ID, nil))
	})
	route(r, remove("/skills/{id}", "deleteSkill", "Delete a skill; what pinned a version keeps it"), func(ctx context.Context, in *byNumber) (*struct{}, error) {
		return nil, r.library().Delete(ctx, in.ID)
	})
	route(r, create("/skills/{id}/duplicate", "duplicateSkill", "Copy a skill's latest version and inputs"), func(ctx context.Context, in *bodyFor[client.DuplicateSkill]) (*reply[client.Skill], error) {
		id, err := r.library().Duplicate(ctx, in.ID, in.Body.Name)
		return answer(r.skillAfter(ctx, id, err))
	})
	route(r, get("/skills/{id}/export", "exportSkill", "Download a version as a zip archive"), r.exportSkill)
}

func (a *API) skill(ctx context.Context, id int) (skill.State, error) {
	row, err := find(ctx, a, skills.Table, skill.Scope(id), skill.ErrNotFound(id))
	if err == nil && !row.Exists() {
		err = skill.ErrNotFound(id)
	}
	return row, err
}

// skillAfter returns a skill, unless the command before it failed.
func (a *API) skillAfter(ctx context.Context, id int, err error) (client.Skill, error) {
	if err != nil {
		return client.Skill{}, err
	}
	row, err := a.skill(ctx, id)
	if err != nil {
		return client.Skill{}, err
	}
	return only(a.viewSkills(ctx, row))
}

func (a *API) listSkills(ctx context.Context, in *struct {
	Name string `query:"name"`
	Paging
},
) (*page[client.Skill], error) {
	if _, err := a.Pipelines.InstallSkills(ctx); err != nil {
		return nil, err
	}
	rows, err := allRows(ctx, a, skills.Table, projections.Query{OnlyOpen: true})
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row skill.State) bool { return in.Name != "" && row.Name != skill.Slug(in.Name) })
	precedence := map[bool]int{false: 0, true: 1} // A person's own skill goes before a bundled one.
	slices.SortFunc(rows, func(x, y skill.State) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(precedence[x.Bundled], precedence[y.Bundled]))
	})
	return pageOf(ctx, in.Paging, rows, a.viewSkills)
}

func (a *API) importSkill(ctx context.Context, in *struct{ Body client.ImportSkill }) (*reply[client.SkillImport], error) {
	source, err := sourceOfSkill(in.Body)
	if err != nil {
		return nil, err
	}
	id, outcome, err := a.library().Import(ctx, source.Files, in.Body.AllowExamples)
	imported, err := a.skillAfter(ctx, id, err)
	return answer(client.SkillImport{Skill: imported, Outcome: string(outcome)}, err)
}

func sourceOfSkill(in client.ImportSkill) (skillfile.Source, error) {
	switch {
	case (len(in.Archive) == 0) == (len(in.Files) == 0):
		return skillfile.Source{}, domain.Invalid("invalid-request", "give either an archive or files")
	case len(in.Archive) > 0:
		return skillfile.Unzip(in.Archive)
	}
	files, err := decodeSkillFiles(in.Files, skill.Version{})
	if err != nil {
		return skillfile.Source{}, err
	}
	return skillfile.Unwrap(files)
}

func (a *API) viewSkills(ctx context.Context, rows ...skill.State) ([]client.Skill, error) {
	var positions []domain.Position
	for _, row := range rows {
		positions = append(positions, row.Positions(row.Head().Main())...)
	}
	texts, err := a.Store.Texts(ctx, positions...)
	return each(rows, func(row skill.State) client.Skill {
		head := row.Head()
		summary := skillfile.Source{Files: row.Files(head.Main(), texts)}.Check()
		return client.Skill{
			ID: row.ID, Scope: skill.Scope(row.ID), Name: row.Name, Description: summary.Description, Version: head.Number, ReadOnly: row.Bundled,
			Files: each(head.Files, viewSkillEntry), Problems: summary.Problems, InputCount: len(row.SavedInputs()), CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
		}
	}), err
}

func (a *API) exportSkill(ctx context.Context, in *struct {
	ID      int `path:"id"`
	Version int `query:"version" doc:"If it is left out, the latest."`
},
) (*download, error) {
	state, version, err := a.skillVersion(ctx, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	pin, err := state.Pin(version.Number)
	if err != nil {
		return nil, err
	}
	folder, err := only(a.library().Load(ctx, pin))
	if err != nil {
		return nil, err
	}
	archive, err := skillfile.Zip(folder, version.Time)
	return saveAs(pin.Name+".zip", "application/zip", archive), err
}
