// Package agent finds coding agents' programs and drives their turns.
// It is internal to the turnlog binary.
package agent

import (
	"cmp"
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/agent/acp"
	"github.com/turnlog/turnlog/adapters/agent/headless"
	"github.com/turnlog/turnlog/adapters/agent/output"
	"github.com/turnlog/turnlog/adapters/agent/report"
	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/agent"
)

var _ conversation.Driver = Drive

// Drive runs one turn in a process of its own. It is the conversation.Driver.
func Drive(ctx context.Context, turn conversation.Turn, observer conversation.Observer) conversation.Result {
	log, err := output.OpenLog(turn.LogPath, turn.Redactor)
	if err != nil {
		return conversation.Result{Outcome: agent.Failed, ExitCode: 1, Reason: "cannot open the agent's log: " + err.Error(), Session: turn.Session}
	}
	if turn.Agent.BuiltIn {
		starting := awaitStart(ctx, turn.Agent.Name, observer)
		defer starting.done()
		observer = starting
	}
	ctx, reporter := report.New(ctx, turn, observer)
	turn.Agent.Permissions = cmp.Or(turn.Agent.Permissions, agent.Unattended)
	turn.Workspace, turn.Env = log.Recording(turn.Workspace, reporter.Alive), environment(turn)

	run := headless.Run
	if turn.Agent.Protocol == agent.ACP {
		run = acp.Run
	}
	exitCode, err := run(ctx, turn, reporter)
	if ctx.Err() != nil {
		err = stopCause(ctx) // Some agents answer a cancel as if they had finished.
	}
	if err := log.Close(); err != nil {
		reporter.Notice("The agent's log is incomplete: " + err.Error())
	}

	summary := reporter.Close()
	result := conversation.Result{Outcome: agent.Completed, Session: summary.Session, Reply: summary.Reply}
	result.Stdout, result.Stderr = log.Ends()
	if err != nil {
		failure := diagnose(err, exitCode, result.Stderr)
		result.Outcome, result.ExitCode = failure.Outcome, cmp.Or(exitCode, 1)
		result.Reason = explain(failure, turn)
		if failure.Outcome == agent.RateLimited {
			result.RetryAt = cmp.Or(summary.RetryAt, failure.RetryAt)
		}
	}
	return result
}

func environment(turn conversation.Turn) []string {
	var defaults, own []string
	if b, ok := builtInOf(turn.Agent.Program); ok {
		defaults = b.env
	} else {
		own = []string{"TURNLOG_MODEL=" + turn.Agent.Model, "TURNLOG_PERMISSIONS=" + string(turn.Agent.Permissions)}
	}
	if turn.Tools.URL != "" {
		own = append(own, "TURNLOG_MCP_URL="+turn.Tools.URL, "TURNLOG_MCP_TOKEN="+turn.Tools.Token)
		own = append(own, aroundProxy(turn.Env)...)
	}
	return slices.Concat(defaults, turn.Env, own)
}
