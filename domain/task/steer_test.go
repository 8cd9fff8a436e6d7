package task

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/domain/run"
)

func TestHowATaskIsRestarted(t *testing.T) {
	planned, sync := State{Created: Created{ID: "r1.a"}}, State{Created: Created{ID: "r1.sync1", Sync: "c0ffee"}}
	for state, want := range map[run.TaskState]Restart{
		run.Working: CutShort, run.Quarantined: TryAgain, run.Skipped: TryAgain,
		run.Pending: NoRestart, run.Blocked: NoRestart, run.Written: NoRestart, run.Committed: NoRestart,
	} {
		assert.Equal(t, want, planned.Restart(run.Standing{State: state}), state)
	}
	assert.Equal(t, NoRestart, sync.Restart(run.Standing{State: run.Skipped}), "a sync that was given up is asked for anew")
}
