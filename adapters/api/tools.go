package api

import (
	"context"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
)

func (r router) routeTools() {
	route(r, post("/tools/test", "testTool", "Run a tool's script once, and record nothing"), func(ctx context.Context, in *struct{ Body client.TestTool }) (*reply[client.ToolResult], error) {
		began := time.Now()
		exit, err := r.Workflows.TestTool(ctx, in.Body.Tool, in.Body.Arguments)
		return answer(client.ToolResult{
			ExitCode: exit.Code, Stdout: exit.Stdout, Stderr: exit.Stderr, TimedOut: exit.TimedOut, DurationMS: time.Since(began).Milliseconds(),
		}, err)
	})
}
