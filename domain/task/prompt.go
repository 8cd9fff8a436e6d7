package task

import (
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
)

// Quoted returns the positions of the texts that the briefs need.
func (s Situation) Quoted(handovers ...Handover) []domain.Position {
	positions := []domain.Position{s.Run.SharedAt, s.Task.TextAt}
	for _, note := range handovers {
		positions = append(positions, note.At)
	}
	if s.Task.Setback != nil {
		positions = append(positions, s.Task.Setback.At)
	}
	return positions
}

// Handover is the note with which the agent of a landed task ended.
type Handover struct {
	Task Created
	At   domain.Position
}

// AuthorBrief tells the agent what to do in its next turn.
func (s Situation) AuthorBrief(texts conversation.Texts, handovers []Handover) conversation.Brief {
	if s.Task.IsTest() { // Its run's shared text has the rules.
		return conversation.Brief{Request: conversation.Paragraphs(texts[s.Run.SharedAt], "# The input", fenced(texts[s.Task.TextAt]))}
	}
	rules := []string{
		"Do this task only. The plan's other tasks are done separately, and those that this one depends on are already in your files.",
		"Work in the current folder, a git worktree of your own. Do not push, merge, or switch branches. You need not commit: " +
			"Turnlog lands what you leave here as one commit on " + s.Run.Repository.Branch + ".",
		"Nobody is watching. If you cannot go on without a person, ask with Turnlog's ask_user_questions tool, if you have it, and end your turn.",
		"Wait for any command that you start: what still runs when your turn ends is killed.",
		"Finish by calling Turnlog's report_outcome tool, if you have it: done, blocked or nothing-to-change, with a note for the tasks after yours.",
	}
	if len(s.Task.Items) > 0 {
		rules = append(rules, "The task is all the items above. They are checked together at the end, so a test may fail until a later item is done.")
	}
	if len(s.Run.Documents) > 0 {
		paths := make([]string, len(s.Run.Documents))
		for i, document := range s.Run.Documents {
			paths[i] = document.Path
		}
		rules = append(rules, "These documents are there for you to read, and no edit to them lands: "+strings.Join(paths, ", ")+
			". One under "+run.DocumentFolder+" is newer than any file of its name outside.")
	}
	if s.Run.Into != "" {
		rules = append(rules, "The work is meant for the branch "+s.Run.Into+".")
	}
	request := []string{s.heading("Your task"), texts[s.Task.TextAt], "# Rules\n\n" + list(rules)}
	if len(s.Task.Gates) > 0 {
		request = append(request, "These gates run after your turn, and must pass:\n"+fenced(strings.Join(s.Task.Gates, "\n")))
	}
	if setback := s.Task.Setback; setback != nil {
		request = append(request, "# What to fix now", "Your earlier work on this task is in the files, and has not landed.", texts[setback.At])
	}
	background := []string{s.background(texts)}
	for _, note := range handovers {
		if text := conversation.Shorten(texts[note.At], noteInPrompt); text != "" {
			background = append(background, fmt.Sprintf("# A note from task %s, which has landed", note.Task.Name()), text)
		}
	}
	return conversation.Brief{Background: conversation.Paragraphs(background...), Request: conversation.Paragraphs(request...)}
}

// ReviewerBrief asks the reviewer to judge a patch.
func (s Situation) ReviewerBrief(texts conversation.Texts, patch string) conversation.Brief {
	verdict := "End by calling Turnlog's submit_review tool: verdict \"pass\" if the change does what the task asks and is sound, " +
		"or \"fail\" with findings that its author can act on. Without that call the change cannot land."
	if s.Reviewer.Agent.Protocol == agent.Text {
		verdict = "Exit with 0 if the change does what the task asks and is sound. Otherwise print findings that its author can act on, and exit with 1."
	}
	return conversation.Brief{Background: s.background(texts), Request: conversation.Paragraphs(
		s.heading("Review the change for this task"), texts[s.Task.TextAt],
		"# The change", "It is also in the current folder, uncommitted. Any edit of yours is thrown away.", fenced(conversation.Shorten(patch, patchInPrompt)),
		"# Your verdict", verdict,
	)}
}

const (
	patchInPrompt = 200 << 10
	noteInPrompt  = 4 << 10
)

func (s Situation) heading(lead string) string {
	return "# " + lead + ": " + s.Task.Name()
}

// Name returns the task's key and title, or those of the phase that it leads.
func (c Created) Name() string {
	if len(c.Items) > 0 {
		return fmt.Sprintf("%s to %s, %s", domain.KeyOf(c.ID), c.Items[len(c.Items)-1], c.Phase)
	}
	return domain.KeyOf(c.ID) + ", " + c.Title
}

func (s Situation) background(texts conversation.Texts) string {
	shared := texts[s.Run.SharedAt]
	if strings.TrimSpace(shared) == "" {
		return ""
	}
	return conversation.Paragraphs("# The plan, for context: "+s.Run.Title, shared)
}

func list(items []string) string { return "- " + strings.Join(items, "\n- ") }

// fenced quotes text with a fence that nothing in it can close.
func fenced(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	longest, current := 0, 0
	for _, r := range text {
		if current++; r != '`' {
			current = 0
		}
		longest = max(longest, current)
	}
	fence := strings.Repeat("`", max(3, longest+1))
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
