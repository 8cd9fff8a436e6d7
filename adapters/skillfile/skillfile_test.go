package skillfile

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/skill"
)

func TestOtherPeoplesSkillsReadRight(t *testing.T) {
	data, set := os.LookupEnv("TURNLOG_TESTDATA")
	if data == "" {
		require.True(t, set || os.Getenv("CI") != "true", "CI must set TURNLOG_TESTDATA, if only to nothing")
		t.Skip("TURNLOG_TESTDATA names no folder")
	}
	labels, err := os.ReadFile(filepath.Join(data, "skills", "expected.json"))
	require.NoError(t, err)
	var expected map[string]client.SkillSummary
	require.NoError(t, json.Unmarshal(labels, &expected))
	require.NotEmpty(t, expected)
	for name, want := range expected {
		source, err := Read(filepath.Join(data, "skills", name))
		require.NoError(t, err)
		want.Problems = []client.SkillProblem{}
		assert.Equal(t, want, source.Check())
	}
}

type entry struct {
	name, content string
	mode          fs.FileMode
}

func archiveOf(t *testing.T, entries ...entry) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		header.SetMode(e.mode)
		file, err := writer.CreateHeader(header)
		require.NoError(t, err)
		_, err = file.Write([]byte(e.content))
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	return archive.Bytes()
}

func TestArchivesAsToolsMakeThem(t *testing.T) {
	for prefix, folder := range map[string]string{"": "", "./": "", "notes/": "notes", `repo-main\notes\`: "notes"} {
		source, err := Unzip(archiveOf(t,
			entry{prefix + "SKILL.md", "a\r\n", 0o644}, entry{prefix + "bin/", "", fs.ModeDir}, entry{prefix + "bin/run", "\x00", 0o700},
			entry{"__MACOSX/._SKILL.md", "", 0o644}, entry{prefix + ".git/HEAD", "", 0o644},
		))
		require.NoError(t, err, prefix)
		assert.Equal(t, Source{folder, []skill.File{{Path: "SKILL.md", Content: "a\r\n"}, {Path: "bin/run", Content: "\x00", Executable: true}}}, source)
	}
}

func TestBadArchivesAreRefusedByCause(t *testing.T) {
	var many []entry
	for i := range skill.MaxFiles + 1 {
		many = append(many, entry{name: fmt.Sprint(i)})
	}
	large := strings.Repeat("0", skill.MaxFileSize)
	for cause, archive := range map[string][]byte{
		`"../SKILL.md" is not inside`: archiveOf(t, entry{name: "../SKILL.md"}),
		`"/SKILL.md" is not inside`:   archiveOf(t, entry{name: "/SKILL.md"}),
		`"a/../../b" is not inside`:   archiveOf(t, entry{name: `a\..\..\b`}),
		`"a" is a link`:               archiveOf(t, entry{"a", "../b", fs.ModeSymlink}),
		`"a" is given twice`:          archiveOf(t, entry{name: "a"}, entry{name: "a"}),
		"at most 1000 files":          archiveOf(t, many...),
		"larger than the 8 MiB":       archiveOf(t, entry{name: "a", content: large + "0"}),
		"at most 16 MiB together":     archiveOf(t, entry{name: "a", content: large}, entry{name: "b", content: large}, entry{name: "c", content: "0"}),
		"archive holds at most 17":    make([]byte, maxArchive+1),
		"not a whole zip":             archiveOf(t, entry{name: "a"})[:40],
	} {
		_, err := Unzip(archive)
		assert.ErrorContains(t, err, cause)
	}
}

func TestALinkCountsOnlyInsideTheFolder(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "notes")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(outer, "private"), nil, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte("text"), 0o600))
	require.NoError(t, os.Symlink("SKILL.md", filepath.Join(dir, "same")))
	source, err := Read(filepath.Join(dir, "SKILL.md"))
	require.NoError(t, err)
	assert.Equal(t, Source{"notes", []skill.File{{Path: "SKILL.md", Content: "text"}, {Path: "same", Content: "text"}}}, source)

	require.NoError(t, os.Symlink("../private", filepath.Join(dir, "out")))
	_, err = Read(dir)
	assert.ErrorContains(t, err, `"out" is neither a plain file nor a link to one inside`)
	_, err = Read(outer)
	assert.ErrorContains(t, err, "holds skills; name one of them")
}
