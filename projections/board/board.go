// Package board is the read model of tasks. It is internal to the turnlog binary.
package board

import (
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/domain/testrun"
	"github.com/turnlog/turnlog/projections"
)

// Table has a row for each task. The open ones have neither landed nor been skipped.
var Table = projections.Table[Task]{
	Name: "board", Version: 1, Key: domain.Recorded.Task, Fold: fold,
	Open: func(t Task) bool { return !t.Standing.Settled() },
}

// Listed leaves out the tasks of skills' test runs, which only their ids lead to.
var Listed = Table.Where(func(t Task) bool { return !t.IsTest() })

// Task is a task as people see it. It points at texts by position, so that a purge reaches it too.
type Task struct {
	task.Created
	TextAt            domain.Position
	Standing          run.Standing
	Agent             string
	Model             string
	Host              string
	Root              string // Of its workspace, while it has one.
	Warnings          []string
	Commit            string
	Elsewhere         []task.Landing
	Empty, Unverified bool

	Attempt   int
	Mode      conversation.Mode
	AgentLog  string
	Turns     []Turn
	Undos     conversation.Undos // Without their files.
	ToolCalls int
	Usage     *agent.Usage
	PromptAt  domain.Position
	Output    Transcript // Of the latest turn that has ended.

	Results   []Gate // Of the latest check.
	Verdict   conversation.Verdict
	ReviewAt  domain.Position
	FailureAt domain.Position
	Steers    []Steer
	Documents []Document

	Result testrun.Output // Of a test run.
	Checks []Check        // How that fared, as far as it has been judged.

	StartedAt, ActiveAt, EndedAt time.Time
}

// Transcript is where a turn's output is.
type Transcript struct {
	Attempt                     int
	StdoutAt, StderrAt, ReplyAt domain.Position
}

// Turn is one of the author's turns.
type Turn struct {
	Mode               conversation.Mode
	Outcome            agent.Outcome // Empty while it runs.
	PromptAt           domain.Position
	StartedAt, EndedAt time.Time
}

// Gate is one run of a gate.
type Gate struct {
	Command string
	Exit    *task.Exit // Nil while it runs.
	At      domain.Position
}

// Check is one evaluation of a test run's check.
type Check struct {
	Passed bool
	At     domain.Position
}

// Steer is an instruction, and the turn that got it, if one has.
type Steer struct {
	ID, By  string
	At      domain.Position
	Time    time.Time
	Attempt int
}

// Document is the latest version of what an agent wrote or attached under a name.
type Document struct {
	Name   string
	IsFile bool
	At     domain.Position
}

// Missed reports whether a steer came too late for any turn to get it.
func (t Task) Missed(steer Steer) bool { return task.MissesSteer(t.Standing, steer.Attempt == 0) }
