package run

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/redact"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

// pinPlan fills in all that comes from the plan, for a run whose settings and base are decided.
func (h *Handlers) pinPlan(ctx context.Context, source Source, p *Pinned) error {
	todo := source.Plan
	if !p.Run.All {
		todo = todo.Remaining()
		for _, t := range source.Tasks {
			if t.Done {
				p.Run.Skipped = append(p.Run.Skipped, t.ID)
			}
		}
	}
	todo = todo.InPhases()
	if p.mask(source.Text) != source.Text {
		todo.Warnings = append(slices.Clip(todo.Warnings), "the plan holds what looks like a secret, which agents will get as [redacted]")
	}
	if p.Run.Shared = todo.Shared; !source.Pasted {
		p.Run.Plan = planName(p.Run.Repository.Path, source.Path)
	}
	p.Run.Title, p.Run.Warnings = p.mask(cmp.Or(todo.Title, p.Run.Plan)), p.masked(slices.Concat(todo.Warnings, p.Run.Warnings))
	recorded := append([]string{p.Run.Setup}, p.Run.Gates...)
	for i, t := range todo.Tasks {
		created := task.Created{
			ID: task.ID(p.Run.ID, t.ID), Project: p.Run.Repository.ID, Title: p.mask(t.Title), Order: i + 1, Wave: t.Wave, Deps: t.Deps,
			Files: p.masked(t.Files), Gates: distinct(p.Run.Gates, t.Gates), Message: p.mask(t.Commit), Retries: p.Run.Retries,
			Budget: p.Run.TaskBudget, Reviewed: p.Run.Reviewer != nil, Approval: t.Approval || p.Run.Approve,
			Phase: p.mask(t.Phase.Title), Items: t.Items, Lead: t.Lead, Text: p.mask(t.Text),
		}
		p.Tasks, p.Run.Graph, recorded = append(p.Tasks, created), append(p.Run.Graph, created.Node()), append(recorded, t.Gates...)
	}
	if err := commands.RefuseSecrets(p.environment.Pairs(), "a gate or the set-up command", recorded...); err != nil || source.Text == "" {
		return err
	}
	documents, err := h.Checkouts.Documents(ctx, p.Run.Repository.Path, p.Run.Base, workspace.Document{Path: source.Path, Content: source.Text}, p.environment.Shell)
	for _, document := range documents {
		// At its own path it could not land, so one that a task is to write stands apart, like an edited one.
		if !document.New || slices.ContainsFunc(p.Tasks, func(t task.Created) bool { return slices.Contains(t.Files, document.Path) }) {
			document.Path = run.DocumentFolder + document.Path
		}
		p.Documents = append(p.Documents, run.DocumentPinned{Path: document.Path, Content: document.Content})
	}
	return err
}

// planName is the same for one file, from whichever folder it is named.
func planName(root, path string) string {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil || !filepath.IsAbs(dir) {
		return path
	}
	return strings.TrimPrefix(filepath.Join(dir, filepath.Base(path)), root+"/")
}

func (p *Pinned) pinDocuments(stream *commands.Stream[run.State]) {
	for _, document := range p.Documents {
		stream.Decide(run.Note{Event: document})
	}
}

// mask is for titles and the like. They are data, which the store does not redact as it does bodies.
func (p *Pinned) mask(text string) string {
	if p.redactor == nil {
		p.redactor = redact.New(redact.Values(p.environment.Pairs())...)
	}
	return p.redactor.String(text)
}

func (p *Pinned) masked(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = p.mask(text)
	}
	return texts
}
