package task

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Rebased records that the change was merged onto the branch's new head, and is the intent to put
// the result into the workspace.
type Rebased struct {
	Base      workspace.Commits `json:"base"`
	Trees     workspace.Trees   `json:"trees"`
	Conflicts []string          `json:"conflicts,omitempty"`
	Early     bool              `json:"early,omitempty"` // It is not in the landing queue yet.
}

// Restored records that the workspace holds the merge.
type Restored struct{}

// LandingStarted records the intent to move the branch from Base to Commits.
type LandingStarted struct {
	Base    workspace.Commits `json:"base"`
	Commits workspace.Commits `json:"commits"`
}

// LandingAbandoned records that something else moved the branch first.
type LandingAbandoned struct{}

// Landed records that the branch holds the task's commit.
type Landed struct {
	Commits    workspace.Commits `json:"commits"`
	Empty      bool              `json:"empty,omitempty"`      // The commit changes no file.
	Unverified bool              `json:"unverified,omitempty"` // It had no gate.
	Elsewhere  []Landing         `json:"elsewhere,omitempty"`
}

func (Rebased) Type() (string, int)          { return "task.rebased", 1 }
func (Restored) Type() (string, int)         { return "workspace.restored", 1 }
func (LandingStarted) Type() (string, int)   { return "landing.start", 1 }
func (LandingAbandoned) Type() (string, int) { return "landing.abandoned", 1 }
func (Landed) Type() (string, int)           { return "landing.done", 1 }

// Rebase reports a merge onto the branch's head. An undo that no longer fits stops, since it must
// neither leave conflict markers nor be settled by an agent.
type Rebase Rebased

func (c Rebase) Decide(s State) ([]domain.Event, error) {
	if s.Revert != nil && len(c.Conflicts) > 0 {
		return s.at(s.Step(), s.overtaken())
	}
	return s.at(s.Step(), Rebased(c))
}

// LandItem records that the phase which the task is an item of has landed.
type LandItem Landed

func (c LandItem) Decide(State) ([]domain.Event, error) { return domain.Events(Landed(c)) }

// EndRestore reports that the workspace holds the merge. A conflict is nobody's failure, so it uses up no retry.
type EndRestore struct{}

func (EndRestore) Decide(s State) ([]domain.Event, error) {
	if len(s.Conflicts) == 0 {
		return s.at(Restore, Restored{})
	}
	return s.at(Restore, Restored{}, SetBack{Conflicted, false, conversation.Paragraphs(
		"Work from the branch was merged into your files. These have a merge conflict:\n"+list(s.Conflicts),
		"Resolve each so that both their change and yours work, and remove the conflict markers.",
	)})
}

// RefuseCommit reports that a commit hook said no.
type RefuseCommit struct {
	Output string
}

func (c RefuseCommit) Decide(s State) ([]domain.Event, error) {
	details := conversation.Paragraphs("A commit hook of the repository refused the change.", fenced(conversation.Shorten(c.Output, outputInPrompt)))
	return s.at(Land, s.fail(HookFailed, details)...)
}

// StartLanding claims the branch for a commit. Deciding it against the author's conversation, in
// the same append, is what keeps a steer from slipping past.
type StartLanding struct {
	Commits workspace.Commits
	Author  conversation.State
}

func (c StartLanding) Decide(s State) ([]domain.Event, error) {
	if c.Author.HasNews() {
		return nil, nil
	}
	return s.at(Land, LandingStarted{s.Base, c.Commits})
}

// CommitMessage returns the plan's message or else the title, with trailers that lead back to the log.
func (s State) CommitMessage(logID string, head domain.Entry) string {
	message := strings.TrimSpace(cmp.Or(s.Message, s.Title, "Do task "+domain.KeyOf(s.ID)))
	message += "\n\n"
	for _, key := range append([]string{domain.KeyOf(s.ID)}, s.Items...) {
		message += "Turnlog-Task: " + ID(domain.ScopeOf(s.ID), key) + "\n"
	}
	if len(s.Gates) == 0 {
		message += "Turnlog-Unverified: no gate checked this commit\n"
	}
	return message + fmt.Sprintf("Turnlog-Log: %s\nTurnlog-Head: %d %s\n", logID, head.Position, head.Hash)
}

// Landing is a task's commit in an attached repository.
type Landing struct {
	Name   string `json:"name"`
	Repo   string `json:"repo"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// Landings returns the commits of the attached repositories that the task has changed.
func (s Situation) Landings() (landings []Landing) {
	for _, source := range s.Sources() {
		if commit := s.Task.Commits[source.ID]; commit != "" && commit != s.Task.Base[source.ID] {
			landings = append(landings, Landing{source.Folder, source.Path, source.Branch, commit})
		}
	}
	return landings
}
