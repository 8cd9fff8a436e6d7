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

// Agent is an agent that runs can name.
type Agent struct {
	Name      string   `json:"name"`
	Command   []string `json:"command"`
	Protocol  string   `json:"protocol"`
	BuiltIn   bool     `json:"builtIn"`
	EnvNames  []string `json:"envNames" doc:"The variables that its definition sets. Their values are never shown."`
	Installed bool     `json:"installed" doc:"Whether the server's own PATH has it. A run looks in its caller's."`
	Paused    bool     `json:"paused" doc:"No new run may use it."`
	Advice    string   `json:"advice,omitempty"`
}

// DefineAgent is a request to add or replace an agent.
type DefineAgent struct {
	Name     string            `json:"name"`
	Command  []string          `json:"command"`
	Protocol string            `json:"protocol,omitempty" doc:"acp, claude-json, codex-json, cursor-json, pi-json or text, the default."`
	Env      map[string]string `json:"env,omitempty"`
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

// Agents returns the built-in and the defined agents.
func (c *Client) Agents(ctx context.Context) ([]Agent, error) { return all[Agent](ctx, c, "/agents") }

// DefineAgent adds or replaces an agent.
func (c *Client) DefineAgent(ctx context.Context, define DefineAgent) (Agent, error) {
	return post[Agent](ctx, c, "/agents", define)
}

// RemoveAgent deletes an agent that DefineAgent added.
func (c *Client) RemoveAgent(ctx context.Context, name string) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, "/agents/"+url.PathEscape(name), nil)
	return err
}
