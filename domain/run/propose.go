package run

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/turnlog/turnlog/domain"
)

// ProposalStarted records the intent to push the run's branch and open a pull request.
type ProposalStarted struct {
	Into string `json:"into"`
}

// ProposalEnded records the pull request's address. Without one, its body says what went wrong.
type ProposalEnded struct {
	URL string `json:"url,omitempty"`
	// Unpushed is how many commits of the run's base were not on the remote, and so are part of the pull request.
	Unpushed int    `json:"unpushed,omitempty"`
	Failure  string `json:"-"`
}

func (ProposalStarted) Type() (string, int) { return "pr.start", 1 }
func (ProposalEnded) Type() (string, int)   { return "pr.done", 1 }
func (e ProposalEnded) Body() string        { return e.Failure }

// Warning says what the pull request holds beyond the run's work, if anything.
func (e ProposalEnded) Warning() string {
	if e.Unpushed == 0 {
		return ""
	}
	return fmt.Sprintf("the pull request also holds %s of the run's base that you had not pushed; push that branch to take them out of it",
		english.Plural(e.Unpushed, "commit", ""))
}

// Propose asks for a pull request into a branch, by default the one that the run started from.
type Propose struct {
	Into string
}

func (c Propose) Decide(s State) ([]domain.Event, error) {
	if _, err := (StartMerge{Into: c.Into, Partial: true}).Decide(s); err != nil {
		return nil, err
	}
	return domain.Events(ProposalStarted{cmp.Or(c.Into, s.Into)})
}
