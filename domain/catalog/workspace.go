package catalog

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

var workspaceEvents = []domain.Event{
	task.SourcesRequested{},
	task.SourcesStarted{},
	task.SourcesCancelled{},
	task.SourcesPlaced{},
	task.SourcesDropped{},
	run.SourcesAttached{},
	conversation.Relocated{},
}
