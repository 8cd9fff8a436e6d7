package postgres

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"

	"github.com/turnlog/turnlog/domain"
)

// Query selects a page of the log. A filter that is left empty lets every entry through.
type Query struct {
	After  domain.Position
	Limit  int // The most entries to return; 1,000 if it is 0.
	Bodies bool

	Scope        string
	Types        Types
	Actor        string    // A kind, an id, or kind:id.
	Since, Until time.Time // Both are included.

	// NewestFirst reads backward: from the head or, if After is set, from just before it.
	NewestFirst bool
}

// Types picks events by their type. In each of them, a * stands for any text.
type Types []string

var globPattern = strings.NewReplacer(`\`, `\\`, "?", `\?`, "[", `\[`)

// Has reports whether a Query would pick a type.
func (t Types) Has(name string) bool {
	return len(t) == 0 || slices.ContainsFunc(t, func(pattern string) bool {
		matches, _ := path.Match(globPattern.Replace(pattern), name) // No escaped pattern is malformed.
		return matches
	})
}

var likePattern = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`, "*", "%")

// conditions returns the filters as SQL to add to a WHERE, with their arguments after args.
func (q Query) conditions(args ...any) (string, []any) {
	if checkNames(q.Scope, q.Actor) != nil || checkNames(q.Types...) != nil {
		return " AND false", args
	}
	var conditions strings.Builder
	require := func(wanted bool, condition string, arg any) {
		if wanted {
			args = append(args, arg)
			fmt.Fprintf(&conditions, " AND "+condition, len(args))
		}
	}
	patterns := make([]string, len(q.Types))
	for i, name := range q.Types {
		patterns[i] = likePattern.Replace(name)
	}
	require(q.Scope != "", "scope = $%d", q.Scope)
	require(len(patterns) > 0, "type LIKE ANY ($%d)", pq.Array(patterns))
	require(q.Actor != "", "$%d IN (actor_kind, actor_id, actor_kind || ':' || actor_id)", q.Actor)
	require(!q.Since.IsZero(), "time >= $%d", q.Since)
	require(!q.Until.IsZero(), "time <= $%d", q.Until)
	return conditions.String(), args
}
