package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func requireRefused(t *testing.T, err error, status int, code string) {
	t.Helper()
	var refusal *client.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, []any{status, code}, []any{refusal.Status, refusal.Code}, refusal.Message)
}

func TestASkillsLifeInTheLibrary(t *testing.T) {
	u := newUser(t)
	const secret, example = "hunter2-of-the-server", "AKIAIOSFODNN7EXAMPLE"
	u.env = append(u.env, "DEPLOY_TOKEN="+secret)
	ctx, main := t.Context(), "\uFEFF---\r\nname: notes\r\ndescription: >\r\n  Writes\r\n  notes.\r\nextra: kept\r\n---\r\nUse "+example+"\r\n"
	for name, content := range map[string]string{"SKILL.md": main, "assets/é 1.bin": "\x00\xff\xfe", "assets/same.bin": "\x00\xff\xfe", "empty": "", "scripts/run": "echo 1\n"} {
		u.write("notes/"+name, content)
	}
	require.NoError(t, os.Chmod(u.path("notes/SKILL.md"), 0o600))
	u.write("bad/SKILL.md", "---\nname: bad\ndescription: Use when: asked\n---\n")

	assert.Equal(t, client.SkillSummary{Name: "notes", Description: "Writes notes.", Problems: []client.SkillProblem{}}, asJSON[client.SkillSummary](u, 0, "skill", "check", "notes"))
	assert.Contains(t, u.turnlog(1, "skill", "import", "bad"), "SKILL.md:3: error")
	assert.NoFileExists(t, filepath.Join(u.home, "server.json"), "neither needs a server")

	assert.Regexp(t, `SKILL.md:8 holds what looks like a key.* --allow-examples`, u.turnlog(1, "skill", "import", "notes"))
	notes := asJSON[client.SkillImport](u, 0, "skill", "import", "notes", "--allow-examples")
	assert.Len(t, u.events("skill.content-stored"), 3)
	api := u.api()

	edit := client.SaveSkill{BaseVersion: 1, Remove: []string{"assets"}, Path: "scripts/run", Content: "echo " + secret + "\n", AllowExamples: true}
	_, err := api.SaveSkill(ctx, notes.ID, edit)
	requireRefused(t, err, 400, "secret-in-content")
	edit.Content = "echo second draft\n"
	_, err = api.SaveSkill(ctx, notes.ID, edit)
	require.NoError(t, err)
	_, err = api.SaveSkill(ctx, notes.ID, edit)
	requireRefused(t, err, 409, "stale-version")

	diff, err := api.SkillDiff(ctx, notes.ID, 1, 2)
	require.NoError(t, err)
	require.Len(t, diff.Files, 3)
	assert.Equal(t, client.FileChange{Path: "assets/same.bin", Status: "deleted", Binary: true}, diff.Files[0])
	assert.Equal(t, client.FileChange{Path: "scripts/run", Status: "modified", Additions: 1, Deletions: 1}, diff.Files[2])
	assert.Contains(t, diff.Patch, "diff --git a/scripts/run b/scripts/run\n--- a/scripts/run\n+++ b/scripts/run\n@@ -1 +1 @@\n-echo 1\n+echo second draft\n")

	_, err = api.RestoreSkill(ctx, notes.ID, 1, 2)
	require.NoError(t, err)
	versions, err := api.SkillVersions(ctx, notes.ID)
	require.NoError(t, err)
	assert.Equal(t, [2]int{3, 1}, [2]int{versions[0].RevisionNumber, versions[0].RestoredFrom})

	u.turnlog(0, "skill", "export", "notes", "out")
	assert.Empty(t, u.git("diff", "--no-index", "notes", "out"), "bytes and executable bits")
	assert.Contains(t, u.turnlog(1, "skill", "export", "notes@2", "out"), "not empty")
	u.turnlog(0, "skill", "export", "notes@1", "notes.zip")
	assert.Equal(t, "unchanged", asJSON[client.SkillImport](u, 0, "skill", "import", "notes.zip").Outcome)

	u.turnlog(0, "purge", "second draft")
	_, err = api.ExportSkill(ctx, notes.ID, 2)
	requireRefused(t, err, 410, "skill-purged")

	checks := []client.Check{{Kind: "contains", Value: "a"}}
	input, err := api.AddSkillInput(ctx, notes.ID, client.AddSkillInput{Name: "cases/one", Content: "text", Checks: checks})
	require.NoError(t, err)
	_, err = api.DuplicateSkillInput(ctx, notes.ID, input.ID)
	require.NoError(t, err)
	input, err = api.UpdateSkillInput(ctx, notes.ID, input.ID, client.UpdateSkillInput{Name: new("moved"), Checks: &[]client.Check{}})
	require.NoError(t, err)
	assert.Equal(t, []any{"moved", "text", 0}, []any{input.Name, input.Content, len(input.Checks)})
	input, err = api.DeleteSkillInput(ctx, notes.ID, input.ID)
	require.NoError(t, err)
	assert.NotNil(t, input.DeletedAt)

	_, err = api.DuplicateSkill(ctx, notes.ID, "notes")
	requireRefused(t, err, 409, "skill-exists")
	twin, err := api.DuplicateSkill(ctx, notes.ID, "twin")
	require.NoError(t, err)
	file, err := api.SkillFile(ctx, twin.ID, 0, "SKILL.md")
	require.NoError(t, err)
	assert.Equal(t, strings.Replace(main, "name: notes", "name: twin", 1), file.Content)
	inputs, err := api.SkillInputs(ctx, twin.ID)
	require.NoError(t, err)
	require.Len(t, inputs, 1)
	assert.Equal(t, []any{"cases/one (copy)", checks}, []any{inputs[0].Name, inputs[0].Checks})

	printed := u.turnlog(0, "skill", "inputs", "twin")
	u.write("inputs.yaml", strings.Replace(printed, "value: a", "value: b", 1)+"- {name: new / one, content: more}\n")
	assert.Equal(t, savedInputs{Added: 1, Changed: 1}, asJSON[savedInputs](u, 0, "skill", "inputs", "twin", "inputs.yaml"))
	assert.Equal(t, savedInputs{Unchanged: 2}, asJSON[savedInputs](u, 0, "skill", "inputs", "twin", "inputs.yaml"))

	rename := client.SaveSkill{BaseVersion: 1, Path: "SKILL.md", Content: main}
	_, err = api.SaveSkill(ctx, twin.ID, rename)
	requireRefused(t, err, 409, "skill-exists")
	require.NoError(t, api.DeleteSkill(ctx, notes.ID))
	_, err = api.SaveSkill(ctx, twin.ID, rename)
	require.NoError(t, err)
	assert.Regexp(t, twin.Scope+` +notes +2 +5 +2 +Writes notes.`, u.turnlog(0, "skill", "list"))
}
