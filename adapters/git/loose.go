package git

import (
	"compress/zlib"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// loose is a repository's .git folder, from which refs and objects are read while git has each in a
// file of its own. That is so for those that a run has just made, and spares a task a third of its
// processes. Nothing is written here, and whatever is not found is asked of git. Empty finds nothing.
type loose string

// loose knows only the usual layout, with the repository in the checkout's own .git and its refs in files.
func (g git) loose() loose {
	dir := filepath.Join(g.dir, ".git")
	elsewhere := slices.ContainsFunc(g.env, func(pair string) bool { return strings.HasPrefix(pair, "GIT_DIR=") })
	if elsewhere || !exists(filepath.Join(dir, "objects")) || exists(filepath.Join(dir, "commondir")) || usesReftable(dir) {
		return ""
	}
	return loose(dir)
}

// usesReftable reports whether a git folder has its refs in tables. Its file HEAD is then only a placeholder.
func usesReftable(gitDir string) bool { return exists(filepath.Join(gitDir, "reftable")) }

var objectName = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// ref returns the object that a ref names directly, or "".
func (l loose) ref(name string) string {
	if l == "" || !filepath.IsLocal(name) {
		return ""
	}
	content, _ := os.ReadFile(filepath.Join(string(l), name))
	if object := strings.TrimSpace(string(content)); objectName.MatchString(object) {
		return object
	}
	return ""
}

// names reports whether a ref in a folder of refs is known to name an object.
func (l loose) names(folder, object string) bool {
	refs, _ := os.ReadDir(filepath.Join(string(l), folder))
	return slices.ContainsFunc(refs, func(ref os.DirEntry) bool {
		return !strings.HasSuffix(ref.Name(), ".lock") && l.ref(folder+ref.Name()) == object
	})
}

// isCheckedOutNowhere reports whether every HEAD is known to be detached, or on another branch.
func (l loose) isCheckedOutNowhere(branch string) bool {
	return l != "" && !slices.ContainsFunc(gitDirs(string(l)), func(dir string) bool {
		head := filepath.Join(dir, "HEAD")
		if info, err := os.Lstat(head); err != nil || !info.Mode().IsRegular() { // An old git makes it a link.
			return true
		}
		content, _ := os.ReadFile(head)
		if on, attached := strings.CutPrefix(strings.TrimSpace(string(content)), "ref: "); attached {
			return on == branch || l.ref(on) == "" // It may be another name for the branch.
		}
		return loose(dir).ref("HEAD") == ""
	})
}

var objectHeader = regexp.MustCompile(`^(?:tree \d+\x00|commit \d+\x00tree ([0-9a-f]+)\n(?:parent ([0-9a-f]+)\n)?)`)

// header returns a commit's tree and first parent, or a tree itself. Both are "" for anything else.
func (l loose) header(object string) (tree, parent string) {
	if l == "" || !objectName.MatchString(object) || l.ref("refs/replace/"+object) != "" {
		return "", ""
	}
	file, err := os.Open(filepath.Join(string(l), "objects", object[:2], object[2:]))
	if err != nil {
		return "", ""
	}
	defer func() { _ = file.Close() }()
	content, err := zlib.NewReader(file)
	if err != nil {
		return "", ""
	}
	start, _ := io.ReadAll(io.LimitReader(content, 256)) // A damaged object does not match.
	switch match := objectHeader.FindSubmatch(start); {
	case match == nil:
		return "", ""
	case match[1] == nil:
		return object, ""
	default:
		return string(match[1]), string(match[2])
	}
}

// descends reports whether a commit is known to have another among its nearest first parents.
func (l loose) descends(commit, ancestor string) bool {
	for range 64 {
		if _, commit = l.header(commit); commit == "" || commit == ancestor {
			return commit != ""
		}
	}
	return false
}
