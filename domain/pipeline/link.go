package pipeline

import (
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
)

// Linked records, in the append that starts a run, that the run does one stage of this pipeline.
type Linked struct {
	Run      string   `json:"run"`
	Tasks    []string `json:"tasks"`
	Stage    Stage    `json:"stage"`
	Artifact string   `json:"artifact"`       // The absolute path of what the tasks came from.
	From     string   `json:"from,omitempty"` // The stage that was finished, if the pipeline advanced.
}

// Stalled records that the next stage could not start. Its body says why. Each sweep tries again.
type Stalled struct {
	Reason string `json:"-"`
}

// Finished records that the tasks of the last stage have landed.
type Finished struct {
	Stage string `json:"stage"`
}

func (Linked) Type() (string, int)   { return "pipeline.linked", 1 }
func (Stalled) Type() (string, int)  { return "pipeline.stalled", 1 }
func (Finished) Type() (string, int) { return "pipeline.completed", 1 }
func (e Stalled) Body() string       { return e.Reason }

// Link is the authority on where a run's tasks came from.
type Link struct {
	Linked
	Time time.Time
	At   domain.Position
}

// Progress is how far a pipeline has come. The board rules the state of tasks, and the pipeline only this.
type Progress string

// The steps of progress.
const (
	Running       Progress = "running"        // The session's own tasks are on the board.
	Advancing     Progress = "advancing"      // They have landed, and the next stage has yet to start.
	AwaitingBoard Progress = "awaiting_board" // The task of a later stage is on the board.
	Done          Progress = "completed"
)

// Current returns the link of the pipeline's present stage, which is the zero Link if it has had no tasks.
func (s State) Current() Link {
	if len(s.Links) == 0 {
		return Link{}
	}
	return s.Links[len(s.Links)-1]
}

// OnBoard reports whether the pipeline waits for tasks. Discarding its session does not end that.
func (s State) OnBoard() bool { return len(s.Links) > 0 && !s.Finished }

// Progress returns how far a pipeline that has had tasks has come.
func (s State) Progress() Progress {
	switch {
	case s.Finished:
		return Done
	case s.StalledAt > 0:
		return Advancing
	case s.Current().From != "":
		return AwaitingBoard
	}
	return Running
}

// StageDone reports whether every task of a run has landed or was given up, and not all were given up.
func StageDone(board run.State) bool {
	return board.AllSettled() && len(board.Tasks(run.Standing.Landed)) > 0
}

// ErrMovedOn refuses a step that another has just taken.
var ErrMovedOn = domain.Conflict("pipeline-moved-on", "the pipeline has moved on meanwhile")

// LinkRun makes a run the pipeline's present stage, if the present one is still the run After.
type LinkRun struct {
	Started run.Started
	Stage   Stage
	After   string
	Advance bool
}

func (c LinkRun) Decide(s State) ([]domain.Event, error) {
	if s.Current().Run != c.After || c.Advance && s.Finished {
		return nil, ErrMovedOn
	}
	linked := Linked{Run: c.Started.ID, Stage: c.Stage, Artifact: s.ArtifactPath()}
	for _, node := range c.Started.Graph {
		linked.Tasks = append(linked.Tasks, node.Task)
	}
	if c.Advance {
		linked.From = s.Current().Stage.ID
	}
	return domain.Events(linked)
}

// Finish ends a pipeline whose last run is done.
type Finish struct {
	Run string
}

func (c Finish) Decide(s State) ([]domain.Event, error) {
	if s.Current().Run != c.Run || s.Finished {
		return nil, ErrMovedOn
	}
	return domain.Events(Finished{s.Current().Stage.ID})
}

// Stall says why the stage after a run could not start, unless it has said so already.
type Stall struct {
	Run             string
	Reason, Earlier string
}

func (c Stall) Decide(s State) ([]domain.Event, error) {
	if s.Current().Run != c.Run || s.Finished || c.Reason == c.Earlier {
		return nil, nil
	}
	return domain.Events(Stalled{c.Reason})
}
