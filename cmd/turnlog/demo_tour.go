package main

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/kballard/go-shellquote"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/demo"
	"github.com/turnlog/turnlog/adapters/web"
)

// tour plays the person in the demo: it explains each step, and types the real command for it.
type tour struct {
	*app
	// beat is the unit of its pauses. Without a terminal nobody is reading along, so there are none.
	beat   time.Duration
	styled bool
}

func newTour(a *app) tour {
	if !console.IsTerminal(a.stderr) {
		return tour{app: a}
	}
	return tour{app: a, beat: time.Second, styled: os.Getenv("NO_COLOR") == ""}
}

// give returns the run as the tour leaves it.
func (t tour) give(ctx context.Context, repo string) (client.Run, error) {
	t.chapter("1/5  A parallel run", "Four tasks start at once, each in its own git worktree. A task lands only\n"+
		"when its gates pass: task 2 will fail one, and be sent back to mend it.")
	run, err := t.start(ctx, repo)
	if err != nil {
		return run, err
	}
	run, asked, err := t.supervise(ctx, run)
	if err != nil {
		return run, err
	}
	t.say("\n%s", console.Status(run))
	if run.State != client.RunDone {
		return run, errors.Join(errShown, t.print(run, ""))
	}
	if err := t.undo(ctx, run.ID); err != nil {
		return run, err
	}
	if err := t.lookBack(ctx, run.ID, asked); err != nil {
		return run, err
	}
	return fetch(ctx, t.app, (*client.Client).Run, run.ID)
}

func (t tour) start(ctx context.Context, repo string) (client.Run, error) {
	if err := demo.Pause(ctx, 3*t.beat); err != nil {
		return client.Run{}, err
	}
	t.show("cd", repo)
	t.show("turnlog", "run", demo.Plan, "--agent", demo.AgentName)
	options := client.RunOptions{Repo: repo, Agent: demo.AgentName, Environment: client.Environment{Env: demo.Paced(os.Environ(), t.beat)}}
	run, err := fetch(ctx, t.app, (*client.Client).StartRun, client.StartRun{Plan: demo.Plan, RunOptions: options})
	switch {
	case err != nil:
		return run, err
	case !web.Built():
		t.say("%s\n", web.Absent)
		return run, nil
	case t.json: // No browser opens, so nobody would use the link.
		return run, nil
	}
	return run, t.enter(ctx, "open", run.ID)
}

// supervise follows the run to its end, and meanwhile answers and steers. It also returns the
// position at which the question waited.
func (t tour) supervise(ctx context.Context, run client.Run) (_ client.Run, asked int64, err error) {
	asides := make(chan string)
	beside := t
	beside.app = &app{stderr: aside(asides), api: t.api}
	following, stop := context.WithCancel(ctx)
	defer stop()
	var failed error
	go func() {
		defer close(asides)
		if asked, failed = beside.answer(following, run.ID); failed == nil {
			failed = beside.steer(following, run.ID)
		}
		if failed != nil {
			stop()
		}
		<-following.Done()
	}()
	ended, err := t.watch(following, run, 0, console.Follower{Asides: asides})
	stop()
	for text := range asides {
		t.say("%s", text)
	}
	if failed != nil && !errors.Is(failed, context.Canceled) {
		err = failed
	}
	return ended, asked, err
}

// aside passes what is written to a follower, which keeps it clear of the lines that it redraws.
type aside chan<- string

func (a aside) Write(text []byte) (int, error) {
	a <- string(text)
	return len(text), nil
}

func (t tour) answer(ctx context.Context, id string) (asked int64, err error) {
	if err := t.await(ctx, id, demo.AskingTask, func(task client.Task) bool { return task.Reason == "decision" }); err != nil {
		return 0, err
	}
	// The run's own position can be older than its tasks, which come from another read model.
	moves, err := t.api.Log(ctx, 0, client.EventFilter{Scope: id, Types: []string{"task.state"}})
	if err != nil {
		return 0, err
	}
	t.chapter("2/5  A question", "Task 3 asks instead of guessing. It could wait all night; the others go on.")
	return moves[len(moves)-1].Position, t.perform(ctx, "answer", id+"."+demo.AskingTask+"@d1", demo.Answer)
}

func (t tour) steer(ctx context.Context, id string) error {
	err := t.await(ctx, id, demo.StrayingTask, func(task client.Task) bool { return task.ToolCalls != nil && *task.ToolCalls > 1 })
	if err == nil {
		err = demo.Pause(ctx, 4*t.beat)
	}
	if err != nil {
		return err
	}
	t.chapter("3/5  A steer", "Task 1 is building a whole tokenizer, only to count words. Stop it mid-turn.")
	return t.perform(ctx, "steer", id+"."+demo.StrayingTask, demo.Steer, "--restart")
}

func (t tour) undo(ctx context.Context, id string) error {
	if err := demo.Pause(ctx, 2*t.beat); err != nil {
		return err
	}
	t.chapter("4/5  An undo", "Task 4's slogan was a mistake, and task 5 has since edited the same file.\n"+
		"Take back the one, and keep the other.")
	if err := t.perform(ctx, "undo", id+"."+demo.RegrettedTask); err != nil {
		return err
	}
	return t.enter(ctx, "diff", id+".undo-1")
}

func (t tour) lookBack(ctx context.Context, id string, asked int64) error {
	if err := demo.Pause(ctx, 4*t.beat); err != nil {
		return err
	}
	t.chapter("5/5  The timeline", "Every step is an event in a log, so any moment can be seen again: here, when\n"+
		"the question waited. In the web app, drag the slider at the foot of the run.")
	if err := t.perform(ctx, "status", id, "--as-of", strconv.FormatInt(asked, 10)); err != nil {
		return err
	}
	return demo.Pause(ctx, 4*t.beat)
}

// await returns once a task has reached a point in its first turn, or has left that turn behind.
func (t tour) await(ctx context.Context, id, key string, reached func(client.Task) bool) error {
	for {
		run, err := t.api.Run(ctx, id)
		if err != nil && !console.IsTransient(err) {
			return err
		}
		if slices.ContainsFunc(run.Tasks, func(task client.Task) bool { return task.Key == key && (reached(task) || task.Attempt > 1) }) {
			return nil
		}
		if err := demo.Pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}

func (t tour) chapter(title, text string) {
	t.say("\n%s\n%s\n", t.style(ansi.Style{}.Bold(), title), text)
}

func (t tour) show(command ...string) {
	t.say("%s\n", t.style(ansi.Style{}.ForegroundColor(ansi.Cyan), "$ "+shellquote.Join(command...)))
}

func (t tour) style(style ansi.Style, text string) string {
	if !t.styled {
		return text
	}
	return style.Styled(text)
}

// perform enters a command, after time to read what came before.
func (t tour) perform(ctx context.Context, args ...string) error {
	if err := demo.Pause(ctx, 3*t.beat); err != nil {
		return err
	}
	return t.enter(ctx, args...)
}

// enter shows a command of this program and runs it. Whoever watches may have done the same in the web app.
func (t tour) enter(ctx context.Context, args ...string) error {
	t.show(append([]string{"turnlog"}, args...)...)
	command := (&app{stdout: t.stderr, stderr: t.stderr, api: t.api}).root()
	command.SetArgs(args)
	err := command.ExecuteContext(ctx)
	if failure, failed := errors.AsType[jobFailed](err); failed {
		err = failure.error
	}
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Status == http.StatusConflict {
		t.say("The demo goes on without that: %s\n", console.Safe(refusal.Error()))
		return nil
	}
	return err
}
