package run

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/domaintest"
)

func givenTestRun(t *testing.T, past ...domain.Event) domaintest.Story[State] {
	return domaintest.Given(t, Evolve, Started{ID: "r1", Settings: Settings{Parallel: 1, TestOf: 3}, Graph: []Node{{Task: "a"}}}).And(past...)
}

func TestATestRun(t *testing.T) {
	working := moved("a", Working)

	t.Run("it waits for its turn, and gets it once", func(t *testing.T) {
		givenTestRun(t).When(Schedule{}).Then().When(End{}).Then().
			When(Clear{}).Then(Cleared{}).When(Clear{}).Then().When(Schedule{}).Then(working)
	})
	t.Run("one that was cancelled in the line gets no turn", func(t *testing.T) {
		givenTestRun(t).When(Kill{}).Then(WasKilled{}).When(Clear{}).Then()
	})
	t.Run("a cancel that comes just after its result changes nothing", func(t *testing.T) {
		givenTestRun(t, Cleared{}, working, moved("a", Completed)).When(Kill{}).Then().When(End{}).Then(Finished{})
	})
	t.Run("it leaves room while it waits for a person", func(t *testing.T) {
		assert.False(t, givenTestRun(t, Cleared{}, working, WasPaused{ByPause}).State.WaitsForPerson())
		assert.True(t, givenTestRun(t, Cleared{}, working, TaskMoved{"a", Standing{Blocked, ByDecision}}).State.WaitsForPerson())
		assert.True(t, givenTestRun(t, WasPaused{ByPause}).State.WaitsForPerson())
	})
	t.Run("its end is final", func(t *testing.T) {
		for _, end := range [][]domain.Event{{WasKilled{}}, {moved("a", Quarantined), Stalled{}}, {moved("a", Completed), Finished{}}} {
			for _, revival := range []domain.Command[State]{Resume{}, Restart{}, Revive{}, Reopen{}, Replan{}, Admit{"a"}, Lend{"a"}, StartMerge{}, Propose{}} {
				givenTestRun(t, Cleared{}, working).And(end...).When(revival).ThenRefused("test-run-final")
			}
		}
	})
}
