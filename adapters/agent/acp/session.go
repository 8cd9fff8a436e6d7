package acp

import (
	"context"
	"runtime/debug"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/agent/report"
	"github.com/turnlog/turnlog/domain/agent"
)

// session is an open session, with the modes and models that the agent offers in it.
type session struct {
	id      sdk.SessionId
	offers  gjson.Result
	resumed bool
}

// converse is the whole exchange, from the handshake to the prompt's result.
func (c *client) converse(ctx context.Context) error {
	capabilities, err := c.initialize(ctx)
	if err != nil {
		return err
	}
	s, err := c.open(ctx, capabilities)
	if err != nil {
		return err
	}
	model, err := c.chooseModel(ctx, s)
	if err != nil {
		return err
	}
	if err := c.chooseMode(ctx, s); err != nil {
		return err
	}
	c.handshakeOverdue.Stop()
	return c.prompt(ctx, s, model)
}

func (c *client) initialize(ctx context.Context) (capabilities gjson.Result, err error) {
	build, _ := debug.ReadBuildInfo() // Every binary built from a module has it.
	hello, err := c.call(ctx, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		ClientInfo:      &sdk.Implementation{Name: "turnlog", Version: build.Main.Version},
		ClientCapabilities: sdk.ClientCapabilities{
			Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}},
			Session:     &sdk.ClientSessionCapabilities{Notices: &sdk.NoticeCapabilities{}},
		},
	})
	if err != nil {
		return hello, err
	}
	if version := hello.Get("protocolVersion").Int(); version != sdk.ProtocolVersionNumber {
		return hello, report.Fail(agent.Misconfigured, "it speaks version %d of ACP, and Turnlog speaks version %d", version, sdk.ProtocolVersionNumber)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = dialects[hello.Get("agentInfo.name").Str]
	return hello.Get("agentCapabilities"), nil
}

// open takes up the turn's session in the cheapest way that works, or else starts a new one.
func (c *client) open(ctx context.Context, capabilities gjson.Result) (session, error) {
	root, servers, meta := c.turn.Workspace.Root(), c.toolServers(capabilities), c.dialect.sessionMeta
	id := sdk.SessionId(c.turn.Session.ID)
	for _, way := range []struct {
		offered bool
		method  string
		request any
	}{
		{
			capabilities.Get("sessionCapabilities.resume").IsObject(), sdk.AgentMethodSessionResume,
			sdk.ResumeSessionRequest{SessionId: id, Cwd: root, McpServers: servers, Meta: meta},
		},
		{
			capabilities.Get("loadSession").Bool(), sdk.AgentMethodSessionLoad,
			sdk.LoadSessionRequest{SessionId: id, Cwd: root, McpServers: servers, Meta: meta},
		},
	} {
		if id == "" || !way.offered {
			continue
		}
		if offers, err := c.call(ctx, way.method, way.request); !declined(err) {
			return session{id: id, offers: offers, resumed: true}, err
		}
	}
	offers, err := c.call(ctx, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: root, McpServers: servers, Meta: meta})
	return session{id: sdk.SessionId(offers.Get("sessionId").Str), offers: offers}, err
}

func (c *client) toolServers(capabilities gjson.Result) []sdk.McpServer {
	if c.turn.Tools.URL == "" || !capabilities.Get("mcpCapabilities.http").Bool() {
		return []sdk.McpServer{}
	}
	token := c.turn.Tools.Token
	if c.dialect.expandsVariables { // Claude's adapter puts the header on a command line.
		token = "${TURNLOG_MCP_TOKEN}"
	}
	return []sdk.McpServer{{Http: &sdk.McpServerHttpInline{
		Type: "http", Name: report.ServerName, Url: c.turn.Tools.URL,
		Headers: []sdk.HttpHeader{{Name: "Authorization", Value: "Bearer " + token}},
	}}}
}
