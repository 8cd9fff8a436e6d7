// Package api serves the REST routes and the event stream. A route binds, calls and answers; the
// rules are in the deciders. It is internal to the turnlog binary.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/turnlog/turnlog/adapters/bus"
	"github.com/turnlog/turnlog/adapters/client"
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

// Where things are served.
const (
	prefix    = "/api/v1"
	ToolsPath = "/mcp"
)

// maxBody has room for the largest plan as a JSON string.
const maxBody = 24 << 20

// Handler returns the whole HTTP surface.
func (a *API) Handler() http.Handler {
	e := echo.New()
	a.register(e)
	return e
}

// Description returns the OpenAPI document, which needs no server.
func Description() *huma.OpenAPI { return new(API).register(echo.New()) }

func (a *API) register(e *echo.Echo) *huma.OpenAPI {
	e.HTTPErrorHandler = a.answerError
	e.Use(a.measure, middleware.Recover(), a.onlyOwnSite, middleware.BodyLimit("24Mi"))
	a.operations(e)
	e.Any(ToolsPath, echo.WrapHandler(a.Tools))

	config := huma.DefaultConfig("Turnlog", a.Version)
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Servers = []*huma.Server{{URL: prefix}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[wireError](), reflect.TypeFor[client.Error]())
	config.Security = []map[string][]string{{"token": {}}}
	routes := router{a, humaecho.NewV4WithGroup(e, e.Group(prefix, a.authenticate, unescapeIDs, a.track), config)}
	routes.tokens()
	routes.projects()
	routes.agents()
	routes.plans()
	routes.starts()
	routes.runs()
	routes.deliveries()
	routes.tasks()
	routes.turns()
	routes.decisions()
	routes.compositions()
	routes.workflowRuns()
	routes.skills()
	routes.testRuns()
	routes.compound()
	routes.history()
	routes.projections()
	routes.relay()
	routes.log()
	routes.events()
	routes.outlines()
	routes.files()
	routes.sources()
	routes.browser(e)
	admitNull(config.Components.Schemas)
	return config.OpenAPI
}

// unescapeIDs decodes what Echo leaves escaped when a client, as a browser does, has escaped more than it had to.
func unescapeIDs(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().URL.RawPath != "" {
			c.SetParamValues(each(c.ParamValues(), func(escaped string) string {
				id, _ := url.PathUnescape(escaped) // The server has already refused a bad escape.
				return id
			})...)
		}
		return next(c)
	}
}

type router struct {
	*API
	huma huma.API
}

// reply is an answer that is only a body.
type reply[T any] struct {
	Body T
}

func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

type byID struct {
	ID string `path:"id"`
}

// route registers an operation, whose errors all go through one mapping.
func route[In, Out any](r router, operation huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	operation.MaxBodyBytes, operation.BodyReadTimeout = maxBody, -1
	if operation.Method != http.MethodGet {
		operation.Parameters = append(operation.Parameters, &huma.Param{
			Name: idempotencyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString}, Description: "A repeat gets the first result.",
		})
	}
	handle = atMoment(r.API, operation, handle)
	huma.Register(r.huma, r.restricted(operation), func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, r.refusal(ctx, err)
		}
		return out, nil
	})
}

func get(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary}
}

func post(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodPost, Path: path, OperationID: id, Summary: summary}
}

func create(path, id, summary string) huma.Operation {
	operation := post(path, id, summary)
	operation.DefaultStatus = http.StatusCreated
	return operation
}

func remove(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodDelete, Path: path, OperationID: id, Summary: summary}
}
