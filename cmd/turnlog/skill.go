package main

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/folder"
	"github.com/turnlog/turnlog/adapters/skillfile"
	"github.com/turnlog/turnlog/domain/skill"
)

func (a *app) skillCommand() *cobra.Command {
	return family("skill", "Check, keep and test agents' skills",
		command("check PATH", "Show how a skill's folder or zip is read, offline", a.checkSkill),
		a.importSkillCommand(),
		command("export NAME [PATH]", "Write a skill, or NAME@VERSION, to a new folder or a .zip", a.exportSkill),
		command("list", "List the skills", a.listSkills),
		command("inputs NAME [FILE]", "Print a skill's saved inputs and checks as YAML, or save those of a file", a.skillInputs),
		a.testSkillCommand(),
	)
}

func (a *app) checkSkill(_ context.Context, args []string) error {
	source, err := skillfile.Read(args[0])
	if err != nil {
		return err
	}
	summary := source.Check()
	err = a.print(summary, console.SkillSummary(summary, len(source.Files)))
	if err == nil && slices.ContainsFunc(summary.Problems, isError) {
		return errShown
	}
	return err
}

func isError(p client.SkillProblem) bool { return p.Severity == string(skill.Error) }

func (a *app) importSkillCommand() *cobra.Command {
	var examples bool
	c := command("import PATH", "Add a skill's folder or zip to the library, or make it the next version", func(ctx context.Context, args []string) error {
		source, err := skillfile.Read(args[0])
		if err != nil {
			return err
		}
		problems := source.Check().Problems
		if a.say("%s", console.SkillProblems(problems)); slices.ContainsFunc(problems, isError) {
			return fmt.Errorf("%s was not imported", args[0])
		}
		imported, err := fetch(ctx, a, (*client.Client).ImportSkill, client.ImportSkill{Files: encodeFiles(source.Files), AllowExamples: examples})
		if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == "possible-secret" {
			return fmt.Errorf("%w, with --allow-examples", err)
		} else if err != nil {
			return err
		}
		return a.print(imported, console.SkillImport(imported))
	})
	c.Flags().BoolVar(&examples, "allow-examples", false, "keep what only looks like a key or a password")
	return c
}

func encodeFiles(files []skill.File) (encoded []client.PutSkillFile) {
	for _, file := range files {
		encoded = append(encoded, client.PutSkillFile{
			Path: file.Path, Content: base64.StdEncoding.EncodeToString([]byte(file.Content)), Encoding: client.EncodingBase64, Executable: &file.Executable,
		})
	}
	return encoded
}

type exportedSkill struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Path    string `json:"path"`
}

func (a *app) exportSkill(ctx context.Context, args []string) error {
	name, version, err := skill.ParseReference(args[0])
	if err != nil {
		return err
	}
	found, err := fetch(ctx, a, (*client.Client).SkillNamed, name)
	if err != nil {
		return err
	}
	exported := exportedSkill{name, cmp.Or(version, found.Version), cmp.Or(args[1], name)}
	archive, err := request(ctx, a, func(ctx context.Context, api *client.Client) ([]byte, error) {
		return api.ExportSkill(ctx, found.ID, exported.Version)
	})
	if err == nil {
		err = writeSkill(exported.Path, archive)
	}
	if err != nil {
		return err
	}
	return a.print(exported, console.Safe(fmt.Sprintf("Wrote version %d of %s to %s.\n", exported.Version, name, exported.Path)))
}

func writeSkill(path string, archive []byte) error {
	if strings.EqualFold(filepath.Ext(path), ".zip") {
		return renameio.WriteFile(path, archive, 0o644)
	}
	source, err := skillfile.Unzip(archive)
	if err != nil {
		return err
	}
	return folder.Create(path, source.Files)
}

func (a *app) listSkills(ctx context.Context, _ []string) error {
	skills, err := request(ctx, a, func(ctx context.Context, api *client.Client) ([]client.Skill, error) { return api.Skills(ctx) })
	if err != nil {
		return err
	}
	return a.print(skills, console.Skills(skills))
}
