package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// matchFiles returns the files that globs name, and those in the folders that they name.
func matchFiles(root string, globs []string) ([]string, error) {
	var matched []string
	for _, glob := range globs {
		if glob = path.Clean(glob); !filepath.IsLocal(glob) || !doublestar.ValidatePattern(glob) {
			return nil, domain.Unusable("invalid-config", "copy: %q is not a pattern of paths inside the repository", glob)
		}
		for _, pattern := range []string{glob, glob + "/**"} {
			paths, _ := doublestar.Glob(os.DirFS(root), pattern, doublestar.WithNoFollow()) // Only a bad pattern fails.
			for _, name := range paths {
				info, err := os.Stat(filepath.Join(root, name))
				if err == nil && info.Mode().IsRegular() && !slices.Contains(strings.Split(name, "/"), ".git") {
					matched = append(matched, name)
				}
			}
		}
	}
	slices.Sort(matched)
	return slices.Compact(matched), nil
}

// maxSettingsFile is the size beyond which a copied file is not searched for secrets.
const maxSettingsFile = 1 << 20

// ReadCopied returns the contents of the checkout's files that a workspace gets copies of.
func ReadCopied(repository space.Repository) (map[string][]byte, error) {
	root := repository.Path
	names, err := matchFiles(root, repository.Copy)
	contents := map[string][]byte{}
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(root, name)); err == nil && info.Size() > maxSettingsFile {
			continue
		}
		if contents[name], err = os.ReadFile(filepath.Join(root, name)); err != nil {
			return nil, domain.Unusable("invalid-config", "copy: %v", err)
		}
	}
	return contents, err
}

// isBehindTrackedLink tells a link that came with the checkout, which could lead to any file of the user's, from one that they made.
func (g git) isBehindTrackedLink(ctx context.Context, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		link := filepath.Join(g.dir, name)
		if info, err := os.Lstat(link); err == nil && info.Mode().Type() == fs.ModeSymlink {
			// From its own folder, which may be a submodule's, or in no repository.
			if g.in(filepath.Dir(link)).do(ctx, "--literal-pathspecs", "ls-files", "--error-unmatch", "--", path.Base(name)) == nil {
				return true
			}
		}
	}
	return false
}

// copyFiles copies the checkout's files that globs name, except over what the commit has, and returns what it copied.
func (g git) copyFiles(ctx context.Context, to string, globs []string) (copied []string, err error) {
	names, err := matchFiles(g.dir, globs)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return g.isBehindTrackedLink(ctx, name) })
	root, err := os.OpenRoot(to)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	for _, name := range names {
		switch err := copyFile(filepath.Join(g.dir, name), root, name); {
		case err == nil:
			copied = append(copied, name)
		case !errors.Is(err, fs.ErrExist):
			return nil, fmt.Errorf("copy %s: %w", name, err)
		}
	}
	return copied, nil
}

func copyFile(from string, root *os.Root, name string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
