package client

import (
	"context"
	"net/http"
	"net/url"
)

// Project is a git repository that Turnlog knows.
type Project struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
}

// AddProject is a request to add a project.
type AddProject struct {
	Path string `json:"path" doc:"The absolute path of any folder in the repository."`
	Name string `json:"name,omitempty"`
}

// InitProject is a request to write a repository's turnlog.toml from what its files show.
type InitProject struct {
	Path   string `json:"path" doc:"The absolute path of any folder in the repository."`
	Force  bool   `json:"force,omitempty" doc:"Replace one that exists."`
	DryRun bool   `json:"dryRun,omitempty"`
}

// ProjectFile is a repository's turnlog.toml.
type ProjectFile struct {
	Path     string   `json:"path"`
	Content  string   `json:"content"`
	Warnings []string `json:"warnings,omitempty" doc:"Files of the repository that could not be read."`
}

// Projects returns every project.
func (c *Client) Projects(ctx context.Context) ([]Project, error) {
	return all[Project](ctx, c, "/projects")
}

// AddProject adds a repository, or returns the project that it already is.
func (c *Client) AddProject(ctx context.Context, add AddProject) (Project, error) {
	return post[Project](ctx, c, "/projects", add)
}

// InitProject writes a repository's turnlog.toml.
func (c *Client) InitProject(ctx context.Context, request InitProject) (ProjectFile, error) {
	return post[ProjectFile](ctx, c, "/projects/init", request)
}

// RemoveProject takes a project off the list. Its runs and files stay.
func (c *Client) RemoveProject(ctx context.Context, id string) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, "/projects/"+url.PathEscape(id), nil)
	return err
}
