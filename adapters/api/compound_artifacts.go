package api

import (
	"context"
	"errors"
	"path"

	"github.com/danielgtaylor/huma/v2"

	"github.com/turnlog/turnlog/adapters/artifacts"
	"github.com/turnlog/turnlog/adapters/client"
	stages "github.com/turnlog/turnlog/commands/pipeline"
	"github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/domain/pipeline"
)

// InProject is embedded by the requests of the hub. Huma binds only exported structs.
type InProject struct {
	Project string `query:"projectId" doc:"A project's id or root. Not needed if there is only one."`
}

type byArtifact struct {
	InProject
	ID string `path:"id" doc:"group:path, escaped."`
}

type previewPage struct {
	Type   string `header:"Content-Type"`
	Policy string `header:"Content-Security-Policy"`
	Cache  string `header:"Cache-Control"`
	Body   []byte
}

func (r router) routeCompoundArtifacts() {
	route(r, get("/compound/artifacts", "listArtifacts", "List a project's artifacts by stage, with those that cannot be read"), r.hub)
	route(r, get("/compound/artifacts/{id}", "getArtifact", "Get an artifact with its text"), func(ctx context.Context, in *byArtifact) (*reply[client.ArtifactContent], error) {
		content, _, err := r.artifact(ctx, in.Project, in.ID)
		return answer(content, err)
	})
	preview := get("/compound/artifacts/{id}/preview.html", "previewArtifact", "Get an artifact as a sandboxed page")
	preview.Responses = map[string]*huma.Response{"200": {Description: "The page", Content: map[string]*huma.MediaType{"text/html": {Schema: &huma.Schema{Type: huma.TypeString}}}}}
	route(r, preview, func(ctx context.Context, in *byArtifact) (*previewPage, error) {
		content, _, err := r.artifact(ctx, in.Project, in.ID)
		if err != nil {
			return nil, err
		}
		page, err := artifacts.Preview(content.Artifact.Name, content.Content)
		return &previewPage{"text/html; charset=utf-8", artifacts.PreviewPolicy, "no-store", page}, err
	})
	route(r, create("/compound/artifacts/{id}/run", "runArtifact", "Start a plan of the hub as a run"), r.runArtifact)
}

func (a *API) hub(ctx context.Context, in *InProject) (*reply[client.Hub], error) {
	project, err := a.projectOr(ctx, in.Project)
	if err != nil && !errors.Is(err, errNoProject) {
		return nil, err
	}
	settings, err := a.Pipelines.Settings()
	if err != nil {
		return nil, err
	}
	writers, err := a.Pipelines.Writers(ctx, project.Path)
	hub := client.Hub{ProjectID: project.ID}
	for _, place := range settings.Stages.Places() {
		group := client.ArtifactGroup{Stage: place.Group, Label: place.Label, Entries: []client.Artifact{}}
		var files []stages.File
		if project.ID != "" {
			files, group.Present = a.Pipelines.Files.List(project.Path, place.Location)
		}
		for _, file := range files {
			if group.Entries = append(group.Entries, viewArtifact(place, file, writers)); file.Problem == "" {
				hub.TotalArtifacts++
			} else {
				hub.TotalErrors++
			}
		}
		hub.Groups = append(hub.Groups, group)
	}
	return answer(hub, err)
}

func viewArtifact(place pipeline.Place, file stages.File, writers map[string]pipeline.Session) client.Artifact {
	view := client.Artifact{ID: place.ArtifactID(file.Path), Stage: place.Group, Path: file.Path, Name: path.Base(file.Path), Kind: "error", Error: file.Problem}
	if file.Problem == "" {
		view.Kind, view.Size, view.UpdatedAt = "artifact", file.Size, file.Modified.UnixMilli()
	}
	if writer := writers[file.Path]; writer.Visible() {
		view.SessionID = writer.ID
	}
	return view
}

func (a *API) artifact(ctx context.Context, projectID, id string) (content client.ArtifactContent, root string, err error) {
	project, err := a.projectOr(ctx, projectID)
	if err != nil {
		return content, "", err
	}
	place, file, text, err := a.Pipelines.Artifact(project.Path, id)
	if err != nil {
		return content, "", err
	}
	writers, err := a.Pipelines.Writers(ctx, project.Path)
	return client.ArtifactContent{Artifact: viewArtifact(place, file, writers), Content: text}, project.Path, err
}

func (a *API) runArtifact(ctx context.Context, in *struct {
	InProject
	ID   string `path:"id"`
	Body *client.RunArtifact
},
) (*reply[client.Run], error) {
	content, root, err := a.artifact(ctx, in.Project, in.ID)
	if err != nil {
		return nil, err
	}
	options := optionalBody[client.RunArtifact]{Body: in.Body}.body()
	start := run.Start{Dir: root, Agent: options.Agent, Model: options.Model, Merge: options.Merge, Env: options.Env}
	if start.Source, err = readPlan(root, root+"/"+content.Artifact.Path, ""); err != nil {
		return nil, err
	}
	id, err := a.Pipelines.RunPlan(ctx, start)
	return a.runAfter(ctx, id, err)
}
