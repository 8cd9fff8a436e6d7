// Command turnlog runs coding agents over plans, and keeps all that happens in one event log.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/console"
)

// version is set by the Makefile.
var version = ""

// The exit codes.
const (
	exitFailed    = 1
	exitWrongCall = 2
)

const idHelp = "A RUN is named like r12, a TASK like r12.3 (its run, then its id in the plan), a TURN like r12.3@2,\n" +
	"and a DECISION like r12.3@d1. `turnlog runs`, `status`, `task show` and `inbox` list them."

func main() {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.

	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	command, err := a.root().ExecuteContextC(ctx)
	failure, failed := errors.AsType[jobFailed](err)
	switch {
	case err == nil:
	case !failed:
		a.say("turnlog: %s\nSee `%s --help`.\n", console.Safe(err.Error()), command.CommandPath())
		os.Exit(exitWrongCall)
	case errors.Is(failure.error, errShown), ctx.Err() != nil && errors.Is(failure.error, context.Canceled):
		os.Exit(exitFailed)
	default:
		a.say("turnlog: %s\n", console.Safe(err.Error()))
		os.Exit(exitFailed)
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "turnlog",
		Short:         "Run coding agents over a plan, with every step in an event log",
		Long:          "Run coding agents over a plan, with every step in an event log.\n\n" + idHelp,
		Example:       "  turnlog demo\n  turnlog run docs/plans/export.md --agent claude --gate 'make test'",
		Version:       version,
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(suggestFlag)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON value")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	cobra.EnableCommandSorting = false
	group("Run", a.initCommand(), a.runCommand(), family("plan", "Work with plans", a.planCheckCommand()), a.taskCommand(), a.workflowCommand(), a.skillCommand(), a.compoundCommand(), a.demoCommand())
	group("Deliver", a.reportCommand(), a.syncCommand(), a.mergeCommand(), a.prCommand())
	group("Watch", a.tuiCommand(), a.openCommand(), a.statusCommand(), a.waitCommand(), a.runsCommand(), a.diffCommand(), a.logCommand())
	group("Supervise", append([]*cobra.Command{a.steerCommand(), a.inboxCommand(), a.answerCommand(), a.attachCommand()}, a.lifecycleCommands()...)...)
	group("Look back", a.undoCommand(), a.replayCommand(), a.checkoutCommand(), a.blameCommand())
	group("Operate", a.doctorCommand(), a.tokenCommand(), a.gcCommand(), a.purgeCommand(), a.projectionsCommand(), a.relayCommand(), a.serveCommand(), a.stopCommand(), mcpCommand())
	root.AddCommand(scriptedAgentCommand(), agentctlCommand())
	return root
}

// family is a command that only holds others.
func family(name, short string, members ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: short, Args: checkMember, RunE: needsMember}
	parent.AddCommand(members...)
	return parent
}
