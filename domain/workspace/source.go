package workspace

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/domain"
)

// Source is a repository or a plain folder beside a workspace's first repository.
type Source struct {
	Repository        // Of a plain folder, only Path and Folder.
	Plain      bool   `json:"plain,omitempty"`
	Project    string `json:"project,omitempty"`
	URL        string `json:"url,omitempty"` // Without credentials. Path is then Turnlog's clone of it.

	BaseBranch     string `json:"baseBranch,omitempty"`
	CheckoutBranch string `json:"checkoutBranch,omitempty"`
	Into           string `json:"into,omitempty"` // The branch that its work starts from, and merges into.
	Base           string `json:"base,omitempty"` // The commit that its landing branch starts from.
	// Gates are the set-up command and the gates of its own configuration.
	Gates []string `json:"gates,omitempty"`
}

// Named gives a repository its folder, and an id that is the same in every task which attaches it.
func (s Source) Named(executor Executor) Source {
	name := cmp.Or(cleanName(strings.TrimSuffix(path.Base(strings.ReplaceAll(s.origin(), ":", "/")), ".git")), "repository")
	name = name[:min(len(name), maxName/2)]
	digest := sha256.Sum256([]byte(s.origin() + "\x00" + s.BaseBranch + "\x00" + s.CheckoutBranch))
	s.ID, s.Folder = fmt.Sprintf("s%x", digest[:5]), name
	if executor.Kind != InPlace {
		s.Folder = cleanName(name + "-" + s.wanted())
		s.Folder = s.Folder[:min(len(s.Folder), maxName)]
	}
	return s
}

func (s Source) origin() string { return cmp.Or(s.URL, s.Path) }
func (s Source) wanted() string { return cmp.Or(s.CheckoutBranch, s.BaseBranch) }

// LandingBranch returns the name that its landing branch should have, beside those of others.
func (s Source) LandingBranch(run string, others []Source) string {
	switch {
	case s.CheckoutBranch != "" && s.CheckoutBranch != s.Into:
		return s.CheckoutBranch
	case slices.ContainsFunc(others, func(other Source) bool { return other.origin() == s.origin() }):
		return "turnlog/" + run + "-" + cleanName(s.Into)
	}
	return "turnlog/" + run
}

// SpecOf returns a workspace of a first repository and what is attached to it.
func SpecOf(id string, executor Executor, first Source, attached []Source) Spec {
	if len(attached) == 0 {
		first.Folder = ""
	}
	spec := Spec{ID: id, Executor: executor, Repositories: []Repository{first.Repository}}
	for _, source := range attached {
		if source.Plain {
			spec.Folders = append(spec.Folders, Folder{Name: source.Folder, Path: source.Path})
		} else {
			spec.Repositories = append(spec.Repositories, source.Repository)
		}
	}
	return spec
}

// Repositories leaves the plain folders out.
func Repositories(sources []Source) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.Plain })
}

// The limits of a workspace.
const (
	MaxSources = 32
	maxName    = 200
)

// Fit reports whether a source is new to a workspace that holds others. An exact repeat is not, and
// is no error.
func (s Source) Fit(held []Source) (isNew bool, err error) {
	for _, other := range held {
		sameOrigin := other.Plain == s.Plain && other.origin() == s.origin()
		switch {
		case sameOrigin && s.Plain && other.Folder != s.Folder:
			return false, domain.Conflict("duplicate-source", "%s is already attached as %s", s.Path, other.Folder)
		case sameOrigin && other.BaseBranch == s.BaseBranch && other.wanted() == s.wanted():
			return false, nil
		case sameOrigin && other.wanted() == s.wanted():
			return false, domain.Conflict("duplicate-source", "the branch %s of %s is already attached, on the base %s", s.wanted(), s.origin(), other.BaseBranch)
		}
	}
	// Some file systems take no notice of letter case.
	if at := slices.IndexFunc(held, func(other Source) bool { return strings.EqualFold(other.Folder, s.Folder) }); at >= 0 {
		return false, domain.Conflict("source-name-taken", "the name %s is taken in the workspace, by %s", s.Folder, held[at].origin())
	}
	if len(held) >= MaxSources {
		return false, domain.Invalid("too-many-sources", "a workspace holds at most %d sources", MaxSources)
	}
	return true, nil
}

var (
	oddInName  = regexp.MustCompile(`[^A-Za-z0-9_.]+`)
	branchName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._/-]{0,254}$`)
	oddInRef   = regexp.MustCompile(`\.\.|//|/\.|\.lock(/|$)|[/.]$|^HEAD$`)
)

// cleanName returns a name that is safe as one segment of a path.
func cleanName(name string) string { return strings.Trim(oddInName.ReplaceAllString(name, "-"), "-.") }

// checkBranch refuses what git could take for an option, a range or anything else but a branch.
func checkBranch(name string) error {
	if name == "" || branchName.MatchString(name) && !oddInRef.MatchString(name) {
		return nil
	}
	return domain.Invalid("invalid-branch", "%.80q is no branch name: start with a letter or digit, and use only those and ._/-", name)
}

// NewFolder returns the source for a plain folder. A name is refused and not repaired, since prompts
// and people will refer to it.
func NewFolder(canonical, name string) (Source, error) {
	if name = cmp.Or(name, path.Base(canonical)); name != cleanName(name) || len(name) > maxName {
		return Source{}, domain.Invalid("invalid-name", "%.80q cannot name a folder in the workspace; give a display_name of letters, digits and _.-, such as %.80s",
			name, cmp.Or(cleanName(name), "notes"))
	}
	return Source{Repository: Repository{Path: canonical, Folder: name}, Plain: true}, nil
}
