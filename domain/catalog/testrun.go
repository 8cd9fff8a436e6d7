package catalog

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
	"github.com/turnlog/turnlog/domain/testrun"
)

var testRunEvents = []domain.Event{
	testrun.Started{},
	testrun.Deleted{},
	run.Queued{},
	run.Cleared{},
	run.Dequeued{},
	task.CheckStarted{},
	task.CheckEnded{},
	task.Finished{},
}
