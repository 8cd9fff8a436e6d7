package skill

import (
	"slices"
	"strconv"
	"strings"

	"github.com/turnlog/turnlog/domain"
)

// Listed records the name that a skill now has in the library. Without one, it has left the library.
type Listed struct {
	ID      int    `json:"id"`
	Name    string `json:"name,omitempty"`
	Bundled bool   `json:"bundled,omitempty"`
}

func (Listed) Type() (string, int) { return "skill.listed", 1 }

// Library keeps ids and names unique.
type Library struct {
	LastID int
	Skills []Listed
}

// EvolveLibrary folds one event.
func EvolveLibrary(l Library, r domain.Recorded) Library {
	e := r.Event.(Listed)
	l.LastID = max(l.LastID, e.ID)
	l.Skills = slices.DeleteFunc(slices.Clone(l.Skills), func(other Listed) bool { return other.ID == e.ID })
	if e.Name != "" {
		l.Skills = append(l.Skills, e)
	}
	return l
}

// Find returns the id of a person's own skill or a bundled one, or 0. Both can have the same name,
// since an upgrade may bring a skill whose name is already in use.
func (l Library) Find(name string, bundled bool) int {
	for _, listed := range l.Skills {
		if listed.Name == name && listed.Bundled == bundled {
			return listed.ID
		}
	}
	return 0
}

// Resolve reads NAME or NAME@VERSION. Version 0 is the latest, and a person's own skill goes before a bundled one.
func (l Library) Resolve(reference string) (id, version int, err error) {
	name, version, err := ParseReference(reference)
	if err != nil {
		return 0, 0, err
	}
	for _, bundled := range []bool{false, true} {
		if id := l.Find(name, bundled); id != 0 {
			return id, version, nil
		}
	}
	return 0, 0, domain.NotFound("skill-not-found", "there is no skill %q; `turnlog skill list` shows them", name)
}

// ParseReference splits NAME or NAME@VERSION, as in notes@3 or notes@v3. Without a version it returns 0.
func ParseReference(reference string) (name string, version int, err error) {
	name, number, pinned := strings.Cut(reference, "@")
	if pinned {
		if version, err = strconv.Atoi(strings.TrimPrefix(number, "v")); err != nil || version < 1 {
			return "", 0, domain.Invalid("invalid-skill-reference", "%q is not NAME or NAME@VERSION, with a version from 1", reference)
		}
	}
	return Slug(name), version, nil
}

// List gives a skill a name, or takes its name away.
type List Listed

func (c List) Decide(l Library) ([]domain.Event, error) {
	switch {
	case slices.Contains(l.Skills, Listed(c)):
		return nil, nil
	case l.Find(c.Name, c.Bundled) != 0, l.Find(c.Name, true) != 0:
		return nil, domain.Conflict("skill-exists", "there is already a skill named %s; choose another name", c.Name)
	}
	return domain.Events(Listed(c))
}
