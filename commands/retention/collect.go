package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit"
	"github.com/turnlog/turnlog/domain/catalog"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// largeBody is the size in bytes from which a body is worth erasing.
const largeBody = 4 << 10

// Garbage is what a run's landed tasks have left.
type Garbage struct {
	run.Collected
	Bytes int64 // Of all but the snapshots, whose objects git frees in its own time.
	Kept  []workspace.Kept

	bodies   []domain.Position
	spared   domain.Position // A body that stays, however large.
	removals []func(context.Context) error
}

// Collect frees what the landed tasks of a run that has ended have left. It touches nothing of any
// other task, since the run can be resumed. A failure is listed as kept, and a repeat tries again.
func (h Handlers) Collect(ctx context.Context, id string, dryRun bool) (Garbage, error) {
	state, err := commands.Runs.State(ctx, h.Store, id)
	if err != nil {
		return Garbage{}, err
	}
	if _, err := (run.Collect{}).Decide(state); err != nil {
		return Garbage{}, err
	}
	var g Garbage
	spent := func(task string) bool { return isSpent(state, task) }
	if err := errors.Join(h.findWorkspaces(ctx, state, &g), h.findAgentLogs(id, spent, &g), h.findBodies(ctx, id, spent, &g)); err != nil {
		return Garbage{}, err
	}
	slices.Sort(g.Tasks)
	if g.Tasks = slices.Compact(g.Tasks); dryRun || len(g.Tasks) == 0 {
		return g, nil
	}

	_, err = h.Store.Execute(commands.Unkeyed(ctx), func(w *commands.Work) {
		commands.Runs.Open(w, id).Decide(run.Collect(g.Collected))
		erase(w, audit.Old, g.bodies)
	})
	if err != nil {
		return Garbage{}, err
	}
	g.remove(ctx, id)
	return g, nil
}

func (g *Garbage) remove(ctx context.Context, id string) {
	for _, remove := range g.removals {
		if err := remove(context.WithoutCancel(ctx)); err != nil {
			g.Kept = append(g.Kept, workspace.Kept{What: "part of " + id, Why: err.Error()})
		}
	}
}

func (h Handlers) findWorkspaces(ctx context.Context, state run.State, g *Garbage) error {
	if state.IsTest() {
		return h.findScratch(ctx, state, g)
	}
	for _, node := range state.Graph {
		folded, err := commands.Tasks.State(ctx, h.Store, node.Task)
		if err != nil {
			return err
		}
		if !state.Standing(node.Task).Landed() {
			if folded.Base != nil {
				g.Kept = append(g.Kept, workspace.Kept{What: "all of " + node.Task, Why: "it has not landed"})
			}
			continue
		}
		place, err := h.Workspace(state, node.Task)
		if err != nil {
			return err
		}
		g.survey(ctx, node.Task, place, folded.Commits)
	}
	return nil
}

func (g *Garbage) survey(ctx context.Context, owner string, place workspace.Leftovers, landed space.Commits) {
	remains, err := place.Survey(ctx, landed)
	if err != nil { // As when the repository has been deleted, which is no reason to keep the rest.
		g.Kept = append(g.Kept, workspace.Kept{What: "the snapshots of " + owner, Why: fmt.Sprint("git failed: ", err)})
		return
	}
	g.Kept, g.Snapshots, g.Bytes = append(g.Kept, remains.Kept...), g.Snapshots+remains.Snapshots, g.Bytes+remains.Bytes
	if remains.Worktree {
		g.Worktrees++
	}
	if remains.Worktree || remains.Snapshots > 0 {
		g.Tasks = append(g.Tasks, owner)
		g.removals = append(g.removals, func(ctx context.Context) error { return place.Discard(ctx, landed) })
	}
}

func (h Handlers) findAgentLogs(scope string, spent func(task string) bool, g *Garbage) error {
	logs, err := h.AgentLogs.List(scope)
	for _, log := range logs {
		if owner := domain.TaskOf(log.Turn); spent(owner) {
			g.Tasks, g.AgentLogs, g.Bytes = append(g.Tasks, owner), g.AgentLogs+1, g.Bytes+log.Bytes
			g.removals = append(g.removals, func(context.Context) error { return h.AgentLogs.Remove(log.Path) })
		}
	}
	return err
}

func (h Handlers) findBodies(ctx context.Context, scope string, spent func(task string) bool, g *Garbage) error {
	entries, err := h.Log.LargeBodies(ctx, scope, largeBody)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		recorded, err := catalog.Decode(entry)
		if err != nil {
			return err
		}
		if isOutput(recorded.Event) && spent(recorded.Task()) && entry.Position != g.spared {
			g.Tasks, g.bodies = append(g.Tasks, recorded.Task()), append(g.bodies, entry.Position)
		}
	}
	bytes, err := h.Log.BodyBytes(ctx, g.bodies...)
	g.Bodies, g.Bytes = len(g.bodies), g.Bytes+bytes
	return err
}

// isOutput picks what programs printed. Plans, prompts, steers and answers are the record of why a
// change was made, and documents are work that is nowhere else.
func isOutput(event domain.Event) bool {
	switch event.(type) {
	case conversation.Said, conversation.Thought, conversation.ToolReturned, conversation.Noticed, conversation.OutputKept,
		conversation.TurnEnded, task.GateEnded, task.SetupEnded:
		return true
	}
	return false
}
