package git

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/turnlog/turnlog/adapters/folder"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// linkFolders makes the links that are missing.
func (c *composite) linkFolders() (err error) {
	for _, folder := range c.folders {
		if c.isLinked(folder) {
			continue
		}
		if failure := os.Symlink(folder.Path, filepath.Join(c.Root(), folder.Name)); failure != nil {
			err = errors.Join(err, &workspace.SourceError{Name: folder.Name, Err: failure})
		}
	}
	return err
}

func (c *composite) isLinked(folder space.Folder) bool {
	target, _ := os.Readlink(filepath.Join(c.Root(), folder.Name))
	return target == folder.Path
}

// checkFolder refuses a folder that is gone, or whose path has come to lead elsewhere since it was checked.
func checkFolder(folder space.Folder) error {
	if now, _ := filepath.EvalSymlinks(folder.Path); now != folder.Path {
		return fmt.Errorf("%s is no longer the folder that was asked for", folder.Path)
	}
	return nil
}

// unlink removes a link, and nothing else that may stand in its place.
func unlink(path string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSymlink {
		return os.Remove(path)
	}
	return nil
}

func (c *composite) folderOf(path string) (_ space.Folder, within string, ok bool) {
	for _, folder := range c.folders {
		if within, ok = strings.CutPrefix(path, folder.Name+"/"); ok {
			return folder, within, true
		}
	}
	return space.Folder{}, "", false
}

// maxListed bounds the walk of a folder, which can be of any size.
const maxListed = 20_000

// listFolder lists plain files as they are now. It follows no link, and passes over what it cannot read.
func listFolder(linked space.Folder) (paths []string) {
	if checkFolder(linked) != nil {
		return nil
	}
	folder.Walk(os.DirFS(linked.Path), ".", maxListed, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == modules):
			return fs.SkipDir
		case entry.Type().IsRegular():
			paths = append(paths, linked.Name+"/"+name)
		}
		return nil
	})
	return paths
}

func readFolder(folder space.Folder, path string, limit int) (content string, cut bool, err error) {
	root, err := os.OpenRoot(folder.Path)
	if err != nil {
		return "", false, err
	}
	defer func() { _ = root.Close() }()
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // A named pipe must not block.
	if err != nil {
		return "", false, domain.Invalid("unreadable-file", "%s/%s cannot be read: %v", folder.Name, path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	start := &bounded{room: limit}
	_, err = io.Copy(start, io.LimitReader(file, int64(limit)+1))
	return start.text(), start.cut, err
}
