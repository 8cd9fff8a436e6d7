// Package folder writes a set of files as a folder, and walks one. It is internal to the turnlog binary.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/turnlog/turnlog/commands/workspace"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Replace makes the folder name under dir hold exactly these files. It follows no link, and
// returns workspace.ErrOccupied if a link or a file stands where it needs a folder.
func Replace(dir, name string, files []space.File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		if info, err := root.Lstat(parent); err == nil && !info.IsDir() {
			return workspace.ErrOccupied
		}
	}
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	return write(root, name, files)
}

// Create writes files into a folder that is new or empty.
func Create(dir string, files []space.File) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return cmp.Or(err, fmt.Errorf("%s is not empty; name a new folder", dir))
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	return errors.Join(write(root, ".", files), root.Close())
}

func write(root *os.Root, name string, files []space.File) error {
	for _, file := range files {
		target := path.Join(name, file.Path)
		if err := errors.Join(root.MkdirAll(path.Dir(target), 0o755), root.WriteFile(target, []byte(file.Content), Mode(file))); err != nil {
			return err
		}
	}
	return nil
}

// Mode returns the permissions that a file is written with.
func Mode(file space.File) fs.FileMode {
	if file.Executable {
		return 0o755
	}
	return 0o644
}
