package run

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/skill"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/redact"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Pinned is a run with everything decided, so that no later change to a file can alter it.
type Pinned struct {
	Run       run.Started
	Tasks     []task.Created
	Documents []run.DocumentPinned
	// Suggested are gates that a run without any could use.
	Suggested   []string
	environment commands.Environment
	redactor    *redact.Redactor
}

// Preview returns what Start would do. It reads the repository and the configuration, and changes nothing.
func (h *Handlers) Preview(ctx context.Context, start Start) (*Pinned, error) {
	if start.Env == nil {
		start.Env = h.Env
	}
	checkout, err := h.Checkouts.Inspect(ctx, start.Dir, start.Env)
	if err != nil {
		return nil, err
	}
	configured, err := h.Configured(checkout.Root)
	if err != nil {
		return nil, err
	}
	p := &Pinned{environment: commands.Environment{Shell: start.Env, Agents: map[string][]string{}}, Run: run.Started{
		Repository: space.Repository{Path: checkout.Root, Copy: configured.Copy},
		Warnings:   checkout.Warnings, Settings: start.settings(configured),
	}}
	if err := p.Run.Check(); err != nil {
		return nil, err
	}
	if p.environment.Known, err = h.Tasks.CopiedPairs(p.Run.Repository); err != nil {
		return nil, err
	}
	if err := h.pinBranch(ctx, start, checkout, p); err != nil {
		return nil, err
	}
	if err := p.pinExecutor(ctx, h.Executors, cmp.Or(start.Executor, configured.Executor), checkout.Root); err != nil {
		return nil, err
	}
	if err := h.pinAgents(ctx, start, p); err != nil {
		return nil, err
	}
	p.fitParallel(start.Limits.Parallel != nil || configured.Limits.Parallel != nil)
	if p.Run.Skills, err = (skill.Handlers{Store: h.Store}).Resolve(ctx, start.Skills...); err != nil {
		return nil, err
	}
	p.Run.Skills = append(p.Run.Skills, start.Pins...)
	if err := h.pinPlan(ctx, start.Source, p); err != nil {
		return nil, err
	}
	if len(p.Tasks) == 0 {
		return nil, domain.Unusable("nothing-to-run", "every task of %s is ticked as done; --all runs them anyway", cmp.Or(p.Run.Plan, "the plan"))
	}
	p.warnOfUncommitted(checkout.Uncommitted)
	if len(p.Run.Gates) == 0 {
		p.Suggested = p.masked(distinct(configured.Detected, start.Source.Checks))
	}
	return p, nil
}

func (s Start) settings(configured Project) run.Settings {
	settings := s.Limits.over(configured.Limits)
	settings.Setup, settings.Gates = configured.Setup, distinct(s.Gates, configured.Gates)
	settings.All, settings.Approve, settings.AllowRedBase, settings.Merge = s.All, s.Approve, s.AllowRedBase, s.Merge
	return settings
}

func (h *Handlers) pinBranch(ctx context.Context, start Start, checkout workspace.Checkout, p *Pinned) error {
	counter, err := commands.RunNumbers.State(ctx, h.Store, commands.All)
	if err != nil {
		return err
	}
	p.Run.ID, p.Run.From = run.NextID(counter), cmp.Or(start.Base, checkout.Branch)
	base, baseBranch := checkout.Head, ""
	if start.Base != "" {
		if base, baseBranch, err = h.Checkouts.Resolve(ctx, checkout.Root, start.Base, start.Env); err != nil {
			return err
		}
	}
	if p.Run.Base, p.Run.Into = base, cmp.Or(start.Into, baseBranch, checkout.Branch); baseBranch == "" {
		p.Run.From = checkout.Branch // A commit never moves, so there is nothing in it to sync with.
	}
	if start.Merge && p.Run.Into == "" {
		return run.ErrNoMergeTarget
	}
	p.Run.Repository.Branch, err = h.Checkouts.FreeBranch(ctx, checkout.Root, cmp.Or(start.Branch, "turnlog/"+p.Run.ID), start.Env)
	if err == nil && start.Branch != "" && p.Run.Repository.Branch != start.Branch {
		return domain.Conflict("branch-taken", "the branch name %s is taken, and a run makes a new branch; --base starts from one that exists", start.Branch)
	}
	return err
}

func (h *Handlers) pinAgents(ctx context.Context, start Start, p *Pinned) (err error) {
	bind := func(name, model string, permissions agent.Permissions) (agent.Binding, error) {
		definition, err := p.agents(ctx, h.Executors, h.Agents).Find(ctx, name, p.environment.Shell)
		if err != nil {
			return agent.Binding{}, err
		}
		p.environment.Agents[definition.Name] = definition.Env
		return agent.Binding{Program: definition.Program, Model: model, Permissions: cmp.Or(permissions, agent.Unattended)},
			commands.RefuseSecrets(p.environment.Pairs(), "the command of agent "+definition.Name, definition.Command...)
	}
	if p.Run.Agent, err = bind(start.Agent, start.Model, start.Permissions); err != nil || start.Reviewer == "" {
		return err
	}
	// An agent's own mode means nothing to another agent, which then asks about everything.
	permissions := p.Run.Agent.Permissions
	if permissions != agent.Unattended && permissions != agent.Edits && start.Reviewer != p.Run.Agent.Name {
		permissions = agent.Ask
	}
	reviewer, err := bind(start.Reviewer, "", permissions)
	p.Run.Reviewer = &reviewer
	return err
}

// distinct joins lists of commands, without blank or repeated ones.
func distinct(lists ...[]string) []string {
	var joined []string
	for _, command := range slices.Concat(lists...) {
		if strings.TrimSpace(command) != "" && !slices.Contains(joined, command) {
			joined = append(joined, command)
		}
	}
	return joined
}

// warnOfUncommitted names the changes that agents get in no other way.
func (p *Pinned) warnOfUncommitted(paths []string) {
	const named = 3
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		isCopied := func(glob string) bool { matches, _ := path.Match(glob, name); return matches }
		isProvided := func(d run.DocumentPinned) bool { return strings.TrimPrefix(d.Path, run.DocumentFolder) == name }
		return name == ProjectFile || slices.ContainsFunc(p.Run.Repository.Copy, isCopied) || slices.ContainsFunc(p.Documents, isProvided)
	})
	if len(paths) == 0 {
		return
	}
	list := strings.Join(p.masked(paths[:min(named, len(paths))]), ", ")
	if len(paths) > named {
		list += fmt.Sprintf(" and %d more", len(paths)-named)
	}
	p.Run.Warnings = append(p.Run.Warnings, "agents start from a commit, and will not see the uncommitted changes to "+list)
}
