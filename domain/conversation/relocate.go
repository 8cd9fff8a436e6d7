package conversation

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

// Relocated records that the agent's session is tied to a folder that is no longer the root,
// so that its next turn begins another with a recap.
type Relocated struct{}

func (Relocated) Type() (string, int) { return "conversation.relocated", 1 }

// Relocate has a conversation go on in another folder.
type Relocate struct{}

func (Relocate) Decide(s State) ([]domain.Event, error) {
	if s.Session.ID == "" || resumesAnywhere(s.Agent.Program) {
		return nil, nil
	}
	return domain.Events(Relocated{})
}

// resumesAnywhere knows the programs that have been seen to work in the folder that they are resumed
// in. Others, such as opencode, go back to the one that their session began in.
func resumesAnywhere(program agent.Program) bool {
	return program.BuiltIn && (program.Name == "claude" || program.Name == "codex" && program.Protocol == agent.ACP)
}
