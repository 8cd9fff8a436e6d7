// Package pipelines is the read model of the compound pipeline's sessions. It is internal to the turnlog binary.
package pipelines

import (
	"strings"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/projections"
)

// Table has a row for each session, even a discarded one. The open ones wait for tasks on the board.
var Table = projections.Table[Row]{Name: "pipelines", Version: 1, Key: key, Fold: fold, Open: Row.OnBoard}

// Row is a session, with its last event.
type Row struct {
	pipeline.Session
	UpdatedAt time.Time
	Through   domain.Position
}

func key(r domain.Recorded) string {
	if pipeline.IsSession(r.Scope) {
		return r.Scope
	}
	return ""
}

// fold is the whole model.
func fold(row Row, r domain.Recorded) Row {
	switch kind, _, _ := strings.Cut(r.Stream, "/"); kind {
	case "pipeline":
		row.State = pipeline.Evolve(row.State, r)
	case "conversation":
		row.Talk = conversation.Evolve(row.Talk, r)
	}
	row.UpdatedAt, row.Through = r.Time, r.Position
	return row
}
