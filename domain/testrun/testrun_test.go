package testrun

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/skill"
)

func TestDelete(t *testing.T) {
	given := domaintest.Given(t, Evolve, Started{ID: "r1", Skill: 3})
	ended := run.State{Status: run.Killed}

	given.When(Delete{"r1", 3, run.State{Status: run.Running}}).ThenRefused("test-run-active")
	given.When(Delete{"r1", 4, ended}).ThenRefused("test-run-not-found")
	given.When(Delete{"r1", 3, ended}).Then(Deleted{3}).When(Delete{"r1", 3, ended}).ThenRefused("test-run-not-found")
}

func TestChecksThatWerePurgedDoNotPass(t *testing.T) {
	checks := []skill.Check{{Kind: skill.Contains, Value: "a"}, {Kind: skill.Regex, Value: "b"}}
	state := domaintest.Given(t, Evolve).When(Start{ID: "r1", Checks: checks}).State

	assert.Equal(t, checks, state.PinnedChecks(map[domain.Position]string{1: state.Body()}))
	purged := state.PinnedChecks(map[domain.Position]string{1: domain.PurgedText})
	assert.Len(t, purged, 2)
	assert.NotEmpty(t, purged[0].Objection("a b"))
	assert.NotEmpty(t, purged[0].Objection(domain.PurgedText))
}

func TestTheOutputIsTheDocumentOrElseTheLastMessage(t *testing.T) {
	at := func(position domain.Position, bodyHash string, event domain.Event) domain.Recorded {
		return domain.Recorded{Entry: domain.Entry{Position: position, BodyHash: bodyHash}, Event: event}
	}
	events := []domain.Recorded{
		at(1, "x", conversation.DocumentWritten{Name: "notes"}), at(2, "x", conversation.TurnEnded{}), at(3, "", conversation.TurnEnded{}),
		at(4, "x", conversation.DocumentWritten{Name: OutputKey}), at(5, "x", conversation.FileAttached{Name: OutputKey}), at(6, "x", conversation.TurnEnded{}),
	}
	for n, want := range []domain.Position{0, 0, 2, 2, 4, 4, 4} {
		assert.Equal(t, want, OutputOf(events[:n]).At(), "after %d events", n)
	}
}
