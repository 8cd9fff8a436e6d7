package git

import (
	"context"
	"strings"
)

// edit is one file's change between two trees. A rename is one edit.
type edit struct {
	from, to version
}

// version is a file in a tree. It has no path where the file does not exist.
type version struct {
	path, mode, object string
}

func (g git) edits(ctx context.Context, from, to, renames string) (edits []edit, err error) {
	out, err := g.list(ctx, "diff-tree", everyChange, "-r", "-z", "--raw", renames, from, to)
	for ; len(out) > 0; out = out[2:] {
		facts := strings.Fields(out[0][1:]) // Both modes, both objects, and the status.
		e := edit{version{out[1], facts[0], facts[2]}, version{out[1], facts[1], facts[3]}}
		switch facts[4][0] {
		case 'A':
			e.from.path = ""
		case 'D':
			e.to.path = ""
		case 'R':
			e.to.path, out = out[2], out[1:]
		}
		edits = append(edits, e)
	}
	return edits, err
}

// treeWithout returns a commit's tree as it would be had these edits not been made. It uses the index.
func (g git) treeWithout(ctx context.Context, commit string, edits []edit) (string, error) {
	var removals, additions []string
	for _, e := range edits {
		if e.to.path != "" {
			removals = append(removals, "0 "+e.to.object+"\t"+e.to.path)
		}
		if e.from.path != "" {
			additions = append(additions, e.from.mode+" "+e.from.object+"\t"+e.from.path)
		}
	}
	if err := g.do(ctx, "read-tree", commit); err != nil {
		return "", err
	}
	if err := g.reading(append(removals, additions...)).do(ctx, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return g.text(ctx, "write-tree")
}
