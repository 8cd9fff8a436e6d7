package main

import (
	"context"
	"errors"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/launcher"
	"github.com/turnlog/turnlog/domain"
)

// attend follows a run that has just been set going, unless told to detach.
func (a *app) attend(ctx context.Context, run client.Run, after int64, detach bool) error {
	if detach {
		return a.print(run, "Run "+run.ID+" goes on in the background. `turnlog wait "+run.ID+"` follows it.\n")
	}
	a.say("Run %s is under way.\n", run.ID)
	return a.follow(ctx, run, after)
}

// watch shows a run's progress after a position, until it or the follower's task is at rest.
func (a *app) watch(ctx context.Context, run client.Run, after int64, follower console.Follower) (client.Run, error) {
	follower.Out, follower.API, follower.Reconnect = a.stderr, a.api, launcher.Reconnect
	run, err := follower.Follow(ctx, run, after)
	switch {
	case ctx.Err() != nil:
		a.say("\nDetached. Run %[1]s goes on in the background: `turnlog wait %[1]s` follows it, and `turnlog kill %[1]s` stops it.\n", run.ID)
	case errors.Is(err, launcher.ErrStopped):
		a.say("The server was stopped. Run %[1]s goes on with the next command, such as `turnlog wait %[1]s`.\n", run.ID)
	default:
		return run, err
	}
	return run, errors.Join(errShown, a.print(run, ""))
}

// seeLanded follows one task until it is at rest, and reports whether it has landed.
func (a *app) seeLanded(ctx context.Context, id string) (run client.Run, landed bool, err error) {
	if run, err = fetch(ctx, a, (*client.Client).Run, domain.ScopeOf(id)); err == nil {
		run, err = a.watch(ctx, run, run.Position, console.Follower{Task: id})
	}
	return run, slices.ContainsFunc(run.Tasks, func(t client.Task) bool { return t.ID == id && t.State == client.TaskCommitted }), err
}

// followTask shows the run once one task is at rest, and succeeds only if that has landed.
func (a *app) followTask(ctx context.Context, id string) error {
	run, landed, err := a.seeLanded(ctx, id)
	if err == nil {
		err = a.print(run, console.Status(run))
	}
	if err == nil && !landed {
		return errShown
	}
	return err
}

// follow shows a run's progress after a position, and succeeds only if every task lands.
func (a *app) follow(ctx context.Context, run client.Run, after int64) error {
	run, err := a.watch(ctx, run, after, console.Follower{})
	if err != nil {
		return err
	}
	if a.json {
		a.say("\n%s", console.Status(run))
	} else if after < run.Position {
		a.say("\n")
	}
	if err := a.print(run, console.Status(run)); err != nil {
		return err
	}
	if run.State != client.RunDone || run.Merge != nil && run.Merge.Refusal != "" && after < run.Position {
		return errShown
	}
	return nil
}
