package client

import (
	"context"
	"time"
)

// AttachSources is a request to add repositories and folders to a task's workspace: all, or none.
type AttachSources struct {
	Sources []Source `json:"sources"`
}

// The kinds of Source.
const (
	SourceRepository = "repository"
	SourceFolder     = "folder"
)

// Source is a repository, named by exactly one of its id, its path and a URL, or a folder.
type Source struct {
	Kind           string `json:"kind" doc:"repository or folder."`
	RepositoryID   string `json:"repository_id,omitempty" doc:"A project's id."`
	LocalPath      string `json:"local_path,omitempty" doc:"Absolute, from ~, or from the run's repository."`
	RemoteURL      string `json:"remote_url,omitempty" doc:"Credentials in it are used for the clone, and not kept."`
	GitHubURL      string `json:"github_url,omitempty" doc:"The same as remote_url."`
	BaseBranch     string `json:"base_branch,omitempty" doc:"Default: the one that is checked out, or the remote's default."`
	CheckoutBranch string `json:"checkout_branch,omitempty" doc:"A branch to start from or, if it is new, to land on."`
	Provider       string `json:"provider,omitempty"`
	ProviderRepoID string `json:"provider_repo_id,omitempty"`
	ProviderOwner  string `json:"provider_owner,omitempty" doc:"It must agree with the URL."`
	ProviderName   string `json:"provider_name,omitempty" doc:"It must agree with the URL."`
	DisplayName    string `json:"display_name,omitempty" doc:"A folder's name in the workspace. Default: its own."`
}

// SourceError is what is wrong with one of a request's sources.
type SourceError struct {
	Index   int    `json:"index" doc:"From 0."`
	Code    string `json:"error"`
	Message string `json:"message"`
}

// WorkspaceSources is all that a task's workspace holds, and what can be added.
type WorkspaceSources struct {
	TaskID              string                `json:"task_id"`
	Repositories        []WorkspaceRepository `json:"repositories" doc:"The run's own comes first."`
	Folders             []WorkspaceFolder     `json:"workspace_folders"`
	Path                string                `json:"workspace_path" doc:"Empty while the task has no workspace."`
	SessionIDs          []string              `json:"session_ids" doc:"The conversations that work there."`
	Executor            string                `json:"executor" enum:"worktree,local,container,ssh,command,pool"`
	TakesFolders        bool                  `json:"takes_folders"`
	TakesCheckoutBranch bool                  `json:"takes_checkout_branch"`
	Refusal             string                `json:"refusal" doc:"Why nothing can be attached now, or empty."`
}

// WorkspaceEntry is what a workspace's repositories and folders have in common.
type WorkspaceEntry struct {
	ID        string    `json:"id" doc:"For a repository, what the files of a diff name."`
	TaskID    string    `json:"task_id"`
	Name      string    `json:"name" doc:"Its folder in the workspace, once that has several."`
	LocalPath string    `json:"local_path" doc:"The original or, for a URL, Turnlog's clone."`
	Position  int       `json:"position"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// WorkspaceRepository is a git repository of a workspace.
type WorkspaceRepository struct {
	WorkspaceEntry
	RepositoryID   string `json:"repository_id" doc:"Its project's id or, without a project, the same as id."`
	RemoteURL      string `json:"remote_url,omitempty"`
	BaseBranch     string `json:"base_branch"`
	CheckoutBranch string `json:"checkout_branch,omitempty"`
	Branch         string `json:"branch" doc:"Where its work lands."`
}

// WorkspaceFolder is a plain folder, which the workspace links to.
type WorkspaceFolder struct {
	WorkspaceEntry
	DisplayName string `json:"display_name"`
}

// SourcesFrame says that a conversation goes on in a workspace with new sources.
type SourcesFrame struct {
	TaskID    string `json:"task_id"`
	SessionID string `json:"session_id,omitempty"`
	Path      string `json:"workspace_path"`
}

// Landing is a task's commit in an attached repository.
type Landing struct {
	Name   string `json:"name"`
	Repo   string `json:"repo"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// WorkspaceSources returns what a task's workspace holds.
func (c *Client) WorkspaceSources(ctx context.Context, id string) (WorkspaceSources, error) {
	return get[WorkspaceSources](ctx, c, taskPath(id)+"/workspace-sources")
}

// AttachSources adds to the workspace of a task at rest, and returns once they are in place.
// Cancelling ctx takes them back.
func (c *Client) AttachSources(ctx context.Context, id string, attach AttachSources) (WorkspaceSources, error) {
	return post[WorkspaceSources](ctx, c, taskPath(id)+"/workspace-sources", attach)
}
