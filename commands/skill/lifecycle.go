package skill

import (
	"context"
	"strings"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/skill"
)

// Create makes a skill and returns its id. With a description it begins with a SKILL.md, and without one it has no files.
func (h Handlers) Create(ctx context.Context, name, description string) (int, error) {
	var files []skill.File
	if name = strings.TrimSpace(name); strings.TrimSpace(description) != "" {
		files = append(files, skill.Starter(name, description))
	}
	if err := h.vetFiles(files, nil, false); err != nil {
		return 0, err
	}
	return h.add(ctx, name, func(w *commands.Work, s stream) { saveFiles(w, s, skill.Save{Put: files}) })
}

// Duplicate makes a skill from the latest version and the inputs of another, and returns its id.
func (h Handlers) Duplicate(ctx context.Context, id int, name string) (int, error) {
	name = strings.TrimSpace(name)
	original, err := h.State(ctx, id)
	if err != nil {
		return 0, err
	}
	folders, err := h.Load(ctx, skill.Pin{ID: id, Name: original.Name, Version: original.Head().Number})
	if err != nil {
		return 0, err
	}
	return h.add(ctx, name, func(w *commands.Work, s stream) {
		files, err := skill.Renamed(folders[0].Files, name)
		w.Fail(err)
		saveFiles(w, s, skill.Save{Put: files})
		for _, input := range original.SavedInputs() {
			s.Decide(copyOf(w, input, input.Name))
		}
	})
}

func (h Handlers) add(ctx context.Context, name string, fill func(*commands.Work, stream)) (int, error) {
	if err := h.vetName(name); err != nil {
		return 0, err
	}
	recorded, err := h.Store.Execute(ctx, func(w *commands.Work) { fill(w, create(w, name, false)) })
	if err != nil {
		return 0, err
	}
	return idOf(recorded[0]), nil
}

func create(w *commands.Work, name string, bundled bool) stream {
	library := commands.SkillLibrary.Open(w, commands.All)
	id := library.State.LastID + 1
	s := commands.Skills.OpenNew(w, skill.Scope(id))
	s.Decide(skill.Create{ID: id, Name: name, Bundled: bundled})
	library.Decide(skill.List{ID: id, Name: name, Bundled: bundled})
	return s
}

// Delete takes a skill out of the library, and frees its name. What pinned a version keeps it.
func (h Handlers) Delete(ctx context.Context, id int) error {
	_, err := h.execute(ctx, id, func(w *commands.Work, s stream) {
		s.Decide(skill.Delete{Testing: testsUnderway(w, id)})
		commands.SkillLibrary.Open(w, commands.All).Decide(skill.List{ID: id})
	})
	return err
}

// testsUnderway returns a skill's test runs that have not ended.
func testsUnderway(w *commands.Work, id int) (underway []string) {
	for _, queued := range commands.TestRunLine.Open(w, commands.All).State {
		if commands.TestRuns.Open(w, queued).State.Of(id) && !commands.Runs.Open(w, queued).State.Status.Ended() {
			underway = append(underway, queued)
		}
	}
	return underway
}
