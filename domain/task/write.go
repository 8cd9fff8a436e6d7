package task

import (
	"maps"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Saved records the files after a turn as the task's change.
type Saved struct {
	Trees    workspace.Trees `json:"trees"`
	Finished bool            `json:"finished"` // The agent ended the turn by itself.
}

// Reopened records that a finished change goes back to its agent, because a person has spoken.
type Reopened struct{}

func (Saved) Type() (string, int)    { return "task.saved", 1 }
func (Reopened) Type() (string, int) { return "task.reopened", 1 }

// Reopen makes the task ready for a turn.
type Reopen struct{}

func (Reopen) Decide(s State) ([]domain.Event, error) {
	if s.Step().judges() {
		return s.at(s.Step(), Reopened{})
	}
	return s.at(Write)
}

// EndTurn reports the end of the author's turn. Only the agent's own failures use up a retry.
type EndTurn struct {
	Turn   conversation.TurnEnded
	Reason string
}

func (c EndTurn) Decide(s State) ([]domain.Event, error) {
	var events []domain.Event
	if trees := c.Turn.After.Trees; trees != nil {
		events = append(events, Saved{trees, c.Turn.Outcome == agent.Completed})
	}
	switch {
	case c.Turn.Outcome.NeedsPerson():
		events = append(events, broken(run.Reason(c.Turn.Outcome), c.Reason))
	case c.Turn.Outcome == agent.Failed:
		events = append(events, s.fail(AgentFailed, c.Reason)...)
	case c.Turn.Interruption == conversation.BySilence:
		events = append(events, s.fail(Silent, c.Reason)...)
	case c.Turn.Outcome == agent.Completed && !s.IsTest() && len(c.Turn.After.Unsaved()) > 0:
		events = append(events, s.fail(Unsaved, explainUnsaved(c.Turn.After.Unsaved()))...)
	}
	return s.at(Write, events...)
}

func explainUnsaved(omissions []workspace.Omission) string {
	paths := make([]string, len(omissions))
	for i, omission := range omissions {
		paths[i] = omission.Path + " (" + omission.Reason + ")"
	}
	return conversation.Paragraphs("Git cannot commit these, so the task would land without them:\n"+list(paths),
		"Make them plain files of this repository or, if they are no part of the work, remove or ignore them.")
}

// Altered records files that changed after they were judged, so that they are judged again.
type Altered struct {
	Trees  workspace.Trees `json:"trees"`
	ByHook bool            `json:"byHook,omitempty"` // A commit hook rewrote them, and not a person.
}

func (Altered) Type() (string, int) { return "task.altered", 1 }

// Alter reports the files as they are found. A hook's rewrite is judged only once, since one that
// stamps the time would never settle.
type Alter Altered

func (c Alter) Decide(s State) ([]domain.Event, error) {
	if !s.Step().judges() || maps.Equal(c.Trees, s.Trees) || c.ByHook && s.rewritten {
		return nil, nil
	}
	return domain.Events(Altered(c))
}
