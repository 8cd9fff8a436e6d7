package conversation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

// Brief is what a surface wants to tell its agent.
type Brief struct {
	// Background is for an agent that has no memory of the conversation.
	Background string
	// Request is said in every turn.
	Request string
}

// Texts are bodies by position.
type Texts map[domain.Position]string

// Question decodes the body of a DecisionRequested. One that was purged says so, and takes any text as its answer.
func (t Texts) Question(at domain.Position) (question agent.Question) {
	if t[at] == domain.PurgedText {
		return agent.Question{Kind: agent.FreeText, Prompt: domain.PurgedText}
	}
	_ = json.Unmarshal([]byte(t[at]), &question) // Position 0 leaves it empty.
	return question
}

// Reply decodes the body of a DecisionAnswered. One that was purged says so.
func (t Texts) Reply(at domain.Position) (reply Reply) {
	if t[at] == domain.PurgedText {
		return Reply{Value: domain.PurgedText}
	}
	_ = json.Unmarshal([]byte(t[at]), &reply) // Position 0 leaves it empty.
	return reply
}

// Quoted returns the positions of the texts that Compose needs.
func (s State) Quoted() []domain.Position {
	positions := []domain.Position{s.ReplyAt}
	for _, steer := range slices.Concat(s.Steers, s.Unheard) {
		positions = append(positions, steer.At)
	}
	for _, decision := range s.Decisions {
		positions = append(positions, decision.AskedAt, decision.AnsweredAt)
	}
	return positions
}

// Compose writes the next turn's prompt. Where the agent may be able to take up its session, what
// it would remember is kept apart as a recap, for use if it cannot.
func (s State) Compose(brief Brief, texts Texts) (prompt, recap string) {
	isFresh := func(d Decision) bool { return d.isNews() || d.Unheard }
	recap = Paragraphs(
		brief.Background,
		section("Earlier answers to your questions:", s.answers(texts, func(d Decision) bool { return d.Kind == Question && d.Answered && !isFresh(d) })),
		section("Your last message in this conversation was:", Shorten(texts[s.ReplyAt], 4<<10)),
	)
	prompt = Paragraphs(
		brief.Request,
		s.cutShort(),
		s.undoneNews(),
		section("Answers to your questions:", s.answers(texts, isFresh)),
		section("Said by the operator before a turn that was cut short, and still standing:", bullets(s.Unheard, texts)),
		section("Operator steer (read before anything else):", bullets(s.Steers, texts)),
	)
	if s.Session.ID == "" || s.Agent.Protocol != agent.ACP && !s.Agent.BuiltIn {
		return Paragraphs(recap, prompt), ""
	}
	return prompt, recap
}

func (s State) cutShort() string {
	if s.Last.Outcome != agent.Interrupted && s.Last.Outcome != agent.RateLimited {
		return ""
	}
	return "Your last turn was stopped before it finished. The files are as you left them: look at them first, and go on from there."
}

func (s State) answers(texts Texts, include func(Decision) bool) string {
	var entries []string
	for _, decision := range s.Decisions {
		if !include(decision) {
			continue
		}
		question := texts.Question(decision.AskedAt)
		answer := texts.Reply(decision.AnsweredAt).words(question)
		switch {
		case decision.Withdrawn:
			answer = "None, because the work was stopped. Ask again if you still need to know."
		case decision.Kind == Permission && decision.Granted:
			answer += "\nMake exactly that call again now, and it will be allowed."
		}
		entries = append(entries, fmt.Sprintf("Question: %s\nAnswer: %s", question.Prompt, answer))
	}
	return strings.Join(entries, "\n\n")
}

func bullets(steers []Note, texts Texts) string {
	lines := make([]string, len(steers))
	for i, steer := range steers {
		lines[i] = "- " + texts[steer.At]
	}
	return strings.Join(lines, "\n")
}

func section(heading, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return heading + "\n" + text
}

// Paragraphs joins the parts that are not empty with blank lines.
func Paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), "\n\n")
}

// Shorten cuts the middle out of a text of more than size bytes. It keeps both ends, since compilers
// put the cause first and test runners last. Redact before, because a cut can split a secret.
func Shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	head, tail := text[:size/4], text[len(text)-size*3/4:]
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s",
		strings.ToValidUTF8(head, ""), len(text)-len(head)-len(tail), strings.ToValidUTF8(tail, ""))
}
