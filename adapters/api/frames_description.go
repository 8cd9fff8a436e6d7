package api

import (
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/turnlog/turnlog/adapters/client"
)

type frameDescription struct {
	Description string       `json:"description"`
	Schema      *huma.Schema `json:"schema"`
}

// describeFrames lists the frames that are no events. OpenAPI has no place for their names, so they are in x-frames.
func describeFrames(stream *huma.Operation, registry huma.Registry) {
	sources, compound := schemaOf[client.SourcesFrame](registry), schemaOf[client.CompoundFrame](registry)
	frames := map[string]frameDescription{
		"summary":                           {"A run has changed", schemaOf[client.RunSummary](registry)},
		"task.updated":                      {"A task's workspace has a new root", sources},
		"session.workspace_sources.updated": {"A conversation goes on in that root", sources},
		"composition-item-changed":          {"A draft was saved or, if it has no revision, removed", schemaOf[client.ItemChangedFrame](registry)},
		"composition-turn":                  {"A composition's agent has begun or ended a turn", schemaOf[client.TurnFrame](registry)},
		"composition-changeset":             {"A turn has proposed changes. It comes before the turn's end", schemaOf[client.ChangeSetFrame](registry)},

		compoundPrefix + "session-turn":        {"A session has started, made progress, got an answer or been discarded", compound},
		compoundPrefix + "session-question":    {"A session asks a question", compound},
		compoundPrefix + "session-completed":   {"A session has written its artifact", compound},
		compoundPrefix + "session-error":       {"A session has failed", compound},
		compoundPrefix + "session-interrupted": {"A session was cut short", compound},
		compoundPrefix + "pipeline-advanced":   {"A pipeline's next stage is on the board", compound},
		compoundPrefix + "pipeline-completed":  {"A pipeline has no stage left", compound},
	}
	data := []*huma.Schema{schemaOf[client.Event](registry)}
	for _, name := range slices.Sorted(maps.Keys(frames)) {
		if !slices.Contains(data, frames[name].Schema) {
			data = append(data, frames[name].Schema)
		}
	}
	stream.Description = "Each event is a frame named by its type, with its position as id. The frames in x-frames have no id. " +
		"Without a place to start, the stream begins at the head."
	stream.Extensions = map[string]any{"x-frames": frames}
	stream.Responses = map[string]*huma.Response{"200": {Description: "The stream", Content: map[string]*huma.MediaType{
		"text/event-stream": {Schema: &huma.Schema{AnyOf: data}},
	}}}
}
