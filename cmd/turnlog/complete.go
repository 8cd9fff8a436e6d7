package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/agent"
	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/config"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/home"
	"github.com/turnlog/turnlog/adapters/launcher"
)

// complete offers ids for a command's first argument, if a server runs. A key press starts none.
func complete[T any](c *cobra.Command, list func(*client.Client, context.Context) ([]T, error), name func(T) (id, title string)) *cobra.Command {
	c.ValidArgsFunction = func(c *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
		if api, running := launcher.Running(); running && len(args) == 0 {
			ctx, cancel := context.WithTimeout(c.Context(), 2*time.Second)
			defer cancel()
			items, _ := list(api, ctx)
			for _, item := range items {
				id, title := name(item)
				offers = append(offers, cobra.CompletionWithDesc(id, console.Safe(title)))
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
	return c
}

func completeRuns(c *cobra.Command) *cobra.Command {
	return complete(c, (*client.Client).Runs, func(run client.RunSummary) (string, string) { return run.ID, run.Title })
}

func completeTasks(c *cobra.Command) *cobra.Command {
	return complete(c, (*client.Client).Board, func(task client.Task) (string, string) { return task.ID, task.Title })
}

// completeRunFlags offers the agents that this shell can start, and the permission levels.
func completeRunFlags(c *cobra.Command) {
	installed := func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if h, err := home.Find(); err == nil {
			user, _ := config.ReadUser(h.Config()) // The built-in agents are still on offer.
			for _, finding := range agent.Survey(user.Agents.Beside(nil), os.Environ()) {
				if finding.Installed {
					names = append(names, finding.Program.Name)
				}
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	levels := cobra.FixedCompletions([]cobra.Completion{"unattended", "edits", "ask"}, cobra.ShellCompDirectiveNoFileComp)
	for flag, offer := range map[string]cobra.CompletionFunc{"agent": installed, "reviewer": installed, "permissions": levels} {
		cobra.CheckErr(c.RegisterFlagCompletionFunc(flag, offer))
	}
}

func completeDecisions(c *cobra.Command) *cobra.Command {
	open := func(api *client.Client, ctx context.Context) ([]client.Decision, error) {
		return api.Decisions(ctx, "")
	}
	return complete(c, open, func(decision client.Decision) (string, string) { return decision.ID, decision.Prompt })
}
