package task

import (
	"fmt"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Approved records that a person accepts the change as it is in Trees.
type Approved struct {
	Decision string          `json:"decision"`
	Trees    workspace.Trees `json:"trees"`
}

func (Approved) Type() (string, int) { return "task.approved", 1 }

// ApprovalRequest asks a person whether the task may land.
func (s State) ApprovalRequest() conversation.Ask {
	prompt := fmt.Sprintf("Land %s, %q? `turnlog diff %s` shows the change.", s.ID, s.Title, s.ID)
	return conversation.Ask{Kind: conversation.Approval, Trees: s.Trees, Questions: []agent.Question{{Kind: agent.Confirm, Prompt: prompt}}}
}

// SettleApproval applies a person's answer. A no with reasons goes back to the agent; a bare no stops the task.
type SettleApproval struct {
	Decision conversation.Decision
	Remark   string
}

func (c SettleApproval) Decide(s State) ([]domain.Event, error) {
	switch {
	case s.Step() != Approve:
		return nil, nil
	case c.Decision.Granted:
		return s.at(Approve, Approved{c.Decision.ID, s.Trees})
	case c.Remark != "":
		return s.at(Approve, SetBack{Rejected, false, "The operator does not accept the change yet:\n\n" + c.Remark})
	}
	return s.at(Approve, quarantined(run.Reason(Rejected), "The change was not approved."))
}
