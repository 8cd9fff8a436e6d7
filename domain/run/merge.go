package run

import (
	"cmp"

	"github.com/turnlog/turnlog/domain"
)

// MergeStarted records the intent to merge the run's branch. Merging twice changes nothing.
type MergeStarted struct {
	Into string `json:"into"`
}

// Merged records that the run's branch is part of another.
type Merged struct {
	Into   string `json:"into"`
	Commit string `json:"commit"`
}

// MergeRefused records that a merge was not safe. Its body says why.
type MergeRefused struct {
	Into   string `json:"into"`
	Reason string `json:"-"`
}

func (MergeStarted) Type() (string, int) { return "merge.start", 1 }
func (Merged) Type() (string, int)       { return "merge.done", 1 }
func (MergeRefused) Type() (string, int) { return "merge.refused", 1 }
func (e MergeRefused) Body() string      { return e.Reason }

// ErrNoMergeTarget refuses a merge that has nowhere to go.
var ErrNoMergeTarget = domain.Conflict("no-merge-target", "the run starts from a detached HEAD, so name the branch to merge into with --into")

// StartMerge asks to merge into a branch, by default the one that the run started from.
type StartMerge struct {
	Into string
	// Partial allows merging what has landed while other tasks have not.
	Partial bool
}

func (c StartMerge) Decide(s State) ([]domain.Event, error) {
	into, landed := cmp.Or(c.Into, s.Into), len(s.Tasks(Standing.Landed))
	switch {
	case s.IsTest():
		return nil, s.errTestRun()
	case into == "":
		return nil, ErrNoMergeTarget
	case landed == 0:
		return nil, domain.Conflict("run-unfinished", "no task of run %s has landed, so its branch holds nothing new", s.ID)
	case !s.AllSettled() && !c.Partial:
		return nil, domain.Conflict("run-unfinished", "only %d of run %s's %d tasks have landed; --partial merges those", landed, s.ID, len(s.leads))
	}
	return domain.Events(MergeStarted{into})
}

// EndMerge reports the new head of a branch, or why it was left alone.
type EndMerge struct {
	Into, Commit, Refusal string
}

func (c EndMerge) Decide(State) ([]domain.Event, error) {
	if c.Refusal != "" {
		return domain.Events(MergeRefused{c.Into, c.Refusal})
	}
	return domain.Events(Merged{c.Into, c.Commit})
}
