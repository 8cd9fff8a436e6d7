package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/launcher"
	"github.com/turnlog/turnlog/adapters/mcp"
)

func mcpCommand() *cobra.Command {
	return command("mcp", "Give your own agent the operator's tools, over standard input and output", func(ctx context.Context, _ []string) error {
		return mcp.ServeOperator(ctx, launcher.Connect, version)
	})
}
