package api

import (
	"context"
	"path/filepath"

	"github.com/turnlog/turnlog/adapters/client"
	runs "github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain/project"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/registry"
)

func (r router) routeProjects() {
	route(r, get("/projects", "listProjects", "List projects"), func(ctx context.Context, in *struct{ Paging }) (*page[client.Project], error) {
		return list(ctx, r.API, registry.Projects, in.Paging, projections.Query{OnlyOpen: true}, viewProjects)
	})
	route(r, get("/projects/{id}", "getProject", "Get a project"), r.project)
	route(r, create("/projects", "addProject", "Add a repository, unless it is known"), func(ctx context.Context, in *struct{ Body client.AddProject }) (*reply[client.Project], error) {
		if err := needAbsolute("path", in.Body.Path); err != nil {
			return nil, err
		}
		id, err := r.Projects.Add(ctx, in.Body.Name, in.Body.Path)
		if err != nil {
			return nil, err
		}
		return r.project(ctx, &byID{id})
	})
	route(r, post("/projects/init", "initProject", "Write turnlog.toml from what a repository shows"), func(ctx context.Context, in *struct{ Body client.InitProject }) (*reply[client.ProjectFile], error) {
		if err := needAbsolute("path", in.Body.Path); err != nil {
			return nil, err
		}
		draft, err := r.Projects.Init(ctx, in.Body.Path, in.Body.Force, in.Body.DryRun)
		return answer(client.ProjectFile{Path: filepath.Join(draft.Root, runs.ProjectFile), Content: draft.Content, Warnings: draft.Warnings}, err)
	})
	route(r, remove("/projects/{id}", "removeProject", "Take a project off the list"), func(ctx context.Context, in *byID) (*struct{}, error) {
		return nil, r.Projects.Remove(ctx, in.ID)
	})
}

func (a *API) project(ctx context.Context, in *byID) (*reply[client.Project], error) {
	row, err := find(ctx, a, registry.Projects, in.ID, project.ErrNotFound(in.ID))
	if err == nil && !registry.Projects.Open(row) {
		err = project.ErrNotFound(in.ID)
	}
	return answer(client.Project(row), err)
}

func viewProjects(_ context.Context, rows ...project.Project) ([]client.Project, error) {
	return each(rows, func(row project.Project) client.Project { return client.Project(row) }), nil
}
