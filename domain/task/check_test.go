package task

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/workspace"
)

func TestATestRunsTask(t *testing.T) {
	trees := workspace.Trees{"scratch": "t"}
	ready := domaintest.Given(t, Evolve, Created{ID: "r1.test", TestOf: 3}, WorkspaceReady{})
	written := ready.And(Saved{trees, true})
	next := func(s State, said ...domain.Event) Step {
		started := run.Started{ID: "r1", Graph: []run.Node{{Task: s.ID}}}
		situation := Situation{Task: s, Author: domaintest.Given(t, conversation.Evolve, said...).State}
		story := domaintest.Given(t, run.Evolve, started, run.TaskMoved{Task: s.ID, Standing: run.Standing{State: run.Working}})
		situation.Run = story.State
		situation.Run = story.And(run.TaskMoved{Task: s.ID, Standing: situation.Standing()}).State
		return situation.Next()
	}

	t.Run("it is judged and tidied away, and never lands", func(t *testing.T) {
		assert.Equal(t, Finish, next(written.State))
		assert.Equal(t, CleanUp, next(written.And(Finished{}).State))
	})
	t.Run("a steer or an open question comes before its checks", func(t *testing.T) {
		assert.Equal(t, Write, next(written.State, conversation.SteerRequested{ID: "s-1"}))
		assert.Equal(t, Wait, next(written.State, conversation.DecisionRequested{ID: "d1", Kind: conversation.Question}))
	})
	t.Run("files that git cannot save are no failure, since none is to land", func(t *testing.T) {
		after := workspace.Snapshot{Trees: trees, LeftOut: []workspace.Omission{{Path: "clone/", Reason: workspace.Nested}}}
		ready.When(EndTurn{Turn: conversation.TurnEnded{Outcome: agent.Completed, After: after}}).Then(Saved{trees, true})
		written.And(Finished{}).When(Fault{"kept"}).Then(WorkspaceRemoved{Kept: true, Reason: "kept"})
	})
}
