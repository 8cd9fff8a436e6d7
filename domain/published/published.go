// Package published holds the catalog: the versions of the workflows, action types and tools that can be run.
// It is internal to the turnlog binary.
package published

import (
	"maps"

	"github.com/turnlog/turnlog/domain"
)

// Kind is what an item is.
type Kind string

// The kinds.
const (
	Workflow   Kind = "workflow"
	ActionType Kind = "action-type"
	Tool       Kind = "tool"
)

// Kinds lists each kind before the kind that it uses.
var Kinds = []Kind{Workflow, ActionType, Tool}

// Key names an item.
type Key struct {
	Kind Kind   `json:"type"`
	Name string `json:"name"`
}

func (k Key) String() string { return string(k.Kind) + "/" + k.Name }

// Released records a new version of a published item. Its body is the content, as JSON.
type Released struct {
	// ID is the same for every version of an item.
	ID int `json:"id"`
	Key
	Version     int    `json:"version"`
	Hash        string `json:"contentRevision"`
	Composition int    `json:"composition,omitempty"`
	Content     string `json:"-"`
}

func (Released) Type() (string, int) { return "catalog.released", 1 }
func (e Released) Body() string      { return e.Content }

// Item is the latest version of an item, with the position of its content.
type Item struct {
	Released
	At domain.Position
}

// Catalog is every published item.
type Catalog map[Key]Item

// Evolve folds one event. It never changes c.
func Evolve(c Catalog, r domain.Recorded) Catalog {
	released, next := r.Event.(Released), Catalog{}
	maps.Copy(next, c)
	next[released.Key] = Item{released, r.Position}
	return next
}

// ErrNotFound refuses a name that nothing is published under.
func ErrNotFound(key Key) error {
	return domain.NotFound("catalog-item-not-found", "no %s is published as %q; the workbench or `turnlog workflow publish` publishes one", key.Kind, key.Name)
}

// ByID returns the item of a kind that has an id.
func (c Catalog) ByID(kind Kind, id int) (Item, error) {
	for _, item := range c {
		if item.ID == id && item.Kind == kind {
			return item, nil
		}
	}
	return Item{}, domain.NotFound("catalog-item-not-found", "no published %s has the id %d", kind, id)
}

// Release publishes the next version under a key. Its ID and Version are decided here.
type Release Released

func (r Release) Decide(c Catalog) ([]domain.Event, error) {
	latest, exists := c[r.Key]
	if r.ID, r.Version = latest.ID, latest.Version+1; !exists {
		r.ID = len(c) + 1
	}
	return domain.Events(Released(r))
}
