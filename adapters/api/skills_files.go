package api

import (
	"cmp"
	"context"
	"encoding/base64"
	"mime"
	"path"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/skill"
)

type bySkillFile struct {
	ID      int    `path:"id"`
	Path    string `query:"path" default:"SKILL.md"`
	Version int    `query:"version" doc:"If it is left out, the latest."`
}

func (r router) routeSkillsFiles() {
	route(r, get("/skills/{id}/files", "getSkillFile", "Get a file of a skill"), func(ctx context.Context, in *bySkillFile) (*reply[client.SkillFile], error) {
		file, content, err := r.skillFile(ctx, in)
		if file.Content, file.Encoding = content, "utf8"; file.Binary {
			file.Content, file.Encoding = base64.StdEncoding.EncodeToString([]byte(content)), client.EncodingBase64
		}
		return answer(file, err)
	})
	route(r, get("/skills/{id}/files/raw", "downloadSkillFile", "Download a file of a skill"), func(ctx context.Context, in *bySkillFile) (*download, error) {
		file, content, err := r.skillFile(ctx, in)
		return saveAs(path.Base(file.Path), "application/octet-stream", []byte(content)), err
	})
	route(r, patch("/skills/{id}/files", "saveSkill", "Write and remove files, as one version"), r.saveSkill)
	route(r, remove("/skills/{id}/files", "deleteSkillFile", "Remove a file or a folder, as one version"), r.deleteSkillFile)
}

func saveAs(name, contentType string, content []byte) *download {
	return &download{contentType, mime.FormatMediaType("attachment", map[string]string{"filename": name}), content}
}

func (a *API) skillVersion(ctx context.Context, id, number int) (skill.State, skill.Version, error) {
	state, err := a.library().State(ctx, id)
	if err != nil {
		return state, skill.Version{}, err
	}
	version, err := state.Version(number)
	return state, version, err
}

var languages = map[string]string{
	".md": "markdown", ".sh": "shell", ".py": "python", ".js": "javascript", ".mjs": "javascript", ".ts": "typescript",
	".json": "json", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml", ".html": "html", ".css": "css",
}

func (a *API) skillFile(ctx context.Context, in *bySkillFile) (view client.SkillFile, content string, _ error) {
	state, version, err := a.skillVersion(ctx, in.ID, in.Version)
	if err != nil {
		return view, "", err
	}
	entry, found := version.File(in.Path)
	if !found {
		return view, "", skill.ErrNoFile(in.Path)
	}
	file, err := only(a.library().Files(ctx, state, entry))
	language := languages[strings.ToLower(path.Ext(entry.Path))]
	return client.SkillFile{
		SkillEntry: viewSkillEntry(entry), SkillID: in.ID, Version: version.Number,
		Language: language, Markdown: language == "markdown", Editable: !state.Bundled && !entry.Binary,
	}, file.Content, err
}

func viewSkillEntry(e skill.Entry) client.SkillEntry {
	return client.SkillEntry{Path: e.Path, Kind: e.Kind(), Size: e.Size, Hash: e.Hash, Executable: e.Executable, Binary: e.Binary}
}

func (a *API) saveSkill(ctx context.Context, in *bodyFor[client.SaveSkill]) (*reply[client.Skill], error) {
	_, head, err := a.skillVersion(ctx, in.ID, 0)
	if err != nil {
		return nil, err
	}
	if in.Body.Path != "" || in.Body.Content != "" {
		in.Body.Files = append(in.Body.Files, client.PutSkillFile{Path: in.Body.Path, Content: in.Body.Content})
	}
	save := skill.Save{Base: in.Body.BaseVersion, Remove: in.Body.Remove, Label: in.Body.Label}
	if save.Put, err = decodeSkillFiles(in.Body.Files, head); err != nil {
		return nil, err
	}
	return answer(a.skillAfter(ctx, in.ID, a.library().Save(ctx, in.ID, save, in.Body.AllowExamples)))
}

// decodeSkillFiles takes from base what a request does not say: whether a file is executable.
func decodeSkillFiles(puts []client.PutSkillFile, base skill.Version) ([]skill.File, error) {
	files := make([]skill.File, len(puts))
	for i, put := range puts {
		entry, _ := base.File(put.Path)
		files[i] = skill.File{Path: put.Path, Content: put.Content, Executable: *cmp.Or(put.Executable, &entry.Executable)}
		if put.Encoding == client.EncodingBase64 {
			content, err := base64.StdEncoding.DecodeString(put.Content)
			if err != nil {
				return nil, domain.Invalid("invalid-request", "the content of %q is not base64", put.Path)
			}
			files[i].Content = string(content)
		}
	}
	return files, nil
}

func (a *API) deleteSkillFile(ctx context.Context, in *struct {
	ID   int    `path:"id"`
	Path string `query:"path" required:"true"`
	Base int    `query:"baseVersion" required:"true"`
},
) (*reply[client.SkillRemoval], error) {
	after, err := a.skillAfter(ctx, in.ID, a.library().Save(ctx, in.ID, skill.Save{Base: in.Base, Remove: []string{in.Path}}, false))
	if err != nil {
		return nil, err
	}
	version, err := a.viewSkillVersion(ctx, in.ID, in.Base+1)
	return answer(client.SkillRemoval{Skill: after, DeletedPaths: version.ChangedPaths}, err)
}
