package api

import (
	"cmp"
	"context"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/workspace"
)

func (r router) routeTasksWorkspaceSources() {
	route(r, get("/tasks/{id}/workspace-sources", "getWorkspaceSources", "List what a task's workspace holds, and what it can take"), r.getSources)
	route(r, post("/tasks/{id}/workspace-sources", "attachWorkspaceSources", "Attach repositories and folders to a task at rest: all, or none"), func(ctx context.Context, in *struct {
		ID   string `path:"id"`
		Body client.AttachSources
	},
	) (*reply[client.WorkspaceSources], error) {
		locators := each(in.Body.Sources, func(source client.Source) workspace.Locator { return workspace.Locator(source) })
		if err := r.Tasks.AttachSources(ctx, in.ID, locators); err != nil {
			return nil, err
		}
		return r.getSources(ctx, &byID{in.ID})
	})
}

func (a *API) getSources(ctx context.Context, in *byID) (*reply[client.WorkspaceSources], error) {
	now, err := a.Tasks.Situation(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	id, executor := now.Task.ID, now.Run.Executor
	row, err := a.task(ctx, id)
	if err != nil {
		return nil, err
	}
	summary, err := a.summary(ctx, now.Run.ID)
	view := client.WorkspaceSources{
		TaskID: id, Folders: []client.WorkspaceFolder{}, Path: row.Root, SessionIDs: now.Sessions(),
		Executor: string(cmp.Or(executor.Kind, workspace.Worktree)), TakesFolders: !executor.Remote(), TakesCheckoutBranch: executor.Kind != workspace.InPlace,
	}
	if refusal := now.CheckAttachable(); refusal != nil {
		view.Refusal = refusal.Error()
	}
	addSource(&view, now.Run.First(), summary.StartedAt)
	for _, attachment := range now.Run.Attachments {
		if attachment.Task == id {
			addSource(&view, attachment.Source, attachment.Time)
		}
	}
	return answer(view, err)
}

func addSource(view *client.WorkspaceSources, source workspace.Source, since time.Time) {
	entry := client.WorkspaceEntry{
		ID: cmp.Or(source.ID, source.Folder), TaskID: view.TaskID, Name: source.Folder, LocalPath: source.Path,
		Position: len(view.Repositories) + len(view.Folders), CreatedAt: since, UpdatedAt: since,
	}
	if source.Plain {
		view.Folders = append(view.Folders, client.WorkspaceFolder{WorkspaceEntry: entry, DisplayName: source.Folder})
		return
	}
	view.Repositories = append(view.Repositories, client.WorkspaceRepository{
		WorkspaceEntry: entry, RepositoryID: cmp.Or(source.Project, source.ID), RemoteURL: source.URL,
		BaseBranch: source.BaseBranch, CheckoutBranch: source.CheckoutBranch, Branch: source.Branch,
	})
}

// sendSourcesFrames tells of new sources. Their event is appended only once the workspace has its new root.
func (f *frames) sendSourcesFrames(entry domain.Entry) error {
	if name, _ := (run.SourcesAttached{}).Type(); entry.Type != name {
		return nil
	}
	recorded, _ := catalog.Decode(entry) // What cannot be read has no frame but its own.
	attached, _ := recorded.Event.(run.SourcesAttached)
	if attached.Root == "" {
		return nil
	}
	err := frame(f.w, "event: task.updated\n", client.SourcesFrame{TaskID: attached.Task, Path: attached.Root})
	for _, session := range attached.Sessions {
		err = cmp.Or(err, frame(f.w, "event: session.workspace_sources.updated\n", client.SourcesFrame{TaskID: attached.Task, SessionID: session, Path: attached.Root}))
	}
	return err
}
