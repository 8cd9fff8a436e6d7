package run

import (
	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
)

// keepBudget pauses a run that needs more than it may spend, asks a person, and applies the answer.
// The decision is held in a conversation of the run's own, which has no agent.
func keepBudget(w *commands.Work, stream *commands.Stream[run.State]) {
	if stream.State.Budget == (agent.Budget{}) {
		return
	}
	id := stream.State.ID
	talk := commands.Conversations.Open(w, id)
	if answered, ok := talk.State.Find(conversation.Decision.Due); ok {
		talk.Decide(conversation.Deliver{ID: answered.ID})
		stream.Decide(run.SettleBudget{Granted: answered.Granted})
	}
	asked := talk.State.Waits()
	switch state := stream.State; {
	case !state.NeedsBudget():
		talk.Decide(conversation.Withdraw{})
	case !asked:
		stream.Decide(run.PauseForBudget{})
		talk.Decide(conversation.Open{ID: id})
		talk.Decide(conversation.Ask{Kind: conversation.Budget, Questions: []agent.Question{state.Budget.Overrun("Run "+id, state.Spent, state.Limit)}})
	}
}
