package pipeline

import (
	"context"
	"errors"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
)

// Answer settles the open question, named by its decision's id or by the agent's own. Feedback needs no
// question: if none is open, it is a steer for the next turn.
func (h *Handlers) Answer(ctx context.Context, id, questionID string, reply conversation.Reply) error {
	isGuidance := reply.Feedback != "" && reply.Value == nil && reply.Comment == ""
	if questionID == "" && !isGuidance {
		return domain.Invalid("invalid-request", "an answer needs a questionId; only feedback can do without")
	}
	err := h.execute(ctx, id, func(s streams) {
		s.work.Fail(s.session().Listening())
		decision, asking := s.session().Question()
		question := conversation.Texts(s.work.Texts(decision.AskedAt)).Question(decision.AskedAt)
		switch {
		case !asking && questionID == "":
			s.talk.Decide(conversation.Steer{Text: reply.Feedback, By: commands.Actor(ctx).ID})
		case !asking:
			s.work.Fail(domain.Conflict("session-not-waiting", "session %s has no open question", id))
		case questionID != "" && questionID != decision.ID && questionID != question.ID:
			s.work.Fail(domain.Conflict("wrong-question", "the open question of session %s is %s", id, decision.ID))
		default:
			s.talk.Decide(conversation.Answer{ID: decision.ID, Question: question, Reply: reply})
		}
	})
	if errors.Is(err, pipeline.ErrNotFound(id)) { // It was most likely discarded under its question, so the answer is only late.
		return domain.Conflict("session-not-waiting", "%v", err)
	}
	return err
}
