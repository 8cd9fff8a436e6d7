package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/commands/workspace"
)

// deliveries are the routes that take a run's branch to a pull request.
func (r router) deliveries() {
	route(r, get("/runs/{id}/diff", "getRunDiff", "Get all that a run's branch has gained"), func(ctx context.Context, in *byID) (*reply[client.Diff], error) {
		diff, err := r.Runs.Diff(ctx, in.ID)
		return answer(viewDiff("", diff), err)
	})
	route(r, get("/runs/{id}/report", "getRunReport", "Get Markdown fit for a pull request"), func(ctx context.Context, in *byID) (*reply[client.Report], error) {
		markdown, err := r.Runs.Report(ctx, in.ID)
		return answer(client.Report{Run: in.ID, Markdown: markdown}, err)
	})
	route(r, post("/runs/{id}/sync", "syncRun", "Merge a moved base, and gate again"), func(ctx context.Context, in *optionalBody[client.SyncRun]) (*reply[client.SyncResult], error) {
		id, err := r.Runs.Sync(ctx, in.ID, in.body().From, in.body().Env)
		return answer(client.SyncResult{Task: orNull(id)}, err)
	})
	route(r, post("/runs/{id}/pr", "proposeRun", "Push the branch, and open a pull request"), func(ctx context.Context, in *optionalBody[client.ProposeRun]) (*reply[client.Run], error) {
		propose := in.body()
		return r.runAfter(ctx, in.ID, r.Runs.Propose(ctx, in.ID, propose.Into, propose.Draft, propose.Env))
	})
}

func viewDiff(task string, diff workspace.Diff) client.Diff {
	files := each(diff.Files, func(file workspace.FileChange) client.FileChange { return client.FileChange(file) })
	return client.Diff{TaskID: task, Files: files, Patch: diff.Patch, Truncated: diff.Truncated}
}
