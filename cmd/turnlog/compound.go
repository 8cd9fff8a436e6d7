package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/domain/pipeline"
)

func (a *app) compoundCommand() *cobra.Command {
	return family("compound", "Take an idea through stages to a plan and landed work",
		a.startSessionCommand(), a.answerSessionCommand(),
		command("list", "List sessions, the last updated first", func(ctx context.Context, _ []string) error {
			sessions, err := request(ctx, a, func(ctx context.Context, api *client.Client) ([]client.Session, error) { return api.Sessions(ctx) })
			if err != nil {
				return err
			}
			return a.print(sessions, console.Sessions(sessions))
		}),
		a.sessionCommand("show SESSION", "Show a session's questions and answers, and where it stands", (*client.Client).Session, console.SessionHistory),
		a.followingCommand("resume SESSION", "Take a stopped session up again", func(ctx context.Context, args []string) (client.Session, error) {
			return fetch(ctx, a, (*client.Client).ResumeSession, args[0])
		}),
		a.sessionCommand("cancel SESSION", "Interrupt a session", (*client.Client).CancelSession, console.Session),
		command("discard SESSION", "Hide a session; its artifact and its tasks stay", func(ctx context.Context, args []string) error {
			discarded, err := fetch(ctx, a, (*client.Client).DiscardSession, args[0])
			if err != nil {
				return err
			}
			return a.print(discarded, "discarded "+args[0]+"\n")
		}),
		a.runSessionCommand(),
		a.artifactsCommand(),
		command("stages", "List the stages", a.listStages),
		command("reconcile", "Advance every pipeline whose tasks have landed", func(ctx context.Context, _ []string) error {
			sweep, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.Sweep, error) { return api.Reconcile(ctx) })
			if err != nil {
				return err
			}
			return a.print(sweep, fmt.Sprintf("inspected %s, advanced %d, created %s\n",
				console.Count(sweep.Inspected, "pipeline"), sweep.Advanced, console.Count(sweep.TasksCreated, "task")))
		}),
	)
}

func (a *app) sessionCommand(usage, short string, call func(*client.Client, context.Context, string) (client.Session, error), show func(client.Session) string) *cobra.Command {
	return command(usage, short, func(ctx context.Context, args []string) error {
		session, err := fetch(ctx, a, call, args[0])
		if err != nil {
			return err
		}
		return a.print(session, show(session))
	})
}

// followingCommand sets a session going, and follows it until it asks, completes or stops.
func (a *app) followingCommand(usage, short string, begin func(context.Context, []string) (client.Session, error)) *cobra.Command {
	var detach bool
	c := command(usage, short, func(ctx context.Context, args []string) error {
		session, err := begin(ctx, args)
		if err == nil && !detach {
			session, err = a.followSession(ctx, session)
		}
		if err != nil {
			return err
		}
		if err = a.print(session, console.Session(session)); err == nil && session.Error != nil {
			return errShown
		}
		return err
	})
	c.Flags().BoolVar(&detach, "detach", false, "return at once")
	return c
}

func (a *app) followSession(ctx context.Context, session client.Session) (_ client.Session, err error) {
	id, told := session.ID, time.Time{}
	for err == nil && slices.Contains([]pipeline.Status{pipeline.Launching, pipeline.Active}, pipeline.Status(session.Status)) {
		since := told
		for _, item := range session.LiveActivity {
			if item.Kind == "tool" && item.At.After(since) {
				a.say("%s  %s\n", item.At.Local().Format(time.TimeOnly), console.Line(item.Text, 120))
				told = item.At
			}
		}
		time.Sleep(250 * time.Millisecond)
		session, err = fetch(ctx, a, (*client.Client).Session, id)
	}
	if ctx.Err() != nil {
		a.say("\nDetached. `turnlog compound resume %[1]s` follows the session again, and `turnlog compound cancel %[1]s` interrupts it.\n", id)
	}
	return session, err
}

func (a *app) startSessionCommand() *cobra.Command {
	var start client.StartSession
	c := a.followingCommand("start STAGE [MESSAGE]", "Begin a stage, and follow it to its first question", func(ctx context.Context, args []string) (_ client.Session, err error) {
		start.Stage, start.Env = args[0], shell().Env
		if start.Message, err = textOrStdin(args[1]); err == nil {
			start.Repo, err = filepath.Abs(start.Repo)
		}
		if err != nil {
			return client.Session{}, err
		}
		return fetch(ctx, a, (*client.Client).StartSession, start)
	})
	c.Flags().StringVar(&start.SourceSessionID, "from", "", "a completed `session` whose artifact this one goes on from")
	c.Flags().StringVar(&start.Repo, "repo", ".", "a `folder` of the repository")
	c.Flags().StringVar(&start.Agent, "agent", "", "`name` of the agent")
	c.Flags().StringVar(&start.Model, "model", "", "the agent's `model`")
	c.Flags().StringVar(&start.Permissions, "permissions", "", "the `mode` of what the agent may do unasked: unattended (the default), edits or ask")
	return c
}

func (a *app) answerSessionCommand() *cobra.Command {
	var flags answerFlags
	c := a.followingCommand("answer SESSION [VALUE]", "Answer a session's question, or send guidance", func(ctx context.Context, args []string) (client.Session, error) {
		answer, err := flags.answer(args[1])
		if err != nil {
			return client.Session{}, err
		}
		session, err := fetch(ctx, a, (*client.Client).Session, args[0])
		if err != nil {
			return session, err
		}
		var question string
		if session.CurrentQuestion != nil {
			question = session.CurrentQuestion.ID
		} else if answer.Feedback == "" {
			return session, fmt.Errorf("session %s has no open question; --feedback sends guidance", session.ID)
		}
		return request(ctx, a, func(ctx context.Context, api *client.Client) (client.Session, error) {
			return api.AnswerSession(ctx, session.ID, question, answer)
		})
	})
	flags.addTo(c)
	return c
}

func (a *app) runSessionCommand() *cobra.Command {
	var detach bool
	options := client.RunArtifact{}
	c := command("run SESSION", "Run the plan that a session wrote; the next stage follows once it has landed", func(ctx context.Context, args []string) error {
		session, err := fetch(ctx, a, (*client.Client).Session, args[0])
		if err != nil || session.ArtifactID == "" {
			return cmp.Or(err, errors.New("session "+session.ID+" has not written its artifact yet"))
		}
		options.Env = shell().Env
		run, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.Run, error) {
			return api.RunArtifact(ctx, session.ProjectID, session.ArtifactID, options)
		})
		if err != nil {
			return err
		}
		if err = a.attend(ctx, run, 0, detach); err == nil {
			a.say("Any later stage follows in a run of its own, on top of this one: `turnlog compound show %s` names it.\n", session.ID)
		}
		return err
	})
	c.Flags().StringVar(&options.Agent, "agent", "", "`name` of the agent; by default the session's")
	c.Flags().StringVar(&options.Model, "model", "", "the agent's `model`")
	c.Flags().BoolVar(&options.Merge, "merge", false, "merge the run, and those of later stages, when they are done")
	c.Flags().BoolVar(&detach, "detach", false, "return at once")
	return c
}

func (a *app) artifactsCommand() *cobra.Command {
	var repo string
	c := command("artifacts", "List a project's artifacts by stage", func(ctx context.Context, _ []string) error { return a.listArtifacts(ctx, repo) })
	c.Flags().StringVar(&repo, "repo", ".", "a `folder` of the repository")
	return c
}

func (a *app) listArtifacts(ctx context.Context, repo string) error {
	dir, err := filepath.Abs(repo)
	if err != nil {
		return err
	}
	project, err := fetch(ctx, a, (*client.Client).AddProject, client.AddProject{Path: dir})
	if err != nil {
		return err
	}
	hub, err := fetch(ctx, a, (*client.Client).Artifacts, project.ID)
	if err != nil {
		return err
	}
	return a.print(hub, console.Hub(hub))
}

func (a *app) listStages(ctx context.Context, _ []string) error {
	stages, err := request(ctx, a, func(ctx context.Context, api *client.Client) ([]client.Stage, error) { return api.Stages(ctx) })
	if err != nil {
		return err
	}
	settings, err := a.api.CompoundSettings(ctx)
	if err != nil {
		return err
	}
	for _, warning := range settings.Warnings {
		a.say("warning: config.toml: %s\n", console.Safe(warning))
	}
	return a.print(stages, console.Stages(stages))
}
