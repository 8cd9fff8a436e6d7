package client

import (
	"context"
	"time"
)

// Stage is one step of the compound pipeline.
type Stage struct {
	ID          string `json:"stageId"`
	Order       int    `json:"order"`
	Skill       string `json:"skillId"`
	Location    string `json:"artifactLocation" doc:"A file or, with a slash at its end, a folder of the project."`
	Icon        string `json:"icon"`
	Label       string `json:"label"`
	Description string `json:"description"`
	Group       string `json:"group" doc:"The group of the hub that lists its artifacts."`
	Tasks       bool   `json:"tasks" doc:"It may end with tasks for the board."`
	Standalone  bool   `json:"standalone" doc:"No pipeline advances to it by itself."`
	Enabled     bool   `json:"enabled"`
}

// StageList is every stage, in order.
type StageList struct {
	Stages []Stage `json:"stages"`
}

// CompoundSettings is what [compound] in config.toml says, with the defaults filled in.
type CompoundSettings struct {
	DefaultProvider          string   `json:"defaultProvider"`
	DefaultModelID           string   `json:"defaultModelId"`
	EnabledStages            []string `json:"enabledStages"`
	ReconcileOnHooks         bool     `json:"reconcileOnHooks"`
	ReconcileIntervalMinutes int      `json:"reconcileIntervalMinutes"`
	TurnIntervalMs           int64    `json:"turnIntervalMs"`
	Warnings                 []string `json:"warnings" doc:"Values that could not be used, so that the default holds."`
}

// PipelineLink leads from a task back to where it came from.
type PipelineLink struct {
	ID           string    `json:"id"`
	TaskID       string    `json:"taskId"`
	RunID        string    `json:"runId"`
	PipelineID   string    `json:"cePipelineId" doc:"The session's id."`
	StageID      string    `json:"ceStageId"`
	ArtifactPath string    `json:"ceArtifactPath"`
	CreatedAt    time.Time `json:"createdAt"`
}

// LinkList holds links, the oldest first.
type LinkList struct {
	Links []PipelineLink `json:"links"`
}

// Sweep is what one reconcile sweep did.
type Sweep struct {
	Drained      int `json:"drained" doc:"The linked runs that had finished since the last sweep."`
	Advanced     int `json:"advanced" doc:"The pipelines that reached their next stage or their end."`
	TasksCreated int `json:"tasksCreated"`
	Inspected    int `json:"inspected"`
}

// CompoundFrame is the data of the frames whose names begin with compound-engineering:.
type CompoundFrame struct {
	SessionID    string `json:"sessionId"`
	Kind         string `json:"kind,omitempty" doc:"Of session-turn: start, progress, answer or discard."`
	QuestionID   string `json:"questionId,omitempty"`
	ArtifactPath string `json:"artifactPath,omitempty"`
	Message      string `json:"message,omitempty"`
	PipelineID   string `json:"cePipelineId,omitempty"`
	FromStage    string `json:"fromStage,omitempty"`
	ToStage      string `json:"toStage,omitempty"`
	TaskID       string `json:"taskId,omitempty"`
	Stage        string `json:"stage,omitempty"`
}

// Stages returns the compound pipeline's stages, in order.
func (c *Client) Stages(ctx context.Context) ([]Stage, error) {
	list, err := get[StageList](ctx, c, "/compound/stages")
	return list.Stages, err
}

// CompoundSettings returns the compound pipeline's settings.
func (c *Client) CompoundSettings(ctx context.Context) (CompoundSettings, error) {
	return get[CompoundSettings](ctx, c, "/compound/settings")
}

// SessionLinks returns a link for each task that came from a session.
func (c *Client) SessionLinks(ctx context.Context, id string) ([]PipelineLink, error) {
	list, err := get[LinkList](ctx, c, sessionPath(id)+"/links")
	return list.Links, err
}

// Reconcile compares every pipeline with the board now, and advances those whose tasks have landed.
func (c *Client) Reconcile(ctx context.Context) (Sweep, error) {
	return post[Sweep](ctx, c, "/compound/reconcile", nil)
}
