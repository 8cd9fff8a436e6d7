package task

import (
	"context"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/domain/testrun"
)

// finish judges a test run's output by all of its checks, and ends the task whatever they say.
// After a crash or a steer they are all evaluated again.
func (j job) finish(ctx context.Context) error {
	checks, output, err := j.checksAndOutput(ctx)
	if err != nil {
		return err
	}
	if j.Task.Soiled && slices.ContainsFunc(checks, func(c skill.Check) bool { return c.Kind == skill.Command }) {
		if err := j.restore(ctx); err != nil {
			return err
		}
	}
	for i, check := range checks {
		if err := j.note(ctx, task.Finish, task.CheckStarted{Index: i}); err != nil {
			return err
		}
		objection, err := j.evaluate(ctx, check, output)
		if err == nil {
			err = j.note(ctx, task.Finish, task.CheckEnded{Index: i, Passed: objection == "", Detail: objection})
		}
		if err != nil {
			return err
		}
	}
	return j.record(ctx, func(s streams) {
		if s.situation().Next() == task.Finish { // Or a person has spoken meanwhile.
			s.task.Decide(task.Note{Step: task.Finish, Event: task.Finished{}})
		}
	})
}

func (j job) checksAndOutput(ctx context.Context) ([]skill.Check, string, error) {
	pinned, err := commands.TestRuns.State(ctx, j.Store, j.Run.ID)
	if err != nil || pinned.CheckCount == 0 {
		return nil, "", err
	}
	events, err := commands.Conversations.Events(ctx, j.Store, j.Task.ID)
	if err != nil {
		return nil, "", err
	}
	output := testrun.OutputOf(events)
	texts, err := j.Store.Texts(ctx, pinned.ChecksAt, output.At())
	return pinned.PinnedChecks(texts), texts[output.At()], err
}

const maxObjection = 24 << 10

// evaluate returns why the output does not meet a check, or "".
func (j job) evaluate(ctx context.Context, check skill.Check, output string) (string, error) {
	if check.Kind != skill.Command {
		return conversation.Shorten(check.Objection(output), maxObjection), nil
	}
	exit, err := j.pipe(ctx, strings.NewReader(output), check.Value)
	if err != nil || exit.Passed() {
		return "", err
	}
	return exit.Explain("The command", check.Value), nil
}
