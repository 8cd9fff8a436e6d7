package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/domain"
)

func (a *app) inboxCommand() *cobra.Command {
	return completeRuns(command("inbox [RUN]", "List the questions, permissions, approvals and budgets that wait for you", func(ctx context.Context, args []string) error {
		decisions, err := fetch(ctx, a, (*client.Client).Decisions, args[0])
		if err != nil {
			return err
		}
		if len(decisions) == 0 && domain.IsRun(args[0]) { // A mistyped run must not look like one that needs nothing.
			if _, err := fetch(ctx, a, (*client.Client).Run, args[0]); err != nil {
				return err
			}
		}
		return a.print(decisions, console.Inbox(decisions))
	}))
}

func (a *app) answerCommand() *cobra.Command {
	var flags answerFlags
	c := command("answer DECISION [VALUE]", "Answer a decision: text, an option, options with commas between, or yes or no", func(ctx context.Context, args []string) error {
		answer, err := flags.answer(args[1])
		if err != nil {
			return err
		}
		decision, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.Decision, error) {
			return api.Answer(ctx, args[0], answer)
		})
		if err != nil {
			return err
		}
		return a.print(decision, "answered "+decision.ID+"\n")
	})
	c.Example = examples("turnlog answer r1.3@d1 yes", `turnlog answer r1.3@d1 no --comment "keep the old name"`, `turnlog answer r1.3@d2 --feedback "neither; read the schema"`)
	flags.addTo(c)
	return completeDecisions(c)
}

// answerFlags are those of a command whose second argument is an answer's value.
type answerFlags client.Answer

func (f *answerFlags) addTo(c *cobra.Command) {
	c.PreRunE = func(_ *cobra.Command, args []string) error {
		if (len(args) == 2) == (f.Feedback != "") {
			return errors.New("give either a VALUE or --feedback")
		}
		return nil
	}
	c.Flags().StringVar(&f.Comment, "comment", "", "`text` that the agent gets with the value")
	c.Flags().StringVar(&f.Feedback, "feedback", "", "`text` that the agent gets in place of a value")
}

func (f answerFlags) answer(argument string) (client.Answer, error) {
	value, err := textOrStdin(argument)
	if value != "" {
		f.Value = value
	}
	return client.Answer(f), err
}
