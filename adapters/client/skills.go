package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// Skill is a folder of instructions and files for agents, at its latest version.
type Skill struct {
	ID          int            `json:"id"`
	Scope       string         `json:"scope"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Version     int            `json:"version" doc:"The latest; 0 if it never had a file."`
	ReadOnly    bool           `json:"readOnly" doc:"It comes with Turnlog. It can be tested and duplicated."`
	Files       []SkillEntry   `json:"files"`
	Problems    []SkillProblem `json:"problems"`
	InputCount  int            `json:"inputCount"`
	CreatedAt   time.Time      `json:"createdAt"`
	UpdatedAt   time.Time      `json:"updatedAt"`
}

// SkillProblem is a fault in a skill's front matter.
type SkillProblem struct {
	Severity string `json:"severity" enum:"error,warning" doc:"With an error, agents cannot use the skill."`
	Code     string `json:"code"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
}

// SkillSummary is how a SKILL.md is read.
type SkillSummary struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Problems    []SkillProblem `json:"problems"`
}

// CheckSkill asks how a SKILL.md would be read.
type CheckSkill struct {
	Content string `json:"content"`
}

// CreateSkill asks for a new skill.
type CreateSkill struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty" doc:"With one the skill begins with a SKILL.md, and without one it has no files."`
}

// DuplicateSkill asks for a copy of a skill's latest version and inputs.
type DuplicateSkill struct {
	Name string `json:"name"`
}

// ImportSkill brings all of a skill's files, as a zip archive or one by one. A folder that holds them all is dropped.
type ImportSkill struct {
	Archive       []byte         `json:"archive,omitempty"`
	Files         []PutSkillFile `json:"files,omitempty"`
	AllowExamples bool           `json:"allowExamples,omitempty" doc:"Keep what only looks like a key or a password."`
}

// SkillImport is what an import did.
type SkillImport struct {
	Skill
	Outcome string `json:"outcome" enum:"created,updated,unchanged"`
}

func skillPath(id int, format string, args ...any) string {
	return fmt.Sprintf("/skills/%d", id) + fmt.Sprintf(format, args...)
}

// Skills returns the library, by name.
func (c *Client) Skills(ctx context.Context) ([]Skill, error) { return all[Skill](ctx, c, "/skills") }

// Skill returns a skill.
func (c *Client) Skill(ctx context.Context, id int) (Skill, error) {
	return get[Skill](ctx, c, skillPath(id, ""))
}

// SkillNamed returns the skill with a name. A person's own goes before one that comes with Turnlog.
func (c *Client) SkillNamed(ctx context.Context, name string) (Skill, error) {
	found, err := get[[]Skill](ctx, c, "/skills?name="+url.QueryEscape(name))
	switch {
	case err != nil:
		return Skill{}, err
	case name == "" || len(found) == 0:
		return Skill{}, &Error{Status: http.StatusNotFound, Code: "skill-not-found", Message: fmt.Sprintf("there is no skill %q; `turnlog skill list` shows them", name)}
	}
	return found[0], nil
}

// CreateSkill makes a skill.
func (c *Client) CreateSkill(ctx context.Context, create CreateSkill) (Skill, error) {
	return post[Skill](ctx, c, "/skills", create)
}

// ImportSkill makes files a new skill, or the next version of the one that has their name.
func (c *Client) ImportSkill(ctx context.Context, files ImportSkill) (SkillImport, error) {
	return post[SkillImport](ctx, c, "/skills/import", files)
}

// DuplicateSkill copies a skill under another name.
func (c *Client) DuplicateSkill(ctx context.Context, id int, name string) (Skill, error) {
	return post[Skill](ctx, c, skillPath(id, "/duplicate"), DuplicateSkill{name})
}

// DeleteSkill takes a skill out of the library. What pinned one of its versions keeps it.
func (c *Client) DeleteSkill(ctx context.Context, id int) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, skillPath(id, ""), nil)
	return err
}
