package client

import (
	"context"
	"net/http"
)

// Health is how a server is doing.
type Health struct {
	OK          bool         `json:"ok"`
	Version     string       `json:"version"`
	Head        int64        `json:"head"`
	Projections []Checkpoint `json:"projections"`
	Relay       *Checkpoint  `json:"relay,omitempty"` // Named by its stream. It does not bear on OK.
	Message     string       `json:"message,omitempty"`
}

// Checkpoint is how far a read model has come.
type Checkpoint struct {
	Name     string `json:"name"`
	Position int64  `json:"position"`
	Paused   bool   `json:"paused"`
}

// Health asks whether the server works.
func (c *Client) Health(ctx context.Context) (Health, error) {
	health, _, err := exchange[Health](ctx, c, http.MethodGet, "/healthz", nil)
	return health, err
}
