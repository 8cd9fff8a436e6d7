package git

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
)

// everyChange keeps `ignore = all` in .gitmodules from hiding that a submodule has moved.
const everyChange = "--ignore-submodules=none"

var statuses = map[byte]string{'A': "added", 'D': "deleted", 'M': "modified", 'T': "modified", 'R': "renamed"}

func (w *worktree) Diff(ctx context.Context, from, to map[string]string) (diff workspace.Diff, err error) {
	id := w.repository.ID
	out, err := w.repo.list(ctx, "diff-tree", everyChange, "-r", "-M", "-z", "--raw", "--numstat", from[id], to[id])
	if err != nil {
		return diff, cmp.Or(w.repo.needObjects(ctx, from[id], to[id]), err)
	}
	if len(out) == 0 {
		return diff, nil
	}
	// First comes ":modes ids STATUS" and a path for each file, and then "added\tdeleted\tpath" for each.
	// A rename has two paths in the first part, and the same two after its counts.
	for ; strings.HasPrefix(out[0], ":"); out = out[2:] {
		change := workspace.FileChange{Repository: id, Status: statuses[out[0][strings.LastIndex(out[0], " ")+1]]}
		if change.Status == "renamed" {
			change.OldPath, out = out[1], out[1:]
		}
		change.Path = out[1]
		diff.Files = append(diff.Files, change)
	}
	for i := range diff.Files {
		change, counts := &diff.Files[i], strings.Split(out[0], "\t")
		change.Binary = counts[0] == "-"
		change.Additions, _ = strconv.Atoi(counts[0])
		change.Deletions, _ = strconv.Atoi(counts[1])
		if out = out[1:]; change.OldPath != "" {
			out = out[2:]
		}
	}
	patch := &bounded{room: workspace.MaxPatch}
	_, err = w.repo.stream(ctx, patch, "diff-tree", everyChange, "-r", "-M", "--patch",
		"--src-prefix="+path.Join("a", w.repository.Folder)+"/", "--dst-prefix="+path.Join("b", w.repository.Folder)+"/", from[id], to[id])
	diff.Patch, diff.Truncated = patch.text(), patch.cut
	return diff, err
}

func (w *worktree) Same(ctx context.Context, these, those map[string]string) (bool, error) {
	this, that := these[w.repository.ID], those[w.repository.ID]
	thisTree, _ := w.repo.loose().header(this)
	if thatTree, _ := w.repo.loose().header(that); thisTree != "" && thatTree != "" {
		return thisTree == thatTree, nil
	}
	same, err := w.repo.test(ctx, "diff-tree", everyChange, "-r", "--quiet", this, that)
	if err != nil {
		return false, cmp.Or(w.repo.needObjects(ctx, this, that), err)
	}
	return same, nil
}

// needObjects refuses trees or commits that git no longer has.
func (g git) needObjects(ctx context.Context, objects ...string) error {
	for _, object := range objects {
		if has, err := g.test(ctx, "cat-file", "-e", object); err == nil && !has {
			return domain.Gone("snapshot-missing", "the files of that moment are no longer in %s", g.dir)
		}
	}
	return nil
}

// bounded keeps the start of what is written to it.
type bounded struct {
	kept []byte
	room int
	cut  bool
}

func (b *bounded) Write(p []byte) (int, error) {
	taken := min(len(p), b.room-len(b.kept))
	b.kept, b.cut = append(b.kept, p[:taken]...), b.cut || taken < len(p)
	return len(p), nil
}

// text drops a line that was cut, since redaction would miss half a secret.
func (b *bounded) text() string {
	if b.cut {
		return string(b.kept[:bytes.LastIndexByte(b.kept, '\n')+1])
	}
	return string(b.kept)
}
