package workflowrun

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/workflow"
	"github.com/turnlog/turnlog/domain/workflowrun"
)

// ask puts a human task's form into the inbox, and completes the task once every field has an answer that fits.
func (j job) ask(ctx context.Context, node workflow.Node) error {
	_, err := j.Store.Execute(ctx, func(w *commands.Work) {
		j.stillAwaited(w)
		talk := commands.Conversations.Open(w, j.id)
		if talk.State.Waits() {
			return
		}
		texts := w.Texts(append(talk.State.Quoted(), j.visit.DetailsAt)...)
		replies := map[string]conversation.Reply{}
		for _, decision := range talk.State.Decisions {
			replies[conversation.Texts(texts).Question(decision.AskedAt).ID] = conversation.Texts(texts).Reply(decision.AnsweredAt)
			talk.Decide(conversation.Deliver{ID: decision.ID})
		}
		output, open := workflowrun.Form{Visit: j.visit.Told(texts), Fields: node.Outputs()}.Fill(replies)
		if len(open) == 0 {
			j.settle(w, workflowrun.Result{Output: output})
			return
		}
		talk.Decide(conversation.Open{ID: j.id})
		talk.Decide(conversation.Ask{Kind: conversation.HumanTask, Questions: open})
	})
	return err
}
