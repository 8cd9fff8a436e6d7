package api

import (
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
)

const compoundPrefix = "compound-engineering:"

// progressEvery bounds how often a client hears that a session's agent is at work.
const progressEvery = 500 * time.Millisecond

// sessionFrames holds, for one client, when each session's progress was last sent.
type sessionFrames map[string]time.Time

// of returns the frame that goes with an entry of a session, or no name if none does.
func (sent sessionFrames) of(entry domain.Entry) (name string, data any) {
	frame := client.CompoundFrame{SessionID: entry.Scope}
	if !entry.IsActivity() {
		name = describeSession(entry, &frame)
	} else if entry.Time.Sub(sent[entry.Scope]) >= progressEvery {
		name, frame.Kind, sent[entry.Scope] = "session-turn", "progress", entry.Time
	}
	if name == "" {
		return "", nil
	}
	return compoundPrefix + name, frame
}

func describeSession(entry domain.Entry, frame *client.CompoundFrame) (name string) {
	recorded, _ := catalog.Decode(entry) // What cannot be read has no frame but its own.
	switch e := recorded.Event.(type) {
	case pipeline.Started, pipeline.Resumed, conversation.TurnStarted:
		name, frame.Kind = "session-turn", "start"
	case conversation.DecisionAnswered, conversation.SteerRequested:
		name, frame.Kind = "session-turn", "answer"
	case pipeline.Discarded:
		name, frame.Kind = "session-turn", "discard"
	case conversation.DecisionRequested:
		name, frame.QuestionID = "session-question", e.ID
	case pipeline.WasCompleted:
		name, frame.ArtifactPath = "session-completed", e.Artifact
	case pipeline.Stopped:
		name, frame.Message = "session-"+string(e.Status), string(entry.Body)
	case pipeline.Linked:
		if e.From != "" {
			name, frame.PipelineID, frame.FromStage, frame.ToStage, frame.TaskID = "pipeline-advanced", entry.Scope, e.From, e.Stage.ID, e.Tasks[0]
		}
	case pipeline.Finished:
		name, frame.PipelineID, frame.Stage = "pipeline-completed", entry.Scope, e.Stage
	}
	return name
}
