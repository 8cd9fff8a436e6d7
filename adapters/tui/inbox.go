package tui

import (
	"cmp"
	"context"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/tui/feed"
	"github.com/turnlog/turnlog/domain"
)

// inbox is every open decision, whether of a run, a pipeline's session, a composition or a workflow.
type inbox struct {
	open    query[[]client.Decision]
	changed int64
}

func (*inbox) listen(*state) (feed.Stream, bool) {
	return feed.Stream{Types: []string{"decision.*"}, After: feed.FromNow}, true
}

func (in *inbox) hear(events []client.Event) { in.changed = events[len(events)-1].Position }

func (in *inbox) sync(a *app) {
	in.open.need(a, "inbox", edition{connection: a.connections, position: in.changed}, func(ctx context.Context, api *client.Client) ([]client.Decision, error) {
		return api.Decisions(ctx, "")
	})
}

// decisions returns what waits for a person, the attached run's first. A run's past shows only its own.
func (s *state) decisions() []client.Decision {
	if s.asOf > 0 {
		return s.run.value.decisions
	}
	others := slices.DeleteFunc(slices.Clone(s.inbox.open.value), s.isAttached)
	return slices.Concat(s.run.value.decisions, others)
}

func (s *state) isAttached(d client.Decision) bool { return d.Run == s.runID }

// askerOf names a decision's task by its key, and by its whole id if it is not of the run in view.
func (s *state) askerOf(d client.Decision) string {
	if s.isAttached(d) {
		return cmp.Or(domain.KeyOf(d.Task), d.Run)
	}
	return cmp.Or(d.Task, d.Run)
}
