package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/agent"
	"github.com/turnlog/turnlog/adapters/config"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/git"
	"github.com/turnlog/turnlog/adapters/home"
	"github.com/turnlog/turnlog/adapters/launcher"
	"github.com/turnlog/turnlog/adapters/postgres/private"
	"github.com/turnlog/turnlog/adapters/remote"
	"github.com/turnlog/turnlog/commands/run"
	agents "github.com/turnlog/turnlog/domain/agent"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// check is one thing that doctor has looked at.
type check struct {
	Name   string `json:"name"`
	Status string `json:"status"` // ok, note or problem
	Detail string `json:"detail"`
}

func checked(name, detail string, err error) check {
	if err != nil {
		return check{name, "problem", err.Error()}
	}
	return check{name, "ok", detail}
}

func (a *app) doctorCommand() *cobra.Command {
	return command("doctor", "Check what Turnlog needs, and say how to get what is missing", func(ctx context.Context, _ []string) error {
		h, err := home.Find()
		if err != nil {
			return err
		}
		gitVersion, noGit := git.Version(ctx)
		bash, noBash := exec.LookPath("bash")
		user, badConfig := config.ReadUser(h.Config())
		checks := []check{
			checked("home", string(h), nil), checkConfig(h.Config(), badConfig),
			checked("git", gitVersion, noGit), checked("bash", bash, noBash), checkDatabase(), checkServer(ctx),
		}
		if user.Relay.URL != "" {
			checks = append(checks, checkRelay(ctx))
		}
		if _, err := os.Stat(run.ProjectFile); err == nil {
			project, err := config.Project(".")
			if err == nil && badConfig == nil {
				_, err = user.Executors.Find(project.Executor)
			}
			checks = append(checks, checked("project", run.ProjectFile, err))
		}
		for _, finding := range agent.Survey(user.Agents.Beside(nil), os.Environ()) {
			checks = append(checks, checkAgent(finding))
		}
		for _, name := range slices.Sorted(maps.Keys(user.Executors)) {
			checks = append(checks, checkExecutor(ctx, user.Executors[name], user.Agents.Beside(nil)))
		}

		var rows [][]string
		for _, c := range checks {
			rows = append(rows, []string{map[string]string{"ok": "✓", "note": "-", "problem": "✗"}[c.Status] + " " + c.Name, console.Safe(c.Detail)})
		}
		ok := !slices.ContainsFunc(checks, func(c check) bool { return c.Status == "problem" })
		if err := a.print(map[string]any{"ok": ok, "checks": checks}, console.Table(rows)); err != nil || ok {
			return err
		}
		return errShown
	})
}

func checkConfig(path string, fault error) check {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return checked("config", "none, which is fine; your own agents and settings go in "+path, nil)
	}
	return checked("config", path, fault)
}

func checkDatabase() check {
	if os.Getenv(databaseVariable) != "" {
		return checked("postgres", "the server that "+databaseVariable+" names", nil)
	}
	found, err := private.Find()
	return checked("postgres", found.Version+" in "+found.Dir, err)
}

func checkServer(ctx context.Context) check {
	api, running := launcher.Running()
	if !running {
		return check{"server", "note", "not running; any command that needs it starts it"}
	}
	health, err := api.Health(ctx)
	if err == nil && health.Version != version {
		return check{"server", "note", fmt.Sprintf("runs %s, and this is %s; `turnlog stop` ends it, and runs go on in the next", health.Version, version)}
	}
	return checked("server", fmt.Sprintf("running, with %d events", health.Head), err)
}

func checkAgent(finding agent.Finding) check {
	name := "agent " + finding.Program.Name
	if !finding.Installed {
		return check{name, "note", strings.TrimSpace("not installed. " + finding.Advice)}
	}
	detail := fmt.Sprintf("%s (%s)", finding.Path, finding.Program.Protocol)
	if finding.Advice != "" {
		detail += "; " + finding.Advice
	}
	return checked(name, detail, nil)
}

func checkExecutor(ctx context.Context, executor space.Executor, defined []agents.Program) check {
	if executor.Kind == space.Pool { // Each of its hosts has a check of its own.
		return checked("executor "+executor.Name, "a pool, "+executor.Where(), nil)
	}
	var installed []string
	err := remote.Probe(ctx, executor, os.Environ(), version, func(there agent.Machine) {
		for _, finding := range there.Survey(defined) {
			if finding.Installed {
				installed = append(installed, finding.Program.Name)
			}
		}
	})
	return checked("executor "+executor.Name, executor.Where()+"; agents there: "+cmp.Or(strings.Join(installed, ", "), "none"), err)
}
