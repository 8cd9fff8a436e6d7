package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
)

// BySkillInput is embedded by the requests about one input. Huma binds only exported structs.
type BySkillInput struct {
	ID    int `path:"id"`
	Input int `path:"inputId"`
}

func (r router) routeSkillsTestInputs() {
	route(r, past(get("/skills/{id}/test-inputs", "listSkillInputs", "List a skill's inputs, by name")), r.listSkillInputs)
	route(r, create("/skills/{id}/test-inputs", "addSkillInput", "Save an input"), func(ctx context.Context, in *bodyFor[client.AddSkillInput]) (*reply[client.SkillInput], error) {
		added, err := r.library().AddInput(ctx, in.ID, skill.AddInput{Name: in.Body.Name, Content: in.Body.Content, Checks: each(in.Body.Checks, checkOf)})
		return answer(r.skillInputAfter(ctx, in.ID, added, err))
	})
	route(r, past(get("/skills/{id}/test-inputs/{inputId}", "getSkillInput", "Get an input")), func(ctx context.Context, in *BySkillInput) (*reply[client.SkillInput], error) {
		return answer(r.skillInputAfter(ctx, in.ID, in.Input, nil))
	})
	route(r, patch("/skills/{id}/test-inputs/{inputId}", "updateSkillInput", "Rename an input, or replace its text or its checks"), r.changeSkillInput)
	route(r, create("/skills/{id}/test-inputs/{inputId}/duplicate", "duplicateSkillInput", "Copy an input with its checks"), func(ctx context.Context, in *BySkillInput) (*reply[client.SkillInput], error) {
		added, err := r.library().DuplicateInput(ctx, in.ID, in.Input)
		return answer(r.skillInputAfter(ctx, in.ID, added, err))
	})
	route(r, remove("/skills/{id}/test-inputs/{inputId}", "deleteSkillInput", "Delete an input; its test runs stay"), r.deleteSkillInput)
}

func (a *API) listSkillInputs(ctx context.Context, in *pageOfNumber) (*page[client.SkillInput], error) {
	row, err := a.skill(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return pageOf(ctx, in.Paging, row.SavedInputs(), func(ctx context.Context, inputs ...skill.Input) ([]client.SkillInput, error) {
		return a.viewSkillInputs(ctx, in.ID, inputs...)
	})
}

func (a *API) changeSkillInput(ctx context.Context, in *struct {
	BySkillInput
	Body client.UpdateSkillInput
},
) (*reply[client.SkillInput], error) {
	change := skill.ChangeInput{ID: in.Input, Name: in.Body.Name, Content: in.Body.Content}
	if in.Body.Checks != nil {
		change.Checks = new(each(*in.Body.Checks, checkOf))
	}
	return answer(a.skillInputAfter(ctx, in.ID, in.Input, a.library().ChangeInput(ctx, in.ID, change)))
}

func (a *API) deleteSkillInput(ctx context.Context, in *BySkillInput) (*reply[client.SkillInput], error) {
	if err := a.library().DeleteInput(ctx, in.ID, in.Input); err != nil {
		return nil, err
	}
	state, err := a.library().State(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return answer(only(a.viewSkillInputs(ctx, in.ID, state.Inputs[in.Input-1])))
}

// skillInputAfter returns an input, unless the command before it failed.
func (a *API) skillInputAfter(ctx context.Context, id, number int, err error) (client.SkillInput, error) {
	if err != nil {
		return client.SkillInput{}, err
	}
	row, err := a.skill(ctx, id)
	if err != nil {
		return client.SkillInput{}, err
	}
	input, err := row.Input(number)
	if err != nil {
		return client.SkillInput{}, err
	}
	return only(a.viewSkillInputs(ctx, id, input))
}

func (a *API) viewSkillInputs(ctx context.Context, id int, inputs ...skill.Input) ([]client.SkillInput, error) {
	var positions []domain.Position
	for _, input := range inputs {
		positions = append(positions, input.ContentAt, input.ChecksAt)
	}
	texts, err := a.Store.Texts(ctx, positions...)
	return each(inputs, func(input skill.Input) client.SkillInput {
		content, checks := input.Read(texts)
		view := client.SkillInput{
			ID: input.ID, SkillID: id, Name: input.Name, Content: content, Checks: each(checks, viewCheck),
			CreatedBy: input.CreatedBy.ID, CreatedAt: input.CreatedAt, UpdatedAt: input.UpdatedAt,
		}
		if input.Deleted {
			view.DeletedAt = &input.UpdatedAt
		}
		return view
	}), err
}

func checkOf(c client.Check) skill.Check {
	return skill.Check{Kind: skill.CheckKind(c.Kind), Value: c.Value}
}

func viewCheck(c skill.Check) client.Check { return client.Check{Kind: string(c.Kind), Value: c.Value} }
