package commands

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/access"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/domain/pool"
	"github.com/turnlog/turnlog/domain/project"
	"github.com/turnlog/turnlog/domain/provider"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/domain/testrun"
	"github.com/turnlog/turnlog/domain/workflowrun"
)

// Kind is a family of streams, named kind/id, that fold into the same State.
type Kind[State any] struct {
	name   string
	evolve func(State, domain.Recorded) State
	scoped bool
}

// The kinds of stream. Those that a home has only one of go by the id All.
var (
	Runs               = Kind[run.State]{"run", run.Evolve, true}
	Tasks              = Kind[task.State]{"task", task.Evolve, true}
	Conversations      = Kind[conversation.State]{"conversation", conversation.Evolve, true}
	Providers          = Kind[provider.State]{"provider", provider.Evolve, false}
	Seats              = Kind[pool.Seats]{"seat", pool.Evolve, false}
	Projects           = Kind[project.Registry]{"project", project.Evolve, false}
	Agents             = Kind[agent.Registry]{"agent", agent.Evolve, false}
	AgentPauses        = Kind[agent.Pauses]{"agent-pause", agent.EvolvePauses, false}
	Tokens             = Kind[access.Tokens]{"token", access.Evolve, false}
	Compositions       = Kind[composition.State]{"composition", composition.Evolve, true}
	Catalog            = Kind[published.Catalog]{"catalog", published.Evolve, false}
	CompositionNumbers = Kind[domain.Counter]{"composition-number", domain.Count, false}
	WorkflowRuns       = Kind[workflowrun.State]{"workflow-run", workflowrun.Evolve, true}
	WorkflowNumbers    = Kind[domain.Counter]{"workflow-number", domain.Count, false}
	RunNumbers         = Kind[domain.Counter]{"run-number", domain.Count, false}
	Skills             = Kind[skill.State]{"skill", skill.Evolve, true}
	SkillLibrary       = Kind[skill.Library]{"skill-library", skill.EvolveLibrary, false}
	TestRuns           = Kind[testrun.State]{"test-run", testrun.Evolve, true}
	TestRunLine        = Kind[run.Line]{"test-run-line", run.EvolveLine, false}
	Pipelines          = Kind[pipeline.State]{"pipeline", pipeline.Evolve, true}
	SessionNumbers     = Kind[domain.Counter]{"session-number", domain.Count, false}
)

// All is the id of a kind's only stream.
const All = "all"
