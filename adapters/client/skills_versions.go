package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"
)

// SkillVersion is a skill's files at one save. It never changes.
type SkillVersion struct {
	ID             int          `json:"id" doc:"The same as revisionNumber."`
	SkillID        int          `json:"skillId"`
	RevisionNumber int          `json:"revisionNumber"`
	Label          string       `json:"label"`
	FileInventory  []SkillEntry `json:"fileInventory"`
	ChangedPaths   []string     `json:"changedPaths" doc:"Since the version before."`
	RestoredFrom   int          `json:"restoredFrom,omitempty"`
	Author         string       `json:"author"`
	RunCount       int          `json:"runCount" doc:"How many test runs pin it."`
	CreatedAt      time.Time    `json:"createdAt"`
}

// SkillEntry is a file of a version.
type SkillEntry struct {
	Path       string `json:"path"`
	Kind       string `json:"kind" enum:"skill,markdown,reference,script,asset,other"`
	Size       int    `json:"size"`
	Hash       string `json:"hash" doc:"SHA-256, in hex."`
	Executable bool   `json:"executable"`
	Binary     bool   `json:"binary" doc:"It is not UTF-8 text."`
}

// SkillFile is a file with its content.
type SkillFile struct {
	SkillEntry
	SkillID  int    `json:"skillId"`
	Version  int    `json:"version"`
	Content  string `json:"content"`
	Encoding string `json:"encoding" enum:"utf8,base64"`
	Language string `json:"language" doc:"By its extension; empty if that is not known."`
	Markdown bool   `json:"markdown"`
	Editable bool   `json:"editable"`
}

// EncodingBase64 is the encoding of a content that is not text.
const EncodingBase64 = "base64"

// PutSkillFile is a file to write.
type PutSkillFile struct {
	Path       string `json:"path"`
	Content    string `json:"content"`
	Encoding   string `json:"encoding,omitempty" enum:"utf8,base64"`
	Executable *bool  `json:"executable,omitempty" doc:"If it is left out, the file stays as it was."`
}

// SaveSkill makes one version from any number of changes.
type SaveSkill struct {
	BaseVersion   int            `json:"baseVersion" doc:"The version that was edited. If it is no longer the latest, the answer is 409."`
	Files         []PutSkillFile `json:"files,omitempty"`
	Remove        []string       `json:"remove,omitempty" doc:"Files and folders."`
	Path          string         `json:"path,omitempty" doc:"With content, the short form of one text file."`
	Content       string         `json:"content,omitempty"`
	Label         string         `json:"label,omitempty"`
	AllowExamples bool           `json:"allowExamples,omitempty" doc:"Keep what only looks like a key or a password."`
}

// SkillRemoval is a skill after a file or a folder was deleted.
type SkillRemoval struct {
	Skill
	DeletedPaths []string `json:"deletedPaths"`
}

// LabelSkill asks for a version with a label, and the latest one's files.
type LabelSkill struct {
	Label string `json:"label,omitempty"`
}

// RestoreSkill asks for an earlier version's files as the next version.
type RestoreSkill struct {
	BaseVersion int `json:"baseVersion" doc:"The latest version, as the caller knows it."`
}

// SaveSkill makes a skill's next version, unless nothing changes.
func (c *Client) SaveSkill(ctx context.Context, id int, save SaveSkill) (Skill, error) {
	return call[Skill](ctx, c, http.MethodPatch, skillPath(id, "/files"), save)
}

// SkillFile returns a file of a version, or for 0 of the latest.
func (c *Client) SkillFile(ctx context.Context, id, version int, path string) (SkillFile, error) {
	return get[SkillFile](ctx, c, skillPath(id, "/files?version=%d&path=%s", version, url.QueryEscape(path)))
}

// SkillVersions returns a skill's versions, the newest first.
func (c *Client) SkillVersions(ctx context.Context, id int) ([]SkillVersion, error) {
	return all[SkillVersion](ctx, c, skillPath(id, "/versions"))
}

// SkillDiff compares two versions. From 0, every file is new.
func (c *Client) SkillDiff(ctx context.Context, id, from, to int) (Diff, error) {
	return get[Diff](ctx, c, skillPath(id, "/versions/%d/diff?from=%d", to, from))
}

// RestoreSkill makes an earlier version's files the next version after base.
func (c *Client) RestoreSkill(ctx context.Context, id, version, base int) (Skill, error) {
	return post[Skill](ctx, c, skillPath(id, "/versions/%d/restore", version), RestoreSkill{base})
}

// ExportSkill returns a version, or for 0 the latest, as a zip archive.
func (c *Client) ExportSkill(ctx context.Context, id, version int) ([]byte, error) {
	response, err := c.send(ctx, http.MethodGet, prefix+skillPath(id, "/export?version=%d", version), nil)
	if err != nil {
		return nil, err
	}
	archive, err := io.ReadAll(response.Body)
	return archive, errors.Join(err, response.Body.Close())
}
