package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// engine is Docker or Podman. A workspace has one container, whose first process is agentctl. So it
// runs only while a link to it lasts, and keeps its files in between.
type engine machine

// The labels by which Turnlog knows its own containers.
const (
	runLabel       = "turnlog.run="
	workspaceLabel = "turnlog.workspace="
)

func (e engine) shell(ctx context.Context, at site) (*link, error) {
	if at == (site{}) {
		name := "turnlog-" + randomName()
		return e.linkTo(name, slices.Concat([]string{"run", "--rm"}, e.definition(name))...)
	}
	name := "turnlog-" + at.Run + "-" + digestOf(at.Workspace)
	// Stopping ends what a lost link has left, and fails if there is no such container.
	if _, err := e.do(ctx, "stop", "-t", "0", name); err != nil {
		labels := []string{"create", "--label", runLabel + at.Run, "--label", workspaceLabel + at.Workspace}
		if _, err := e.do(ctx, slices.Concat(labels, e.definition(name))...); err != nil {
			return nil, err
		}
	}
	return e.linkTo(name, "start", "--attach", "--interactive", name)
}

func (e engine) linkTo(container string, args ...string) (*link, error) {
	l, err := startLink(e.Name, e.command(args...), e.env, e.stopper(container))
	if err == nil {
		l.container = container
	}
	return l, err
}

// definition turns the engine's log off, which would keep all that the link carries.
func (e engine) definition(name string) []string {
	args := []string{"--name", name, "--interactive", "--log-driver", "none", "--entrypoint", "sh"}
	if e.CPUs > 0 {
		args = append(args, "--cpus", strconv.FormatFloat(e.CPUs, 'f', -1, 64))
	}
	if e.Memory != "" {
		args = append(args, "--memory", e.Memory, "--memory-swap", e.Memory)
	}
	if e.Network != "" {
		args = append(args, "--network", e.Network)
	}
	return slices.Concat(args, e.Options, []string{e.Image, "-s"})
}

// checkLimits asks which limits a link's container really has. An engine that cannot apply one, such as
// rootless Podman on cgroups v1, only warns and starts the container without it.
func (e engine) checkLimits(ctx context.Context, l *link) error {
	if e.CPUs == 0 && e.Memory == "" {
		return nil
	}
	described, err := e.do(ctx, "container", "inspect", "--format", "{{json .HostConfig}}", l.container)
	var has struct{ NanoCPUs, CPUQuota, Memory int64 }
	if err == nil {
		err = json.Unmarshal([]byte(described), &has)
	}
	if err != nil {
		return fmt.Errorf("read the limits of executor %s: %w", e.Name, err)
	}
	var ignored []string
	if e.CPUs > 0 && has.NanoCPUs <= 0 && has.CPUQuota <= 0 {
		ignored = append(ignored, "`cpus`")
	}
	if e.Memory != "" && has.Memory <= 0 {
		ignored = append(ignored, "`memory`")
	}
	if len(ignored) == 0 {
		return nil
	}
	return fmt.Errorf("executor %s would run without its %s, which %s ignores there%s. To accept that, ask for no such limit in config.toml",
		e.Name, strings.Join(ignored, " and "), e.Engine, l.said.suffix())
}

func (e engine) stopper(name string) func() {
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
		defer cancel()
		_, _ = e.do(ctx, "stop", "-t", "0", name) // One that is out of reach ends by itself when it misses us.
	}
}

func (e engine) remove(ctx context.Context, at site) error {
	list := []string{"ps", "--all", "--quiet", "--filter", "label=" + runLabel + at.Run}
	if at.Workspace != "" {
		list = append(list, "--filter", "label="+workspaceLabel+at.Workspace)
	}
	listed, err := e.do(ctx, list...)
	if ids := strings.Fields(listed); len(ids) > 0 {
		_, err = e.do(ctx, append([]string{"rm", "--force", "--volumes"}, ids...)...)
	}
	return err
}

func (e engine) command(args ...string) []string {
	switch {
	case e.Host == "":
		return append([]string{e.Engine}, args...)
	case strings.Contains(filepath.Base(e.Engine), "podman"):
		return append([]string{e.Engine, "--url", e.Host}, args...)
	}
	return append([]string{e.Engine, "--host", e.Host}, args...)
}

// do returns what the engine prints.
func (e engine) do(ctx context.Context, args ...string) (string, error) {
	var said lastWords
	command := program(ctx, e.command(args...), e.env)
	command.Stderr = &said
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w%s", e.Engine, args[0], err, said.suffix())
	}
	return string(out), nil
}
