package client

import (
	"context"
	"net/url"
)

// Hub is a project's artifacts, by stage.
type Hub struct {
	ProjectID      string          `json:"projectId" doc:"Empty if there is no project yet."`
	Groups         []ArtifactGroup `json:"groups"`
	TotalArtifacts int             `json:"totalArtifacts"`
	TotalErrors    int             `json:"totalErrors"`
}

// ArtifactGroup is what lies in one conventional place: the newest first, and errors last.
type ArtifactGroup struct {
	Stage   string     `json:"stage"`
	Label   string     `json:"label"`
	Present bool       `json:"present" doc:"The place exists."`
	Entries []Artifact `json:"entries"`
}

// Artifact is a document of the hub, or a place that could not be read.
type Artifact struct {
	ID        string `json:"id" doc:"group:path"`
	Stage     string `json:"stage"`
	Path      string `json:"path" doc:"From the project's root."`
	Name      string `json:"name"`
	Kind      string `json:"kind" enum:"artifact,error"`
	Size      int64  `json:"size"`
	UpdatedAt int64  `json:"updatedAt,omitempty" doc:"Milliseconds since 1970."`
	Error     string `json:"error,omitempty"`
	SessionID string `json:"sessionId,omitempty" doc:"The session that wrote it."`
}

// ArtifactContent is an artifact with its text.
type ArtifactContent struct {
	Artifact Artifact `json:"artifact"`
	Content  string   `json:"content"`
}

// RunArtifact is a request to run a plan of the hub. The agent is by default that of the session which wrote it.
type RunArtifact struct {
	Agent string   `json:"agent,omitempty"`
	Model string   `json:"model,omitempty"`
	Merge bool     `json:"merge,omitempty" doc:"Merge the run, and those of later stages, when they are done."`
	Env   []string `json:"env,omitempty"`
}

func artifactPath(project, id, action string) string {
	return "/compound/artifacts/" + url.PathEscape(id) + action + "?projectId=" + url.QueryEscape(project)
}

// Artifacts returns the hub of a project, which is named by its id or its root.
func (c *Client) Artifacts(ctx context.Context, project string) (Hub, error) {
	return get[Hub](ctx, c, "/compound/artifacts?projectId="+url.QueryEscape(project))
}

// Artifact returns one artifact with its text.
func (c *Client) Artifact(ctx context.Context, project, id string) (ArtifactContent, error) {
	return get[ArtifactContent](ctx, c, artifactPath(project, id, ""))
}

// RunArtifact starts a plan as a run. While a session's plan has a run under way, that run is returned.
func (c *Client) RunArtifact(ctx context.Context, project, id string, run RunArtifact) (Run, error) {
	return post[Run](ctx, c, artifactPath(project, id, "/run"), run)
}
