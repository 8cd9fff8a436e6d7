package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	space "github.com/turnlog/turnlog/domain/workspace"
)

// machine is an executor, as a shell with env reaches it.
type machine struct {
	space.Executor
	env     []string
	version string
}

// site names a workspace there. Without a name it is none, and nothing of it is kept.
type site struct {
	Run       string // Unique among all homes and logs.
	Workspace string
}

// sshOptions come first, since ssh takes the first value that it finds. All else is the user's configuration.
var sshOptions = []string{
	"-T", "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=yes", "-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none",
	"-o", "ControlMaster=no", "-o", "ServerAliveInterval=15", "-o", "ServerAliveCountMax=4", "-o", "ConnectTimeout=20",
}

// sshDefaults give way to the executor's options, but not to the user's configuration: a host that a person
// lends their keys and screen to is not thereby one whose agents should have them.
var sshDefaults = []string{"-o", "ForwardAgent=no", "-o", "ForwardX11=no"}

// connect returns a link to agentctl there.
func (m machine) connect(ctx context.Context, at site) (*link, error) {
	l, err := m.shell(ctx, at)
	if err == nil {
		if err = l.bootstrap(ctx, m.Executor, m.version); err == nil {
			return l, nil
		}
		l.close()
	}
	if m.Kind == space.SSH && strings.Contains(err.Error(), "Host key verification failed") {
		err = fmt.Errorf("%w Connect once with `ssh %s`, and check its key", err, m.Host)
	}
	return nil, cmp.Or(ctx.Err(), fmt.Errorf("executor %s cannot be used: %w", m.Name, err))
}

func (m machine) shell(ctx context.Context, at site) (*link, error) {
	switch m.Kind {
	case space.Container:
		return engine(m).shell(ctx, at)
	case space.SSH:
		return startLink(m.Name, slices.Concat([]string{"ssh"}, sshOptions, m.Options, sshDefaults, []string{"--", m.Host, "sh"}), m.env, func() {})
	}
	return startLink(m.Name, m.Command, m.env, func() {})
}

// remove deletes what a workspace has there or, if the site names none, all that its run has.
func (m machine) remove(ctx context.Context, at site) error {
	if m.Kind == space.Container {
		return engine(m).remove(ctx, at)
	}
	l, err := m.connect(ctx, at)
	if err != nil {
		return err
	}
	defer l.close()
	_, err = removeThere(ctx, l, removal{at}, streams{})
	return err
}

func randomName() string { return strings.ToLower(rand.Text()[:12]) }
