package main

import (
	"context"
	"os"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/demo"
	"github.com/turnlog/turnlog/adapters/home"
)

const scriptedAgent = "scripted-agent"

func (a *app) demoCommand() *cobra.Command {
	return command("demo", "Watch a parallel run, a question, a steer, an undo and the timeline; needs no account", func(ctx context.Context, _ []string) error {
		a.say("A tour of Turnlog, in under a minute. The agent is scripted and has no model.\n" +
			"All else is real, and each $ line is a command that the demo types for you.\n")
		repo, err := a.prepareDemo(ctx)
		if err != nil {
			return err
		}
		run, err := newTour(a).give(ctx, repo)
		if err != nil {
			return err
		}
		drafts, err := request(ctx, a, demoComposition)
		if err != nil {
			return err
		}
		skill, err := a.demoSkill(ctx)
		if err != nil {
			return err
		}
		return a.print(run, "\nYour turn:\n"+console.Table([][]string{
			{"  turnlog open " + run.ID, "the run and its timeline in the web app"},
			{"  turnlog replay " + run.ID, "the run again, from its log"},
			{"  turnlog log show --scope " + run.ID, "every event"},
			{"  turnlog open " + drafts.Scope, "a workflow that the agent drafts"},
			{"  turnlog open " + skill.Scope, "a skill, tested in two versions"},
			{"  turnlog doctor", "which real agents are ready for your own plans"},
			{"  turnlog stop", "ends the server and its database"},
		})+"\nOr ask who wrote a line, and why:\n  cd "+shellquote.Join(repo)+"\n  turnlog blame lib/words.sh:1\n")
	})
}

// prepareDemo makes a sample repository and defines the scripted agent, which stays, so that the Studio offers it.
func (a *app) prepareDemo(ctx context.Context) (repo string, err error) {
	h, err := home.Find()
	if err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	agent := client.DefineAgent{Name: demo.AgentName, Command: []string{self, scriptedAgent}, Protocol: "acp"}
	if _, err := fetch(ctx, a, (*client.Client).DefineAgent, agent); err != nil {
		return "", err
	}
	return demo.Create(ctx, h.Demos())
}

func scriptedAgentCommand() *cobra.Command {
	c := command(scriptedAgent, "The demo's agent", func(ctx context.Context, _ []string) error {
		demo.Play(ctx, os.Stdin, os.Stdout, os.Getenv)
		return nil
	})
	c.Hidden = true
	return c
}
