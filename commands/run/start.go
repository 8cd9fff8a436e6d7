package run

import (
	"context"
	"errors"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/project"
	tasks "github.com/turnlog/turnlog/commands/task"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/plan"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/skill"
)

// Source is a plan, with the text that it was read from. A single task has neither Path nor Text.
type Source struct {
	plan.Plan
	Path string // Absolute, or only a name if it has no file.
	Text string
	// Pasted is set if the name is only a stand-in. Such a plan is the same as no other, and cannot be read again.
	Pasted bool
}

// Start is a wish to run a plan.
type Start struct {
	Dir          string // Any folder of the repository.
	Source       Source
	Base, Branch string
	All          bool // Run ticked tasks too.

	Agent, Model, Reviewer string
	Permissions            agent.Permissions
	Gates                  []string
	Limits                 Limits
	Approve                bool // Every task needs a person's approval.
	AllowRedBase, Merge    bool
	Into                   string
	Executor               string
	Skills                 []string    // Each as NAME or NAME@VERSION.
	Pins                   []skill.Pin // Further skills, which the caller has resolved.
	Env                    []string
	// Along, if set, decides in the append that starts the run, and can refuse it.
	Along func(*commands.Work, run.Started)
}

// Start begins a run and returns its id. All that can be refused is checked before anything is made.
func (h *Handlers) Start(ctx context.Context, start Start) (string, error) {
	ctx, unlock, err := h.Locks.Lock(ctx, starting)
	if err != nil {
		return "", err
	}
	defer unlock()
	if first, done, err := h.Store.Replay(ctx); done || err != nil {
		return first.Scope, err
	}
	pinned, err := h.Preview(ctx, start)
	if err != nil {
		return "", err
	}

	// From here on, a caller that hangs up must not leave the run half made.
	ctx = context.WithoutCancel(ctx)
	repository := &pinned.Run.Repository
	_, err = h.Store.Execute(commands.Unkeyed(ctx), func(w *commands.Work) { repository.ID = project.Register(w, "", repository.Path).ID })
	if err != nil {
		return "", err
	}
	if err := h.keep(ctx, pinned.Run.ID, pinned.environment); err != nil {
		return "", err
	}
	repository.Branch, err = h.Checkouts.ClaimBranch(ctx, repository.Path, repository.Branch, pinned.Run.Base, pinned.environment.Shell)
	if err != nil {
		return "", err
	}
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		pinned.start(w)
		if start.Along != nil {
			start.Along(w, pinned.Run)
		}
	})
	// If the log failed, the run may exist after all, and then it needs its branch.
	if err != nil && !errors.Is(err, commands.ErrLogFailed) {
		err = errors.Join(err, h.Checkouts.ReleaseBranch(ctx, repository.Path, repository.Branch, pinned.Run.Base, pinned.environment.Shell))
	}
	return pinned.Run.ID, err
}

func (p *Pinned) start(w *commands.Work) {
	stream := commands.Runs.Open(w, p.Run.ID)
	stream.Decide(run.Start{Started: p.Run})
	p.pinDocuments(stream)
	commands.RunNumbers.Open(w, commands.All).Decide(run.Number{})
	for _, created := range p.Tasks {
		created.Project = p.Run.Repository.ID
		tasks.Create(w, created, p.Run.Settings)
	}
}
