// Package api serves the REST routes and the event stream. A route binds, calls and answers; the
// rules are in the deciders. A route's file is named after the first two words of its path or, if there
// is no such file, after the first: /tasks/{id}/steer is in tasks_steer.go. It is internal to the turnlog binary.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/turnlog/turnlog/adapters/bus"
	"github.com/turnlog/turnlog/adapters/metrics"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/adapters/relay"
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/access"
	"github.com/turnlog/turnlog/commands/agent"
	"github.com/turnlog/turnlog/commands/composition"
	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/commands/history"
	"github.com/turnlog/turnlog/commands/pipeline"
	"github.com/turnlog/turnlog/commands/project"
	"github.com/turnlog/turnlog/commands/retention"
	"github.com/turnlog/turnlog/commands/run"
	"github.com/turnlog/turnlog/commands/task"
	"github.com/turnlog/turnlog/commands/workflowrun"
	"github.com/turnlog/turnlog/domain"
)

// API is what the routes work with.
type API struct {
	Log           *postgres.Log
	Bus           *bus.Bus
	Relay         *relay.Relay
	Store         *commands.Store
	Access        access.Handlers
	Projects      project.Handlers
	Agents        agent.Handlers
	Runs          *run.Handlers
	Tasks         task.Handlers
	Conversations *conversation.Handlers
	Compositions  *composition.Handlers
	Workflows     *workflowrun.Handlers
	Pipelines     *pipeline.Handlers
	Retention     retention.Handlers
	History       history.Handlers
	// Tools is the agents' MCP server, which has tokens of its own.
	Tools http.Handler
	// Pages is the web app.
	Pages   http.Handler
	Metrics *metrics.Metrics

	Token   string // The owner's, which signs sessions.
	Env     []string
	Version string
	Logger  *slog.Logger
	// Origin is where people reach the server over TLS, or nil.
	Origin *url.URL
	// Floor is the log's head at start-up. No query answers from before it.
	Floor domain.Position
	// Draining ends when the server is told to stop. It still answers, but is no longer ready.
	Draining context.Context
	// Closing ends the event streams, which would otherwise hold a shutdown up.
	Closing context.Context
}
