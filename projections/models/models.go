// Package models lists every read model. It is internal to the turnlog binary.
package models

import (
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/activity"
	"github.com/turnlog/turnlog/projections/board"
	"github.com/turnlog/turnlog/projections/compositions"
	"github.com/turnlog/turnlog/projections/inbox"
	"github.com/turnlog/turnlog/projections/pipelines"
	"github.com/turnlog/turnlog/projections/registry"
	"github.com/turnlog/turnlog/projections/releases"
	"github.com/turnlog/turnlog/projections/revisions"
	"github.com/turnlog/turnlog/projections/runsummary"
	"github.com/turnlog/turnlog/projections/skills"
	"github.com/turnlog/turnlog/projections/testruns"
	"github.com/turnlog/turnlog/projections/workflowruns"
)

// All are kept up to date by every server.
var All = []projections.Model{
	board.Table.Model(), runsummary.Table.Model(), activity.Model,
	inbox.Table.Model(), registry.Projects.Model(), registry.Agents.Model(),
	compositions.Table.Model(), revisions.Table.Model(), releases.Table.Model(),
	workflowruns.Table.Model(), skills.Table.Model(), testruns.Table.Model(),
	pipelines.Table.Model(),
}
