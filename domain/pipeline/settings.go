package pipeline

import (
	"slices"
	"strings"
	"time"

	"github.com/turnlog/turnlog/domain"
)

// Settings are the user's choices for every pipeline.
type Settings struct {
	Stages       Stages
	Enabled      []string // Empty for all.
	Agent, Model string   // Empty for the usual ones.
	// ReconcileOnHooks has a sweep follow each run that finishes, besides those that ReconcileEvery brings.
	ReconcileOnHooks bool
	ReconcileEvery   time.Duration
	IdleTimeout      time.Duration
	Warnings         []string
}

// Defaults are the settings of a user who has made none.
var Defaults = Settings{Stages: BuiltIn, ReconcileOnHooks: true, ReconcileEvery: 15 * time.Minute, IdleTimeout: defaultIdleTimeout}

const defaultIdleTimeout = 2 * time.Minute

// EnabledStages returns the stages that may be launched.
func (s Settings) EnabledStages() Stages {
	return slices.DeleteFunc(slices.Clone(s.Stages), func(stage Stage) bool { return len(s.Enabled) > 0 && !slices.Contains(s.Enabled, stage.ID) })
}

// Launchable returns a stage, unless it is unknown or disabled.
func (s Settings) Launchable(id string) (Stage, error) {
	enabled := s.EnabledStages()
	if stage, ok := enabled.Find(id); ok {
		return stage, nil
	}
	if _, known := s.Stages.Find(id); known {
		return Stage{}, domain.Invalid("stage-disabled", "the stage %s is not among enabled_stages under [compound] in config.toml", id)
	}
	return Stage{}, domain.Invalid("unknown-stage", "there is no stage %.60q; choose from %s", id, strings.Join(enabled.IDs(), ", "))
}

// After returns the enabled stage that follows another, passing over those that stand alone.
func (s Settings) After(stage Stage) (Stage, bool) {
	for _, next := range s.EnabledStages() {
		if !next.Standalone && (next.Order > stage.Order || next.Order == stage.Order && next.ID > stage.ID) {
			return next, true
		}
	}
	return Stage{}, false
}
