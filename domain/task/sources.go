package task

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Attach is the move that takes a batch of sources into the workspace, or takes a half-made one out again.
const Attach Step = "attach"

// SourcesRequested records a checked batch of sources for the task's workspace.
type SourcesRequested struct {
	Batch   int                `json:"batch"` // From 1.
	Sources []workspace.Source `json:"sources"`
	// Rested is where the task stood when a person asked. An agent's batch has none, and waits for its turn to end.
	Rested   run.Standing `json:"rested,omitzero"`
	Decision string       `json:"decision,omitempty"` // It must be granted first.
}

// SourcesStarted records the intent to make a batch's clones, branches, worktrees and links.
type SourcesStarted struct {
	Batch   int                `json:"batch"`
	Sources []workspace.Source `json:"sources"`        // Those that are new, with their landing branches.
	Anew    bool               `json:"anew,omitempty"` // The workspace itself is made too, and is not set up.
}

// SourcesCancelled records that whoever asked for a batch has stopped waiting.
type SourcesCancelled struct {
	Batch int `json:"batch"`
}

// SourcesPlaced records that a batch is in the workspace, and what the task's change is now.
type SourcesPlaced struct {
	Batch int               `json:"batch"`
	Base  workspace.Commits `json:"base,omitempty"`
	Trees workspace.Trees   `json:"trees,omitempty"`
}

// SourcesDropped records that nothing is left of a batch. Its body says why.
type SourcesDropped struct {
	Batch   int    `json:"batch"`
	Culprit string `json:"culprit,omitempty"` // The name of the source that failed.
	Reason  string `json:"-"`
}

func (SourcesRequested) Type() (string, int) { return "sources.requested", 1 }
func (SourcesStarted) Type() (string, int)   { return "sources.start", 1 }
func (SourcesCancelled) Type() (string, int) { return "sources.cancelled", 1 }
func (SourcesPlaced) Type() (string, int)    { return "sources.done", 1 }
func (SourcesDropped) Type() (string, int)   { return "sources.dropped", 1 }
func (e SourcesDropped) Body() string        { return e.Reason }

// Batch is a request for sources, and how far it has come.
type Batch struct {
	SourcesRequested
	Started, Cancelled, Over bool
	Culprit                  string
	DroppedAt                domain.Position
}

// ByAgent reports whether an agent asked for it.
func (b Batch) ByAgent() bool { return b.Rested.State == "" }

func (s State) afterSources(r domain.Recorded) State {
	batch := func(number int) *Batch {
		s.Batches = slices.Clone(s.Batches)
		return &s.Batches[number-1]
	}
	switch e := r.Event.(type) {
	case SourcesRequested:
		s.Batches = append(slices.Clip(s.Batches), Batch{SourcesRequested: e})
	case SourcesStarted:
		b := batch(e.Batch)
		b.Sources, b.Started, s.prepared = e.Sources, true, s.prepared && !e.Anew
	case SourcesCancelled:
		batch(e.Batch).Cancelled = true
	case SourcesPlaced:
		if batch(e.Batch).Over = true; e.Base != nil {
			s.Base, s.Trees = e.Base, e.Trees
		}
	case SourcesDropped:
		b := batch(e.Batch)
		b.Over, b.Culprit, b.DroppedAt = true, e.Culprit, r.Position
	}
	return s
}

// Attaching reports whether a batch is in hand, which no other move may come before.
func (s State) Attaching() bool { return slices.ContainsFunc(s.Batches, Batch.inHand) }

func (b Batch) inHand() bool { return !b.Over && (b.Started || !b.ByAgent()) }

// DueBatch returns the batch in hand, or else the first of an agent's that waits for no person.
func (s Situation) DueBatch() (Batch, bool) {
	at := slices.IndexFunc(s.Task.Batches, Batch.inHand)
	if at < 0 {
		at = slices.IndexFunc(s.Task.Batches, func(b Batch) bool {
			decision, unknown := s.Author.Decision(b.Decision)
			return !b.Over && (unknown != nil || !decision.Open())
		})
	}
	if at < 0 {
		return Batch{}, false
	}
	return s.Task.Batches[at], true
}

// Confined reports whether the task's agent cannot reach this machine's repositories and network as it likes.
func (s Situation) Confined() bool {
	return s.Run.Executor.Remote() || s.Run.Agent.Permissions != agent.Unattended
}

// SourcesApproval returns what a person must grant before the task's agent gets sources, if anything.
func (s Situation) SourcesApproval(sources []workspace.Source) (ask conversation.Ask, needed bool) {
	var entries []string
	for _, source := range sources {
		entry := fmt.Sprintf("the folder %q, in which it could change everything, with no undo", source.Path)
		if !source.Plain {
			entry = fmt.Sprintf("the repository %q, with the history of %s", cmp.Or(source.URL, source.Path), cmp.Or(source.BaseBranch, "its current branch"))
			if source.CheckoutBranch != "" {
				entry += " or " + source.CheckoutBranch
			}
			if source.URL == "" {
				entry += " and, if it is a project, the files that its tasks get copies of"
			}
		}
		entries, needed = append(entries, entry), needed || source.Plain || s.Confined()
	}
	prompt := fmt.Sprintf("Attach these sources to %s? Its agent would get:\n%s", s.Task.ID, list(entries))
	return conversation.Ask{Attempt: s.Author.Attempt, Kind: conversation.Question, Questions: []agent.Question{{Kind: agent.Confirm, Prompt: prompt}}}, needed
}

// Allowed reports whether a batch has the approval that it needs.
func (s Situation) Allowed(b Batch) bool {
	decision, _ := s.Author.Decision(b.Decision)
	return b.Decision == "" || decision.Granted
}

// CheckExtensible refuses a task whose workspace can never take sources.
func (s Situation) CheckExtensible() error {
	switch standing := s.Run.Standing(s.Task.ID); {
	case s.Run.IsTest():
		return domain.Conflict("task-is-test", "task %s is a skill's test, whose workspace is thrown away", s.Task.ID)
	case standing.Settled():
		return domain.Conflict("task-settled", "task %s is already %s", s.Task.ID, standing.State)
	case !s.Task.Planned():
		return domain.Conflict("task-unplanned", "task %s is a sync or an undo, which takes no sources", s.Task.ID)
	}
	return nil
}

// CheckAttachable says why a person cannot attach sources now.
func (s Situation) CheckAttachable() error { return cmp.Or(s.CheckExtensible(), s.CheckAtRest()) }

// maxWishes ends an agent's asking, since each answer gives it a turn that uses up no retry.
const maxWishes = 20

// RequestSources queues a batch.
type RequestSources SourcesRequested

func (c RequestSources) Decide(s State) ([]domain.Event, error) {
	wishes := slices.DeleteFunc(slices.Clone(s.Batches), func(b Batch) bool { return !b.ByAgent() })
	if c.Rested.State == "" && len(wishes) >= maxWishes {
		return nil, domain.Conflict("too-many-source-requests", "agents have asked for sources %d times for this task; only a person can attach more", len(wishes))
	}
	c.Batch = len(s.Batches) + 1
	return domain.Events(SourcesRequested(c))
}

func (s State) ofBatch(number int, event domain.Event) ([]domain.Event, error) {
	if s.Batches[number-1].Over {
		return nil, ErrOutOfStep
	}
	return domain.Events(event)
}

// StartSources begins to make a batch.
type StartSources SourcesStarted

func (c StartSources) Decide(s State) ([]domain.Event, error) {
	return s.ofBatch(c.Batch, SourcesStarted(c))
}

// CancelSources has a batch taken back, unless it is too late.
type CancelSources SourcesCancelled

func (c CancelSources) Decide(s State) ([]domain.Event, error) {
	return s.ofBatch(c.Batch, SourcesCancelled(c))
}

// ErrSourcesCancelled refuses to keep a batch that nobody waits for.
var ErrSourcesCancelled = domain.Conflict("sources-cancelled", "the request was cancelled")

// PlaceSources reports that a batch is in the workspace. The task's change in each new repository is none.
type PlaceSources struct {
	Batch int
	Base  workspace.Commits // What every repository was checked out at.
	Trees workspace.Trees   // Of those commits.
}

func (c PlaceSources) Decide(s State) ([]domain.Event, error) {
	if s.Batches[c.Batch-1].Cancelled {
		return nil, ErrSourcesCancelled
	}
	placed := SourcesPlaced{Batch: c.Batch, Base: c.Base}
	if s.Trees != nil {
		placed.Trees = workspace.Trees{}
		maps.Copy(placed.Trees, c.Trees)
		maps.Copy(placed.Trees, s.Trees)
	}
	return s.ofBatch(c.Batch, placed)
}

// DropSources reports that a batch was refused or taken back.
type DropSources SourcesDropped

func (c DropSources) Decide(s State) ([]domain.Event, error) {
	return s.ofBatch(c.Batch, SourcesDropped(c))
}
