package api

import (
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/domain/project"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/pipelines"
)

func (r router) routeCompound() {
	route(r, get("/compound/stages", "listStages", "List the compound pipeline's stages, in order"), func(context.Context, *struct{}) (*reply[client.StageList], error) {
		settings, err := r.Pipelines.Settings()
		enabled := settings.EnabledStages().IDs()
		return answer(client.StageList{Stages: each(settings.Stages, func(s pipeline.Stage) client.Stage {
			return client.Stage{
				ID: s.ID, Order: s.Order, Skill: s.Skill, Location: string(s.Location), Icon: s.Icon, Label: s.Label, Description: s.Description,
				Group: s.Place().Group, Tasks: s.Tasks, Standalone: s.Standalone, Enabled: slices.Contains(enabled, s.ID),
			}
		})}, err)
	})
	route(r, get("/compound/settings", "getCompoundSettings", "Get what [compound] in config.toml says"), func(context.Context, *struct{}) (*reply[client.CompoundSettings], error) {
		s, err := r.Pipelines.Settings()
		return answer(client.CompoundSettings{
			DefaultProvider: s.Agent, DefaultModelID: s.Model, EnabledStages: s.EnabledStages().IDs(), ReconcileOnHooks: s.ReconcileOnHooks,
			ReconcileIntervalMinutes: int(s.ReconcileEvery.Minutes()), TurnIntervalMs: s.IdleTimeout.Milliseconds(), Warnings: orEmpty(s.Warnings),
		}, err)
	})
	route(r, post("/compound/reconcile", "reconcilePipelines", "Advance every pipeline whose tasks have landed"), func(ctx context.Context, _ *struct{}) (*reply[client.Sweep], error) {
		sweep, err := r.Pipelines.Reconcile(ctx)
		return answer(client.Sweep(sweep), err)
	})
	route(r, get("/compound/links", "listPipelineLinks", "Find the session that a task or a run came from"), r.listLinks)
}

func (a *API) listLinks(ctx context.Context, in *struct {
	Task string `query:"taskId"`
	Run  string `query:"runId"`
},
) (*reply[client.LinkList], error) {
	if (in.Task == "") == (in.Run == "") {
		return nil, domain.Invalid("invalid-request", "give either taskId or runId")
	}
	rows, err := allRows(ctx, a, pipelines.Table, projections.Query{})
	links := slices.DeleteFunc(viewLinks(rows...), func(link client.PipelineLink) bool { return link.TaskID != in.Task && link.RunID != in.Run })
	return answer(client.LinkList{Links: links}, err)
}

func viewLinks(rows ...pipelines.Row) []client.PipelineLink {
	links := []client.PipelineLink{}
	for _, row := range rows {
		for _, link := range row.Links {
			for _, task := range link.Tasks {
				links = append(links, client.PipelineLink{
					ID: row.ID + ":" + task, TaskID: task, RunID: link.Run, PipelineID: row.ID, StageID: link.Stage.ID, ArtifactPath: link.Artifact, CreatedAt: link.Time,
				})
			}
		}
	}
	return links
}

var errNoProject = domain.Invalid("project-needed", "there is no project yet; add one, or name a repository")

// projectOr returns the project with an id or a root or, if none is named, the only one.
func (a *API) projectOr(ctx context.Context, name string) (project.Project, error) {
	known, err := commands.Projects.State(ctx, a.Store, commands.All)
	switch {
	case err != nil:
		return project.Project{}, err
	case name != "":
		return known.Find(name)
	case len(known.Projects) == 0:
		return project.Project{}, errNoProject
	case len(known.Projects) > 1:
		return project.Project{}, domain.Invalid("project-ambiguous", "there are %d projects; name one as projectId", len(known.Projects))
	}
	return known.Projects[0], nil
}
