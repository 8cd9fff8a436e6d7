package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/skillfile"
)

func (a *app) skillInputs(ctx context.Context, args []string) error {
	found, err := fetch(ctx, a, (*client.Client).SkillNamed, args[0])
	if err != nil {
		return err
	}
	saved, err := fetch(ctx, a, (*client.Client).SkillInputs, found.ID)
	if err != nil {
		return err
	}
	if args[1] != "" {
		return a.saveInputs(ctx, found, saved, args[1])
	}
	inputs := make([]client.AddSkillInput, len(saved))
	for i, input := range saved {
		inputs[i] = client.AddSkillInput{Name: input.Name, Content: input.Content, Checks: input.Checks}
	}
	text, err := skillfile.FormatInputs(inputs)
	if err != nil {
		return err
	}
	return a.printVerbatim(inputs, text)
}

type savedInputs struct {
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
}

// saveInputs puts each input of a file in the place of the saved one that has its name. A repeat changes nothing.
func (a *app) saveInputs(ctx context.Context, of client.Skill, saved []client.SkillInput, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	inputs, err := skillfile.ReadInputs(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var counts savedInputs
	for _, input := range inputs {
		var old client.SkillInput
		if at := slices.IndexFunc(saved, func(s client.SkillInput) bool { return s.Name == input.Name }); at >= 0 {
			old = saved[at]
			saved = slices.Delete(saved, at, at+1) // Two inputs can have one name.
		}
		switch {
		case old.ID == 0:
			counts.Added++
		case old.Content != input.Content || !slices.Equal(old.Checks, input.Checks):
			counts.Changed++
		default:
			counts.Unchanged++
			continue
		}
		if err := a.saveInput(ctx, of.ID, old.ID, input); err != nil {
			return fmt.Errorf("save the input %q: %w", input.Name, err)
		}
	}
	return a.print(counts, fmt.Sprintf("Read %s of %s: %d added, %d changed.\n", console.Count(len(inputs), "input"), of.Name, counts.Added, counts.Changed))
}

// saveInput adds an input if id is 0.
func (a *app) saveInput(ctx context.Context, skill, id int, input client.AddSkillInput) error {
	_, err := request(ctx, a, func(ctx context.Context, api *client.Client) (client.SkillInput, error) {
		if id == 0 {
			return api.AddSkillInput(ctx, skill, input)
		}
		return api.UpdateSkillInput(ctx, skill, id, client.UpdateSkillInput{Content: &input.Content, Checks: new(append([]client.Check{}, input.Checks...))})
	})
	return err
}
