package task

import (
	"cmp"
	"context"
	"slices"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Wish is what comes of an agent's request for sources.
type Wish struct {
	Task     string
	Names    []string // In the workspace. There are none if all are attached already.
	Decision string   // What a person must grant first, if anything.
}

// WishForSources queues sources for the end of a running turn. The task is the turn's own by default,
// or one that waits directly for it.
func (h Handlers) WishForSources(ctx context.Context, turn, id string, locators []space.Locator) (wish Wish, err error) {
	own := domain.TaskOf(turn)
	if id = cmp.Or(id, own); domain.TaskOf(id) == "" {
		id = task.ID(domain.ScopeOf(own), id) // The key is all that an agent's prompt shows.
	}
	now, err := look(ctx, h.Store, id)
	if err != nil {
		return wish, err
	}
	if id = now.Task.ID; id != own && (!slices.Contains(now.Task.Node().Deps, own) || now.Run.Standing(id).Reason != run.ByDependencies) {
		return wish, domain.Invalid("foreign-task", "an agent attaches sources only to its own task, %s, or to one that waits directly for it", own)
	}
	find := job.find
	if now.Confined() {
		find = job.findUnseen
	}
	sources, anyNew, err := h.findSources(ctx, now, locators, find, now.CheckExtensible())
	if err != nil || !anyNew {
		return wish, err
	}
	wish.Task = id
	for _, source := range sources {
		wish.Names = append(wish.Names, source.Folder)
	}
	ask, mustAsk := now.SourcesApproval(sources)
	if mustAsk && id != own {
		return wish, domain.Invalid("foreign-task", "this needs a person's approval, which an agent asks for only for its own task")
	}
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		w.Turn = turn
		author := commands.Conversations.Open(w, own)
		w.Fail(author.State.CheckRunning(turn))
		if mustAsk {
			for _, asked := range author.Decide(ask) {
				wish.Decision = asked.(conversation.DecisionRequested).ID
			}
		}
		commands.Tasks.Open(w, id).Decide(task.RequestSources{Sources: sources, Decision: wish.Decision})
	})
	return wish, err
}
