package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// useTool does something, and reports it as a real agent reports a tool call.
func (a *agent) useTool(ctx context.Context, tool string, kind acp.ToolKind, input object, use func() ([]byte, error)) ([]byte, error) {
	id := acp.ToolCallId(rand.Text())
	if err := a.tell(ctx, acp.StartToolCall(id, tool, acp.WithStartName(tool), acp.WithStartKind(kind), acp.WithStartRawInput(input))); err != nil {
		return nil, err
	}
	output, err := use()
	if err != nil {
		return nil, err
	}
	return output, a.tell(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus(acp.ToolCallStatusCompleted), acp.WithUpdateRawOutput(string(output))))
}

func (a *agent) write(ctx context.Context, path, content string) error {
	_, err := a.useTool(ctx, "Write", acp.ToolKindEdit, object{"file_path": path}, func() ([]byte, error) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		return nil, os.WriteFile(path, []byte(content), 0o644)
	})
	return err
}

func (a *agent) bash(ctx context.Context, command string) error {
	_, err := a.useTool(ctx, "Bash", acp.ToolKindExecute, object{"command": command}, exec.CommandContext(ctx, "bash", "-c", command).CombinedOutput)
	return err
}

// callTurnlog calls one of the tools that Turnlog serves over MCP.
func (a *agent) callTurnlog(ctx context.Context, name string, arguments object) ([]byte, error) {
	return a.useTool(ctx, "mcp__turnlog_agent__"+name, acp.ToolKindOther, arguments, func() ([]byte, error) {
		tools, err := mcp.NewClient(&mcp.Implementation{Name: AgentName}, nil).Connect(ctx, &mcp.StreamableClientTransport{
			Endpoint: a.env("TURNLOG_MCP_URL"), HTTPClient: &http.Client{Transport: bearer(a.env("TURNLOG_MCP_TOKEN"))},
		}, nil)
		if err != nil {
			return nil, err
		}
		defer func() { _ = tools.Close() }() // The server keeps no session.
		result, err := tools.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
		if err != nil {
			return nil, err
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return nil, errors.New(text)
		}
		return []byte(text), nil
	})
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}
