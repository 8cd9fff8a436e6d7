// Package releases is the read model of the catalog. It is internal to the turnlog binary.
package releases

import (
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/projections"
)

// Table has a row for each published item, by type/name.
var Table = projections.Table[Versions]{Name: "releases", Version: 1, Key: key, Fold: fold}

// Versions are an item's, the newest first.
type Versions []Version

// Version points at its content by position.
type Version struct {
	published.Item
	Time time.Time
}

func key(r domain.Recorded) string {
	if released, ok := r.Event.(published.Released); ok {
		return released.String()
	}
	return ""
}

// fold is the whole model.
func fold(versions Versions, r domain.Recorded) Versions {
	return append(Versions{{published.Item{Released: r.Event.(published.Released), At: r.Position}, r.Time}}, versions...)
}
