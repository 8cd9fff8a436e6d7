package task

import (
	"fmt"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
)

// Exit is how a shell command ended.
type Exit struct {
	Code     int    `json:"rc"`
	TimedOut bool   `json:"timedOut,omitempty"`
	Output   string `json:"-"`
}

// Body returns the command's output.
func (e Exit) Body() string { return e.Output }

// Passed reports whether the command succeeded in time.
func (e Exit) Passed() bool { return e.Code == 0 && !e.TimedOut }

// outputInPrompt is how many bytes of a failure's output an agent is shown.
const outputInPrompt = 24 << 10

// Explain says how a command failed.
func (e Exit) Explain(what, command string) string {
	how := fmt.Sprintf("failed with exit code %d", e.Code)
	if e.TimedOut {
		how = "was stopped at its time limit"
	}
	return conversation.Paragraphs(fmt.Sprintf("%s `%s` %s.", what, command, how), fenced(conversation.Shorten(e.Output, outputInPrompt)))
}

// GateStarted records that a gate is about to run. Index counts the task's gates from 0.
type GateStarted struct {
	Index   int    `json:"index"`
	Command string `json:"command"`
}

// GateEnded records how it went. Its body is the output.
type GateEnded struct {
	Index int `json:"index"`
	Exit
}

// GatesStopped records that the gates were cut short, and that what they wrote has been taken out.
type GatesStopped struct{}

// Checked records that the change has passed every gate that it has.
type Checked struct {
	Gates int `json:"gates"`
}

func (GateStarted) Type() (string, int)  { return "gate0.start", 1 }
func (GateEnded) Type() (string, int)    { return "gate0.done", 1 }
func (GatesStopped) Type() (string, int) { return "gate0.stopped", 1 }
func (Checked) Type() (string, int)      { return "task.checked", 1 }

// MayBeEmpty reports whether a change of nothing can land: someone has said that none is needed, or
// it has only become empty by a merge.
func (s Situation) MayBeEmpty() bool {
	explained := s.Author.Report != nil && s.Author.Report.Verdict == conversation.NothingToChange
	return explained || s.Task.byHand || !s.Task.Planned() || s.Task.rebased
}

// EndCheck reports on the change: that it is empty for no known reason, conflict markers that it still
// holds, the gate that failed, or none of these.
type EndCheck struct {
	Empty      bool
	Unresolved []string
	Gate       string
	Exit       Exit
	Attached   int // How many gates its attached repositories have.
}

func (c EndCheck) Decide(s State) ([]domain.Event, error) {
	switch {
	case c.Empty && s.rewound:
		return s.at(Check, Reopened{}, quarantined(run.ByUndo, "The undo has left no change. Restart the task with a steer, or skip it."))
	case c.Empty:
		return s.at(Check, s.fail(NoChange, "The turn changed no file. Do the task or, if it truly needs no change, "+
			"say so with Turnlog's report_outcome tool, as nothing-to-change.")...)
	case len(c.Unresolved) > 0:
		return s.at(Check, s.fail(Conflicted, "Conflict markers are still in these files:\n"+list(c.Unresolved))...)
	case c.Exit.Passed():
		return s.at(Check, Checked{len(s.Gates) + c.Attached})
	}
	details := c.Exit.Explain("The gate", c.Gate)
	if s.queued {
		details += "\n\nIt passed before other tasks' work was merged into your files."
	}
	return s.at(Check, s.fail(GateFailed, details)...)
}

// Gate is a command, and the folder under the workspace's root that it runs in.
type Gate struct {
	Command, Folder string
}

func (g Gate) String() string {
	if g.Folder == "" {
		return g.Command
	}
	return "cd " + g.Folder + " && " + g.Command
}

// Gates returns all that the task must pass: its own gates, and then those of each attached repository.
func (s Situation) Gates() (gates []Gate) {
	home := s.Run.Spec(s.Task.ID).Repositories[0].Folder
	for _, command := range s.Task.Gates {
		gates = append(gates, Gate{command, home})
	}
	for _, source := range s.Sources() {
		for _, command := range source.Gates {
			gates = append(gates, Gate{command, source.Folder})
		}
	}
	return gates
}
