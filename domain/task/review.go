package task

import (
	"cmp"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
)

// ReviewPassed records that the reviewer accepts the change. Its body holds any remarks.
type ReviewPassed struct {
	Remarks string `json:"-"`
}

// ReviewFailed records that the reviewer wants changes. Its body holds the findings.
type ReviewFailed struct {
	Findings string `json:"-"`
}

func (ReviewPassed) Type() (string, int) { return "review.passed", 1 }
func (ReviewFailed) Type() (string, int) { return "review.failed", 1 }
func (e ReviewPassed) Body() string      { return e.Remarks }
func (e ReviewFailed) Body() string      { return e.Findings }

// EndReview reports the end of the reviewer's turn. No verdict is no pass.
type EndReview struct {
	Reviewer conversation.State // With the turn ended.
	Grounds  string             // The text of its report.
	Reply    string
	Reason   string
}

func (c EndReview) Decide(s State) ([]domain.Event, error) {
	turn := c.Reviewer.Last
	asking := c.Reviewer.Waits()
	verdict, grounds := c.verdict()
	switch {
	case turn.Outcome.NeedsPerson():
		return s.at(Review, broken(run.Reason(turn.Outcome), c.Reason))
	case verdict == conversation.Fail:
		return s.at(Review, append([]domain.Event{ReviewFailed{grounds}}, s.fail(Findings, "The reviewer asks for changes:\n\n"+grounds)...)...)
	case asking, c.Reviewer.HasNews(): // A pass must wait for the answer that the reviewer asked for.
		return s.at(Review)
	case verdict == conversation.Pass:
		return s.at(Review, ReviewPassed{grounds})
	case turn.Outcome == agent.RateLimited,
		turn.Outcome == agent.Interrupted && turn.Interruption != conversation.BySilence:
		return s.at(Review)
	}
	return s.at(Review, s.fail(NoVerdict, conversation.Paragraphs("The reviewer gave no verdict.", cmp.Or(c.Reason, c.Reply)))...)
}

// verdict takes what the reviewer declared or else, from a plain-text agent, its exit code and output.
func (c EndReview) verdict() (conversation.Verdict, string) {
	switch outcome := c.Reviewer.Last.Outcome; {
	case c.Reviewer.Report != nil:
		return c.Reviewer.Report.Verdict, c.Grounds
	case c.Reviewer.Agent.Protocol != agent.Text:
	case outcome == agent.Completed:
		return conversation.Pass, c.Reply
	case outcome == agent.Failed && strings.TrimSpace(c.Reply) != "":
		return conversation.Fail, c.Reply
	}
	return "", ""
}
