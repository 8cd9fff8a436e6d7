// Package skill holds the use cases of the library of skills. It is internal to the turnlog binary.
package skill

import (
	"context"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
)

// Handlers are the use cases of skills.
type Handlers struct {
	Store *commands.Store
}

type stream = *commands.Stream[skill.State]

// execute decides on a skill that exists.
func (h Handlers) execute(ctx context.Context, id int, decide func(*commands.Work, stream)) ([]domain.Recorded, error) {
	return h.Store.Execute(ctx, func(w *commands.Work) {
		if s := commands.Skills.Open(w, skill.Scope(id)); s.State.Exists() {
			decide(w, s)
		} else {
			w.Fail(skill.ErrNotFound(id))
		}
	})
}

func idOf(r domain.Recorded) int {
	id, _ := skill.IDOf(r.Scope)
	return id
}

// State returns a skill that exists.
func (h Handlers) State(ctx context.Context, id int) (skill.State, error) {
	state, err := commands.Skills.State(ctx, h.Store, skill.Scope(id))
	if err == nil && !state.Exists() {
		err = skill.ErrNotFound(id)
	}
	return state, err
}

// Resolve pins each NAME or NAME@VERSION. A name alone is the latest version.
func (h Handlers) Resolve(ctx context.Context, references ...string) ([]skill.Pin, error) {
	if len(references) == 0 {
		return nil, nil
	}
	library, err := commands.SkillLibrary.State(ctx, h.Store, commands.All)
	if err != nil {
		return nil, err
	}
	var pins []skill.Pin
	for _, reference := range references {
		id, version, err := library.Resolve(reference)
		if err != nil {
			return nil, err
		}
		state, err := h.State(ctx, id)
		if err != nil {
			return nil, err
		}
		pin, err := state.Pin(version)
		if err != nil {
			return nil, err
		}
		for _, other := range pins {
			if other.Name == pin.Name {
				return nil, domain.Invalid("invalid-skill-reference", "%s and %s have one name; give each skill once", other, pin)
			}
		}
		pins = append(pins, pin)
	}
	return pins, nil
}

// Load returns the pinned versions, byte for byte, even of skills that were deleted since.
func (h Handlers) Load(ctx context.Context, pins ...skill.Pin) ([]skill.Folder, error) {
	var folders []skill.Folder
	for _, pin := range pins {
		state, err := commands.Skills.State(ctx, h.Store, skill.Scope(pin.ID))
		if err != nil {
			return nil, err
		}
		version, err := state.Version(pin.Version)
		if err != nil {
			return nil, err
		}
		files, err := h.Files(ctx, state, version.Files...)
		if err != nil {
			return nil, err
		}
		for i, file := range files {
			if skill.Hash(file.Content) != version.Files[i].Hash {
				return nil, domain.Gone("skill-purged", "%s of %s was purged; save the file again, or use another version", file.Path, pin)
			}
		}
		folders = append(folders, skill.Folder{Name: pin.Name, Files: files})
	}
	return folders, nil
}

// Files returns some of a skill's entries with their contents. One that was purged says so.
func (h Handlers) Files(ctx context.Context, state skill.State, entries ...skill.Entry) ([]skill.File, error) {
	texts, err := h.Store.Texts(ctx, state.Positions(entries)...)
	return state.Files(entries, texts), err
}
