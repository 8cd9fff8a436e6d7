// Package artifacts reads and writes the compound pipeline's documents in a person's checkout. Every path goes
// through an os.Root, so neither it nor a link leads outside. It is internal to the turnlog binary.
package artifacts

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/turnlog/turnlog/adapters/folder"
	stages "github.com/turnlog/turnlog/commands/pipeline"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/pipeline"
	"github.com/turnlog/turnlog/domain/savedtext"
)

// Checkouts implements the pipeline's Files.
type Checkouts struct{}

// maxEntries bounds the files and folders that are looked at in one location.
const maxEntries = 20_000

// List returns the newest first, and last what cannot be read.
func (Checkouts) List(dir string, location pipeline.Location) (files []stages.File, present bool) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return []stages.File{{Path: string(location), Problem: "the project cannot be opened: " + cause(err)}}, true
	}
	defer func() { _ = root.Close() }()
	top := location.Folder()
	cut := folder.Walk(root.FS(), top, maxEntries, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			files = append(files, stages.File{Path: name, Problem: cause(err)})
		case name == top:
			present = location.IsFolder()
		case entry.IsDir() && (!location.IsFolder() || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.IsDir() && location.Holds(name):
			file, _ := inspect(root, name, func(io.Reader) error { return nil })
			files = append(files, file)
		}
		return nil
	})
	if cut {
		files = append(files, stages.File{Path: top, Problem: fmt.Sprintf("it holds more than %d files, and the rest are not listed", maxEntries)})
	}
	slices.SortStableFunc(files, func(a, b stages.File) int { return b.Modified.Compare(a.Modified) })
	return files, present || len(files) > 0
}

// Read takes UTF-8, or UTF-16 with a byte order mark, and any line endings.
func (Checkouts) Read(dir, name string) (file stages.File, text string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return file, "", domain.Unusable("artifact-unreadable", "the project cannot be opened: %s", cause(err))
	}
	defer func() { _ = root.Close() }()
	if _, err := root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return file, "", pipeline.ErrNoArtifact(name)
	}
	file, err = inspect(root, name, func(r io.Reader) error {
		text, err = savedtext.Read(r, 2*pipeline.MaxArtifact) // UTF-16 can grow by half.
		return err
	})
	if err != nil {
		return file, "", domain.Unusable("artifact-unreadable", "%s cannot be read: %s", name, file.Problem)
	}
	return file, text, nil
}

// inspect opens a file that can be an artifact for use. The File of any other has only its Path and its Problem.
func inspect(root *os.Root, name string, use func(io.Reader) error) (_ stages.File, err error) {
	failed := func(err error) (stages.File, error) { return stages.File{Path: name, Problem: cause(err)}, err }
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // A named pipe must not block.
	if err != nil {
		return failed(err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	target, unresolved := filepath.EvalSymlinks(filepath.Join(root.Name(), name))
	switch {
	case err != nil || unresolved != nil:
		err = cmp.Or(err, unresolved)
	case !info.Mode().IsRegular():
		err = errors.New("it is not a plain file")
	case !pipeline.IsMarkdown(path.Base(target)): // Such as the project's .env.
		err = errors.New("it is a link to a file that is not Markdown")
	case info.Size() > pipeline.MaxArtifact:
		err = fmt.Errorf("it is larger than %d MB", pipeline.MaxArtifact/1_000_000)
	default:
		err = use(io.LimitReader(file, pipeline.MaxArtifact))
	}
	if err != nil {
		return failed(err)
	}
	return stages.File{Path: name, Size: info.Size(), Modified: info.ModTime()}, nil
}

// cause leaves out the path, which the caller names.
func cause(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return strings.Replace(err.Error(), "path escapes from parent", "a link leads out of the project", 1)
}
