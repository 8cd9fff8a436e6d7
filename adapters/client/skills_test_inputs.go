package client

import (
	"context"
	"net/http"
	"time"
)

// SkillInput is a saved text to try a skill on.
type SkillInput struct {
	ID        int        `json:"id"`
	SkillID   int        `json:"skillId"`
	Name      string     `json:"name" doc:"A slash makes a folder."`
	Content   string     `json:"content"`
	Checks    []Check    `json:"checks"`
	CreatedBy string     `json:"createdBy"`
	CreatedAt time.Time  `json:"createdAt"`
	UpdatedAt time.Time  `json:"updatedAt"`
	DeletedAt *time.Time `json:"deletedAt"`
}

// Check is something that a test run's output must satisfy.
type Check struct {
	Kind  string `json:"kind" enum:"contains,regex,json-schema,command"`
	Value string `json:"value" doc:"The text, the regular expression (RE2), the schema, or a shell command that reads the output."`
}

// AddSkillInput asks for a new input.
type AddSkillInput struct {
	Name    string  `json:"name"`
	Content string  `json:"content"`
	Checks  []Check `json:"checks,omitempty"`
}

// UpdateSkillInput changes whatever is given.
type UpdateSkillInput struct {
	Name    *string  `json:"name,omitempty"`
	Content *string  `json:"content,omitempty"`
	Checks  *[]Check `json:"checks,omitempty"`
}

// SkillInputs returns a skill's inputs, by name.
func (c *Client) SkillInputs(ctx context.Context, id int) ([]SkillInput, error) {
	return all[SkillInput](ctx, c, skillPath(id, "/test-inputs"))
}

// AddSkillInput saves an input.
func (c *Client) AddSkillInput(ctx context.Context, id int, add AddSkillInput) (SkillInput, error) {
	return post[SkillInput](ctx, c, skillPath(id, "/test-inputs"), add)
}

// UpdateSkillInput renames an input, or replaces its text or its checks.
func (c *Client) UpdateSkillInput(ctx context.Context, id, input int, change UpdateSkillInput) (SkillInput, error) {
	return call[SkillInput](ctx, c, http.MethodPatch, skillPath(id, "/test-inputs/%d", input), change)
}

// DuplicateSkillInput copies an input with its checks.
func (c *Client) DuplicateSkillInput(ctx context.Context, id, input int) (SkillInput, error) {
	return post[SkillInput](ctx, c, skillPath(id, "/test-inputs/%d/duplicate", input), nil)
}

// DeleteSkillInput takes an input out of the list. Its test runs stay.
func (c *Client) DeleteSkillInput(ctx context.Context, id, input int) (SkillInput, error) {
	return call[SkillInput](ctx, c, http.MethodDelete, skillPath(id, "/test-inputs/%d", input), nil)
}
