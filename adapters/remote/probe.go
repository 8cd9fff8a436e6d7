package remote

import (
	"context"

	programs "github.com/turnlog/turnlog/adapters/agent"
	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Probe checks that an executor can be worked on, and lets look find programs there.
func Probe(ctx context.Context, executor space.Executor, env []string, version string, look func(programs.Machine)) error {
	m := machine{executor, env, version}
	l, err := m.connect(ctx, site{})
	if err != nil {
		return domain.Unusable("executor-unusable", "%v", err)
	}
	defer l.close()
	if executor.Kind == space.Container {
		if err := engine(m).checkLimits(ctx, l); err != nil {
			return domain.Unusable("executor-unusable", "%v", err)
		}
	}
	there := func(program string) (path string) {
		if err == nil {
			path, err = lookUpThere(ctx, l, lookUp{program}, streams{})
		}
		return path
	}
	for _, program := range []string{"git", "bash"} {
		if there(program) == "" && err == nil {
			return domain.Unusable("executor-unusable", "executor %s has no %s; install it there", executor.Name, program)
		}
	}
	if look(there); err != nil {
		return domain.Unusable("executor-unusable", "%v", err)
	}
	return nil
}
