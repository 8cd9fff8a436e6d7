package api

import (
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/turnlog/turnlog/adapters/client"
)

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
	e.Use(a.measure, middleware.Recover(), a.onlyOwnSite, middleware.BodyLimit("24Mi"), limitValues)
	a.serveHealth(e)
	a.servePages(e)
	e.Any(ToolsPath, echo.WrapHandler(a.Tools))

	config := huma.DefaultConfig("Turnlog", a.Version)
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Servers = []*huma.Server{{URL: prefix}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[wireError](), reflect.TypeFor[client.Error]())
	config.Security = []map[string][]string{{"token": {}}}
	router{a, humaecho.NewV4WithGroup(e, e.Group(prefix, a.authenticate, unescapeIDs, a.track), config)}.routeAll()
	admitNull(config.Components.Schemas)
	admitNewFields(config.OpenAPI)
	return config.OpenAPI
}

func (r router) routeAll() {
	r.routeAgents()
	r.routeBlame()
	r.routeBoard()
	r.routeCatalog()
	r.routeCompositions()
	r.routeCompositionsItems()
	r.routeCompositionsPublish()
	r.routeCompositionsTurns()
	r.routeCompound()
	r.routeCompoundArtifacts()
	r.routeCompoundSessions()
	r.routeDecisions()
	r.routeEvents()
	r.routeGC()
	r.routeLog()
	r.routeLogExport()
	r.routeMe()
	r.routePlans()
	r.routeProjections()
	r.routeProjects()
	r.routePurge()
	r.routeRelay()
	r.routeRuns()
	r.routeRunsPreview()
	r.routeRunsReplan()
	r.routeSignInLinks()
	r.routeSkills()
	r.routeSkillsFiles()
	r.routeSkillsTestGrid()
	r.routeSkillsTestInputs()
	r.routeSkillsTestRuns()
	r.routeSkillsVersions()
	r.routeTasks()
	r.routeTasksActivity()
	r.routeTasksCheckout()
	r.routeTasksDocuments()
	r.routeTasksFile()
	r.routeTasksSteer()
	r.routeTasksWorkspaceSources()
	r.routeTokens()
	r.routeTools()
	r.routeTurns()
	r.routeWorkflowRuns()
	r.routeWorkflows()
}
