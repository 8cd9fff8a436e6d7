package skillfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/skill"
)

func FuzzInputs(f *testing.F) {
	f.Add("- name: people/Ada\n  content: |\n    Greet é.\n  checks: &c\n    - {Kind: regex, value: 'a+'}\n- &i {name: b, content: 1, checks: *c}\n- <<: *i\n  name: c\n")
	f.Add(`[{"name": "a", "content": "b", "checks": [{"kind": "json-schema", "value": "{}"}]}]` + "\n---\n")
	f.Fuzz(func(t *testing.T, source string) {
		inputs, err := ReadInputs(strings.NewReader(source))
		for form, saved := range domaintest.SavedForms(source) {
			same, sameErr := ReadInputs(strings.NewReader(saved))
			require.Equal(t, fmt.Sprint(inputs, err), fmt.Sprint(same, sameErr), form)
		}
		if err != nil {
			require.Regexp(t, `^line [1-9]\d*: `, err.Error())
			return
		}
		written, err := FormatInputs(inputs)
		require.NoError(t, err)
		again, err := ReadInputs(strings.NewReader(written))
		require.NoError(t, err, written)
		require.Equal(t, fmt.Sprintf("%q", inputs), fmt.Sprintf("%q", again), written)
	})
}

// requireRepacks holds for any archive that is taken: its files stay inside their folder, and come back from an export.
func requireRepacks(t *testing.T, archive []byte) {
	source, err := Unzip(archive)
	if err != nil {
		require.ErrorAs(t, err, new(*domain.Refusal))
		return
	}
	for _, file := range source.Files {
		require.True(t, filepath.IsLocal(file.Path), file.Path)
	}
	packed, err := Zip(skill.Folder{Name: "notes", Files: source.Files}, time.Time{})
	require.NoError(t, err)
	again, err := Unzip(packed)
	require.NoError(t, err)
	require.Equal(t, source.Files, again.Files)
}

func FuzzArchive(f *testing.F) {
	archive, err := Zip(skill.Folder{Name: "notes", Files: []skill.File{{Path: "SKILL.md", Content: "---"}, {Path: "scripts/a", Executable: true}}}, time.Time{})
	require.NoError(f, err)
	f.Add(archive)
	f.Fuzz(requireRepacks)
}

// FuzzArchivePaths makes archives whose checksums hold, which changed bytes seldom do.
func FuzzArchivePaths(f *testing.F) {
	f.Add("notes/SKILL.md|notes\\a\\b|__MACOSX/notes/._a|notes/.git/HEAD|notes/d/")
	f.Add("./a/b/SKILL.md|a/b/../c|C:/x|/abs")
	f.Fuzz(func(t *testing.T, names string) {
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		for name := range strings.SplitSeq(names, "|") {
			_, _ = writer.CreateHeader(&zip.FileHeader{Name: name}) // It refuses only a name that no archive holds.
		}
		if writer.Close() == nil {
			requireRepacks(t, archive.Bytes())
		}
	})
}
