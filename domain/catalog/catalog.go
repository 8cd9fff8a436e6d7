// Package catalog lists every event type, and turns stored entries back into events.
// It is internal to the turnlog binary.
package catalog

import "slices"

// Events holds the zero value of every event type.
var Events = slices.Concat(
	homeEvents, runEvents, taskEvents, workspaceEvents, conversationEvents,
	compositionEvents, workflowRunEvents, skillEvents, testRunEvents, pipelineEvents,
)
