package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/tui/ui"
)

// launch shows what running a plan would do, and starts it.
type launch struct {
	sheet
	plan    client.Plan
	request client.StartRun
	agents  query[[]string]
	preview query[client.RunPreview]
	edits   int64 // Of the request.
	sender  sender
}

func newLaunch(plan client.Plan, options client.RunOptions) *launch {
	options.Repo = plan.Repo
	return &launch{plan: plan, request: client.StartRun{Plan: plan.Path, RunOptions: options}}
}

func (l *launch) sync(a *app) {
	request := l.request
	l.agents.need(a, "agents", edition{}, installedAgents)
	l.preview.need(a, "preview", edition{position: l.edits}, func(ctx context.Context, api *client.Client) (client.RunPreview, error) {
		return api.PreviewRun(ctx, request)
	})
	l.size = a.dialog(100).Inside()
	if l.lines = ui.Paragraphs(l.preview.absence(), l.size.W); l.preview.loaded {
		l.lines = describePreview(l.preview.value, l.size.W)
	}
}

func describePreview(p client.RunPreview, width int) []string {
	warnings, reviewer, suggested := slices.Clone(p.Warnings), "", ""
	if earlier := p.Unfinished; earlier != nil {
		warnings = append(warnings, fmt.Sprintf("%s of this plan is %s, with %d of %d landed; this is a new run", earlier.ID, earlier.State, earlier.Landed, earlier.Total))
	}
	if ungated := slices.DeleteFunc(slices.Clone(p.Tasks), func(t client.PlannedTask) bool { return len(t.Gates) > 0 }); len(ungated) > 0 {
		warnings = append(warnings, "no gate checks "+console.Count(len(ungated), "task")+", which would land as unverified")
		suggested = strings.Join(p.SuggestedGates, "\n")
	}
	if p.Reviewer != nil {
		reviewer = p.Reviewer.Name
	}
	lines := facts(width, [][2]string{
		{"Plan", p.Plan},
		{"Branch", fmt.Sprintf("%s, from %s at %s", p.Branch, cmp.Or(p.From, "HEAD"), console.Short(p.Base))},
		{"Agent", p.Agent.Name + " " + p.Agent.Model},
		{"Allowed", console.Permissions(p.Agent.Permissions)},
		{"Reviewer", reviewer},
		{"Set-up", p.Setup},
		{"Gates", strings.Join(p.Gates, "\n")},
		{"Suggested", suggested},
		{"Tasks", fmt.Sprintf("%d, up to %d at a time", len(p.Tasks), p.Parallel)},
	}...)
	for _, warning := range warnings {
		for _, row := range ui.Paragraphs("⚠ "+warning, width) {
			lines = append(lines, ui.Warn(row))
		}
	}
	lines = append(lines, "")
	keys := widest(p.Tasks, 12, func(t client.PlannedTask) string { return t.Key })
	for _, task := range p.Tasks {
		lines = append(lines, ui.Dim(fmt.Sprintf("Wave %-3d", task.Wave))+"   "+ui.Bold(ui.Fit(task.Key, keys))+" "+ui.Phrase(task.Title))
		for _, gate := range task.Gates {
			if !slices.Contains(p.Gates, gate) { // A plan's own commands are seen before they run.
				lines = append(lines, strings.Repeat(" ", 12+keys)+ui.Dim("$ "+ui.Phrase(gate)))
			}
		}
	}
	return lines
}

func installedAgents(ctx context.Context, api *client.Client) (names []string, err error) {
	agents, err := api.Agents(ctx)
	for _, agent := range agents {
		if agent.Installed {
			names = append(names, agent.Name)
		}
	}
	return names, err
}

func (l *launch) keys(*state) []binding {
	keys := []binding{key("enter y ctrl+s", "start", "", l.start)}
	if names := l.agents.value; len(names) > 0 {
		keys = append(keys, key("a tab", "another agent", "", func(*app) {
			next := slices.Index(names, cmp.Or(l.request.Agent, l.preview.value.Agent.Name)) + 1
			l.request.Agent, l.request.Model = names[next%len(names)], ""
			l.edits++
		}))
	}
	if suggested := l.preview.value.SuggestedGates; len(suggested) > 0 {
		keys = append(keys, key("g", "use suggested gates", "", func(*app) {
			l.request.Gates = slices.Concat(l.request.Gates, suggested)
			l.edits++
		}))
	}
	return slices.Concat(keys, l.scrollKeys(), []binding{key("esc n q", "cancel", "", (*app).closeOverlay)})
}

func (l *launch) start(a *app) {
	if l.preview.request != nil { // What starts is what has been shown.
		return
	}
	request := l.request
	send(a, &l.sender, fmt.Sprint(l.edits), func(ctx context.Context, api *client.Client) (client.Run, error) {
		return api.StartRun(ctx, request)
	}, func(a *app, run client.Run, err error) {
		if err == nil {
			a.tell("started " + run.ID + " on " + run.Branch)
			a.dismiss(l)
			a.attach(run.ID)
		}
	})
}

func (l *launch) view(*state) ui.Block {
	return l.within(ui.Pane{Title: "Start " + ui.Phrase(l.plan.Title) + "?", Edge: ui.Accent, Note: l.sender.note()})
}
