package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	turns "github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/commands/task"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/workspace"
)

// sourceTools let the author of a task ask for more repositories and folders.
type sourceTools struct {
	caller turns.Caller
	tasks  task.Handlers
}

func (t sourceTools) addTo(server *mcp.Server) {
	const later = " It takes effect when your turn ends: end it then, and you get another in the new workspace."
	addTool(server, "add_workspace_sources", "Add git repositories or folders of the operator's machine to a task's workspace: all, or none. "+
		"It may need a person's approval, as a folder always does."+later, t.addSources)
	addTool(server, "add_branch_to_task", "Add a worktree of another branch, or of another repository, to a task's workspace."+later, t.addBranch)
}

type target struct {
	TaskID string `json:"task_id,omitempty" jsonschema:"Default: your own. A task that waits directly for yours can be given repositories too."`
}

type repository struct {
	RepositoryID   string `json:"repository_id,omitempty" jsonschema:"The id of a project that Turnlog knows, such as p2."`
	LocalPath      string `json:"local_path,omitempty" jsonschema:"A path on the operator's machine: absolute, or from their checkout."`
	RemoteURL      string `json:"remote_url,omitempty"`
	GitHubURL      string `json:"github_url,omitempty" jsonschema:"The same as remote_url."`
	BaseBranch     string `json:"base_branch,omitempty" jsonschema:"Default: the repository's current or default branch."`
	CheckoutBranch string `json:"checkout_branch,omitempty" jsonschema:"A branch to start from or, if it is new, to land on."`
	Provider       string `json:"provider,omitempty"`
	ProviderRepoID string `json:"provider_repo_id,omitempty"`
	ProviderOwner  string `json:"provider_owner,omitempty"`
	ProviderName   string `json:"provider_name,omitempty"`
}

func (r repository) locator(kind, name string) workspace.Locator {
	return workspace.Locator{
		Kind: kind, DisplayName: name, RepositoryID: r.RepositoryID, LocalPath: r.LocalPath, RemoteURL: r.RemoteURL, GitHubURL: r.GitHubURL,
		BaseBranch: r.BaseBranch, CheckoutBranch: r.CheckoutBranch,
		Provider: r.Provider, ProviderRepoID: r.ProviderRepoID, ProviderOwner: r.ProviderOwner, ProviderName: r.ProviderName,
	}
}

type source struct {
	Kind string `json:"kind" jsonschema:"repository, with one of repository_id, local_path and remote_url; or folder, with local_path."`
	repository
	DisplayName string `json:"display_name,omitempty" jsonschema:"A folder's name in the workspace."`
}

func (t sourceTools) addSources(ctx context.Context, in struct {
	target
	Sources []source `json:"sources"`
},
) (string, error) {
	locators := make([]workspace.Locator, len(in.Sources))
	for i, source := range in.Sources {
		locators[i] = source.locator(source.Kind, source.DisplayName)
	}
	return t.wish(ctx, in.TaskID, locators...)
}

func (t sourceTools) addBranch(ctx context.Context, in struct {
	target
	repository
},
) (string, error) {
	if in.RepositoryID+in.LocalPath+in.RemoteURL+in.GitHubURL == "" {
		in.LocalPath = "." // The run's own repository.
	}
	return t.wish(ctx, in.TaskID, in.locator(workspace.KindRepository, ""))
}

func (t sourceTools) wish(ctx context.Context, id string, locators ...workspace.Locator) (string, error) {
	wish, err := t.tasks.WishForSources(t.caller.Speaking(ctx), t.caller.Turn(), id, locators)
	switch names := strings.Join(wish.Names, ", "); {
	case names == "":
		return "That is in the workspace already.", err
	case wish.Task != domain.TaskOf(t.caller.Turn()):
		return fmt.Sprintf("Recorded. Task %s will begin with %s.", wish.Task, names), err
	case wish.Decision != "":
		return fmt.Sprintf("Recorded as %s, which a person must approve. End your turn now: your next prompt says whether you have %s.", wish.Decision, names), err
	default:
		return fmt.Sprintf("Recorded. End your turn now: your next one has %s, or says why not.", names), err
	}
}
