package client

import (
	"context"
	"net/http"
	"net/url"
)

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
