// Package compositions is the read model of compositions and their drafts. It is internal to the turnlog binary.
package compositions

import (
	"strings"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/projections"
)

// Table has a row for each composition, by its scope. The open ones are not deleted, or have a turn to end.
var Table = projections.Table[Composition]{
	Name: "compositions", Version: 1, Key: key, Fold: fold,
	Open: func(c Composition) bool {
		_, working := c.Working()
		return c.Exists() || working
	},
}

// Composition is the decider's own state, with only the latest revision of each item.
type Composition struct {
	composition.State
	Session              string
	CreatedAt, UpdatedAt time.Time
	Position             domain.Position // Of the last update.
}

func key(r domain.Recorded) string {
	_, opened := r.Event.(conversation.Opened)
	if _, ours := composition.IDOf(r.Scope); ours && (opened || strings.HasPrefix(r.Stream, "composition/")) {
		return r.Scope
	}
	return ""
}

// fold is the whole model.
func fold(c Composition, r domain.Recorded) Composition {
	switch e := r.Event.(type) {
	case conversation.Opened:
		c.Session, c.Agent = e.ID, e.Agent.Name
		return c
	case composition.Created:
		c.CreatedAt = r.Time
	}
	c.State, c.UpdatedAt, c.Position = composition.Evolve(c.State, r), r.Time, r.Position
	for i, item := range c.Items {
		c.Items[i].History = item.History[len(item.History)-1:]
	}
	return c
}
