package conversation

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/domaintest"
)

func TestASessionThatWouldStayInTheOldFolderGivesWayToARecap(t *testing.T) {
	relocated := func(name string) domaintest.Story[State] {
		program := agent.Program{Name: name, Protocol: agent.ACP, BuiltIn: true}
		return domaintest.Given(t, Evolve, Opened{Agent: agent.Binding{Program: program}}, SessionStarted{Session: agent.Session{ID: "s"}}).When(Relocate{})
	}
	relocated("claude").Then()
	prompt, _ := relocated("opencode").Then(Relocated{}).State.Compose(Brief{Background: "Then.", Request: "Now."}, nil)
	assert.Equal(t, "Then.\n\nNow.", prompt)
}
