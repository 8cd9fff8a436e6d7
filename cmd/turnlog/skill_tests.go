package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/junit"
	"github.com/turnlog/turnlog/domain/skill"
)

// skillTest is one call of `turnlog skill test`.
type skillTest struct {
	*app
	start          client.StartTestRuns
	inputs         []string
	junit, timeout string
	waitForAnswers bool
	skill          client.Skill
}

func (a *app) testSkillCommand() *cobra.Command {
	t := &skillTest{app: a, timeout: "1h"}
	c := command("test NAME", "Run a skill on its saved inputs; exit 0 only if every output passes its checks", t.run)
	c.Example = "  turnlog skill test notes --agent claude --junit report.xml\n  turnlog skill test notes --version 3 --version 4 --input releases/"
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringVar(&t.start.Agent, "agent", "", "the agent's `name` (default: the configured one, or the first installed)")
	flags.StringVar(&t.start.Model, "model", "", "the `model` (default: the agent's own)")
	flags.StringVar(&t.start.Permissions, "permissions", "", "unattended (the default), edits, ask, or one of the agent's own `mode`s")
	flags.IntSliceVar(&t.start.Versions, "version", nil, "a version's `number`; may be repeated (default: the latest)")
	flags.StringArrayVar(&t.inputs, "input", nil, "the `name` of an input or of a folder of them; may be repeated (default: all)")
	flags.Int64Var(&t.start.MaxTokens, "max-tokens", 0, "stop a test run that has used `N` tokens")
	flags.Float64Var(&t.start.MaxCost, "max-cost", 0, "stop a test run that has cost `USD`")
	flags.Func("timeout", "cancel what has not ended after this `time` (default 1h)", duration(&t.timeout))
	flags.BoolVar(&t.waitForAnswers, "wait-for-answers", false, "let a test run wait for a person, instead of cancelling it")
	flags.StringVar(&t.junit, "junit", "", "write a JUnit XML report to this `file`")
	return c
}

func (t *skillTest) run(ctx context.Context, args []string) error {
	if err := t.choose(ctx, args[0]); err != nil {
		return err
	}
	if err := t.writeReport(nil); err != nil { // Before any money is spent, and so that no older report stays.
		return err
	}
	t.start.Env = shell().Env
	started, err := request(ctx, t.app, func(ctx context.Context, api *client.Client) ([]client.TestRun, error) {
		return api.StartTestRuns(ctx, t.skill.ID, t.start)
	})
	if err != nil {
		return err
	}
	t.say("Started %s of %s with %s.\n", console.Count(len(started), "test run"), t.skill.Name, started[0].Agent)
	runs, err := t.follow(ctx, started)
	if err != nil {
		return err
	}
	result := skillTestResult{Skill: t.skill.Name, Runs: runs, Passed: !slices.ContainsFunc(runs, func(r client.TestRunDetail) bool { return !r.HasPassed() })}
	if err := errors.Join(t.writeReport(runs), t.print(result, console.TestGrid(runs))); err != nil || result.Passed {
		return err
	}
	return errShown
}

// choose finds the skill, and the inputs that were named.
func (t *skillTest) choose(ctx context.Context, reference string) error {
	name, version, err := skill.ParseReference(reference)
	if err != nil {
		return err
	}
	if version > 0 {
		t.start.Versions = append([]int{version}, t.start.Versions...)
	}
	if t.skill, err = fetch(ctx, t.app, (*client.Client).SkillNamed, name); err != nil || len(t.inputs) == 0 {
		return err
	}
	saved, err := fetch(ctx, t.app, (*client.Client).SkillInputs, t.skill.ID)
	if err != nil {
		return err
	}
	for _, wanted := range t.inputs {
		before := len(t.start.InputIDs)
		for _, input := range saved {
			if input.Name == wanted || strings.HasPrefix(input.Name, strings.TrimSuffix(wanted, "/")+"/") {
				t.start.InputIDs = append(t.start.InputIDs, input.ID)
			}
		}
		if len(t.start.InputIDs) == before {
			return fmt.Errorf("%s has no input or folder of inputs named %q", t.skill.Name, wanted)
		}
	}
	return nil
}

// follow returns the test runs once all have ended. At the time limit or Ctrl-C it cancels the rest.
func (t *skillTest) follow(ctx context.Context, started []client.TestRun) ([]client.TestRunDetail, error) {
	limit, _ := time.ParseDuration(t.timeout) // Its flag has checked it.
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	runs := make([]client.TestRunDetail, len(started))
	for i := range started {
		var err error
		if runs[i], err = t.await(limited, started[i].ID); limited.Err() != nil {
			t.say("Cancelling the test runs that have not ended.\n")
			return runs, t.cancelRest(context.WithoutCancel(ctx), started[i:], runs[i:])
		} else if err != nil {
			return nil, err
		}
		t.say("%s", console.TestOutcome(runs[i]))
	}
	return runs, nil
}

// cancelRest begins with the last, so that none which is queued gets a turn meanwhile.
func (t *skillTest) cancelRest(ctx context.Context, rest []client.TestRun, into []client.TestRunDetail) (err error) {
	for i, run := range slices.Backward(rest) {
		var failed error
		into[i], failed = t.call(ctx, (*client.Client).CancelTestRun, run.ID)
		err = errors.Join(err, failed)
	}
	return err
}

const testPoll = 200 * time.Millisecond

func (t *skillTest) await(ctx context.Context, id string) (client.TestRunDetail, error) {
	for told := map[string]bool{}; ; time.Sleep(testPoll) {
		run, err := t.call(ctx, (*client.Client).TestRun, id)
		if err == nil && run.Waiting && !t.waitForAnswers {
			run, err = t.call(ctx, (*client.Client).CancelTestRun, id)
		}
		if err != nil || run.Ended() {
			return run, err
		}
		for _, asked := range run.Interactions {
			if asked.State == "open" && !told[asked.ID] {
				told[asked.ID] = true
				t.say("%s asks: %s\n  turnlog answer %s VALUE\n", id, console.Line(asked.Prompt, 300), asked.ID)
			}
		}
	}
}

func (t *skillTest) call(
	ctx context.Context, call func(*client.Client, context.Context, int, string) (client.TestRunDetail, error), id string,
) (client.TestRunDetail, error) {
	return request(ctx, t.app, func(ctx context.Context, api *client.Client) (client.TestRunDetail, error) {
		return call(api, ctx, t.skill.ID, id)
	})
}

func (t *skillTest) writeReport(runs []client.TestRunDetail) error {
	if t.junit == "" {
		return nil
	}
	report, err := junit.Report(t.skill.Name, runs)
	if err != nil {
		return err
	}
	return os.WriteFile(t.junit, report, 0o644)
}

// skillTestResult is what `turnlog skill test --json` prints.
type skillTestResult struct {
	Skill  string                 `json:"skill"`
	Passed bool                   `json:"passed"`
	Runs   []client.TestRunDetail `json:"runs"`
}
