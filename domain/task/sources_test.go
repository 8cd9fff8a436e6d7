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

func prepared(t *testing.T) domaintest.Story[State] {
	return domaintest.Given(t, Evolve, Created{ID: "r1.A"}, WorkspaceStarted{Base: workspace.Commits{"p": "base"}}, WorkspaceReady{})
}

func TestNoTurnStartsWhileSourcesAreDue(t *testing.T) {
	next := func(story domaintest.Story[State], said ...domain.Event) Step {
		return Situation{
			Task: story.State, Author: domaintest.Given(t, conversation.Evolve, said...).State,
			Run: domaintest.Given(t, run.Evolve, run.Started{ID: "r1", Graph: []run.Node{{Task: "r1.A"}}}, run.TaskMoved{Task: "r1.A", Standing: run.Standing{State: run.Working}}).State,
		}.Next()
	}
	byPerson := prepared(t).When(RequestSources{Rested: run.Standing{State: run.Pending}})
	assert.Equal(t, Attach, next(byPerson))
	assert.Equal(t, Attach, next(byPerson.When(StartSources{Batch: 1})))
	assert.Equal(t, Write, next(byPerson.When(DropSources{Batch: 1})))

	byAgent, asked := prepared(t).When(RequestSources{Decision: "d"}), conversation.DecisionRequested{ID: "d", Kind: conversation.Question}
	assert.Equal(t, SettleTurn, next(byAgent, conversation.TurnStarted{Attempt: 1}))
	assert.Equal(t, ShowStanding, next(byAgent, asked), "it goes to wait for the answer")
	assert.Equal(t, Attach, next(byAgent, asked, conversation.DecisionAnswered{ID: "d"}))
}

func TestNewSourcesLeaveTheChangeAndItsApprovalAsTheyAre(t *testing.T) {
	base := workspace.Commits{"p": "base", "q": "other"}
	place := PlaceSources{Batch: 1, Base: base, Trees: workspace.Trees{"p": "unchanged", "q": "tree"}}
	started := prepared(t).And(Saved{workspace.Trees{"p": "work"}, true}, Checked{}, Approved{}).When(RequestSources{}).When(StartSources{Batch: 1})

	placed := started.When(place).Then(SourcesPlaced{1, base, workspace.Trees{"p": "work", "q": "tree"}})
	assert.True(t, placed.State.IsApproved())
	placed.When(CancelSources{Batch: 1}).ThenRefused("out-of-step")
	started.When(CancelSources{Batch: 1}).When(place).ThenRefused("sources-cancelled")
}

func TestAWorkspaceThatSourcesRemadeIsSetUpAgain(t *testing.T) {
	assert.Equal(t, Prepare, prepared(t).When(RequestSources{}).When(StartSources{Batch: 1, Anew: true}).When(DropSources{Batch: 1}).State.Step())
}

func TestAnAgentCannotAskForSourcesWithoutEnd(t *testing.T) {
	story := prepared(t)
	for range maxWishes {
		story = story.When(RequestSources{})
	}
	story.When(RequestSources{}).ThenRefused("too-many-source-requests")
	rested := run.Standing{State: run.Pending}
	story.When(RequestSources{Rested: rested}).Then(SourcesRequested{Batch: maxWishes + 1, Rested: rested})
}

func TestOnlyAnAgentThatCouldFetchARepositoryItselfGetsOneUnasked(t *testing.T) {
	needed := func(kind workspace.ExecutorKind, permissions agent.Permissions, source workspace.Source) bool {
		started := run.Started{Settings: run.Settings{Executor: workspace.Executor{Kind: kind}, Agent: agent.Binding{Permissions: permissions}}}
		_, needed := Situation{Run: run.State{Started: started}}.SourcesApproval([]workspace.Source{source})
		return needed
	}
	repository := workspace.Source{URL: "file:///lib"}
	assert.False(t, needed(workspace.InPlace, agent.Unattended, repository))
	assert.True(t, needed(workspace.InPlace, agent.Unattended, workspace.Source{Plain: true}))
	assert.True(t, needed(workspace.Worktree, agent.Edits, repository))
	for _, kind := range []workspace.ExecutorKind{workspace.Container, workspace.SSH, workspace.Piped} {
		assert.True(t, needed(kind, agent.Unattended, repository), kind)
	}
}
