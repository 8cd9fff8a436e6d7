// Package mirror makes the files of one folder equal to those of another, which it need not trust.
// It is internal to the turnlog binary.
package mirror

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// Folder is one side of a mirror.
type Folder struct {
	Dir   string
	Cache string // A file outside Dir that spares Scan reading what has not changed.
	// Disposable lets a file take the place of a folder that still has content.
	Disposable bool
}

// Manifest describes files and links by their paths.
type Manifest map[string]Entry

// Entry is what git would keep of a file.
type Entry struct {
	Sum              [sha256.Size]byte
	Executable, Link bool
}

// names returns the paths, sorted.
func (m Manifest) names() []string { return slices.Sorted(maps.Keys(m)) }

// Changes returns what must be written and what removed to make m equal to wanted.
func (m Manifest) Changes(wanted Manifest) (write, remove []string) {
	write = slices.DeleteFunc(wanted.names(), func(name string) bool { return m[name] == wanted[name] })
	remove = slices.DeleteFunc(m.names(), func(name string) bool { _, stays := wanted[name]; return stays })
	return write, remove
}

// Walk lists every file outside git's own, and the folders that are repositories, outermost first.
func (f Folder) Walk() (names, repositories []string, err error) {
	err = filepath.WalkDir(f.Dir, func(full string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(f.Dir, full)
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git":
			repositories = append(repositories, path.Dir(name))
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	slices.SortFunc(repositories, func(a, b string) int { return len(path.Join(a, "x")) - len(path.Join(b, "x")) })
	return names, repositories, err
}

// known is an entry with the state of the file that it was read from.
type known struct {
	Stamp stamp
	Entry Entry
}

type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// settling is how long after a change a file's times cannot be trusted to show the next one.
const settling = 2 * time.Second

// Scan describes those of names that are files or links, and are not behind a link.
func (f Folder) Scan(names []string) (Manifest, error) {
	root, err := openTree(f.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	var before map[string]known
	cached, _ := os.ReadFile(f.Cache)
	if gob.NewDecoder(bytes.NewReader(cached)).Decode(&before) != nil {
		before = nil
	}
	manifest, after, settled := Manifest{}, map[string]known{}, time.Now().Add(-settling).UnixNano()
	for _, name := range names {
		var stat unix.Stat_t
		if _, seen := manifest[name]; seen || !root.reaches(name) || unix.Lstat(filepath.Join(f.Dir, name), &stat) != nil {
			continue
		}
		now := known{stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}, before[name].Entry}
		if before[name].Stamp != now.Stamp {
			if now.Entry, err = root.describe(name); errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		if manifest[name] = now.Entry; now.Stamp.Changed < settled {
			after[name] = now
		}
	}
	if maps.Equal(before, after) {
		return manifest, nil
	}
	var encoded bytes.Buffer
	return manifest, errors.Join(gob.NewEncoder(&encoded).Encode(after), renameio.WriteFile(f.Cache, encoded.Bytes(), 0o600))
}

func (t tree) describe(name string) (Entry, error) {
	content, info, err := t.open(name)
	if err != nil {
		return Entry{}, err
	}
	defer func() { _ = content.Close() }()
	return describe(io.Discard, content, info.Mode())
}

// describe copies content, and returns its entry.
func describe(to io.Writer, content io.Reader, mode fs.FileMode) (Entry, error) {
	digest := sha256.New()
	_, err := io.Copy(io.MultiWriter(to, digest), content)
	return Entry{Sum: [sha256.Size]byte(digest.Sum(nil)), Executable: mode.IsRegular() && mode&0o100 != 0, Link: !mode.IsRegular()}, err
}
