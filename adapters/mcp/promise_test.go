package mcp

import (
	"fmt"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/promisetest"
)

// audience is a kind of caller, with the tools that it is given.
type audience struct {
	name, who string
	addTo     func(*mcp.Server)
}

var audiences = []audience{
	{"operator", "Your own agent, through `turnlog mcp`", func(s *mcp.Server) { addOperatorTools(s, nil) }},
	{"author", "The agent of a task", func(s *mcp.Server) { tools{}.addTo(s, false); sourceTools{}.addTo(s) }},
	{"reviewer", "A task's reviewer", func(s *mcp.Server) { tools{}.addTo(s, true) }},
	{"stage", "The agent of a [compound](compound.md) session", stageTools{}.addTo},
	{"composer", "The agent of the [workbench](workbench.md)", benchTools{}.addTo},
}

func (a audience) tools(t *testing.T) []*mcp.Tool {
	server := mcp.NewServer(&mcp.Implementation{Name: "turnlog"}, nil)
	a.addTo(server)
	near, far := mcp.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), far, nil)
	require.NoError(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	require.NoError(t, err)
	defer func() { _ = session.Close() }()
	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	return listed.Tools
}

func TestTheToolsKeepTheirPromise(t *testing.T) {
	s := promisetest.Schemas{Surface: promisetest.Surface{}}
	for _, audience := range audiences {
		for _, tool := range audience.tools(t) {
			s.Takes(tool.Name, promisetest.JSON(t, tool.InputSchema))
			s.Add(tool.Name, "for the "+audience.name)
		}
	}
	promisetest.Hold(t, "mcp", s.Surface)
}

func TestTheToolReferenceIsCurrent(t *testing.T) {
	var rows [][]string
	var described []string
	var sections string
	for _, audience := range audiences {
		var links string
		for _, tool := range audience.tools(t) {
			links += fmt.Sprintf(", [`%[1]s`](#%[1]s)", tool.Name)
			if !slices.Contains(described, tool.Name) {
				described = append(described, tool.Name)
				sections += fmt.Sprintf("\n## %s\n\n%s\n%s", tool.Name, tool.Description, promisetest.Fields(promisetest.JSON(t, tool.InputSchema)))
			}
		}
		rows = append(rows, []string{audience.who, links[2:]})
	}
	promisetest.Generate(t, "docs/mcp.md", "# MCP tools\n\n"+
		"Each tool, in the words that an agent reads. A name with `?` may be left out. The [API](api.md#mcp) page says how to\n"+
		"connect. A workflow's agent gets the two tools that ask, and those that its action type allows.\n\n"+promisetest.Generated+
		promisetest.Table([]string{"Caller", "Tools"}, rows)+sections)
}
