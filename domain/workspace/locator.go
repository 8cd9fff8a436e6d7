package workspace

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/domain"
)

// Locator is a source as someone asks for it.
type Locator struct {
	Kind                                                  string
	RepositoryID, LocalPath, RemoteURL, GitHubURL         string
	BaseBranch, CheckoutBranch                            string
	Provider, ProviderRepoID, ProviderOwner, ProviderName string
	DisplayName                                           string
}

// The kinds of Locator.
const (
	KindRepository = "repository"
	KindFolder     = "folder"
)

// Check refuses what is wrong in itself, or for an executor.
func (l Locator) Check(executor Executor) error {
	invalid := func(message string) error { return domain.Invalid("invalid-source", "%s", message) }
	given := slices.DeleteFunc([]string{l.RepositoryID, l.LocalPath, l.RemoteURL, l.GitHubURL}, func(s string) bool { return s == "" })
	switch isFolder := l.Kind == KindFolder; {
	case isFolder && (l.LocalPath == "" || l != Locator{Kind: l.Kind, LocalPath: l.LocalPath, DisplayName: l.DisplayName}):
		return invalid("a folder takes a local_path, a display_name if you like, and nothing else")
	case isFolder && executor.Remote():
		return domain.Unusable("folder-unsupported", "this task runs on a %s executor, which cannot see this machine's folders; attach a repository instead", executor.Kind)
	case !isFolder && l.Kind != KindRepository:
		return invalid("a source's kind is repository or folder")
	case len(given) != 1:
		return invalid("a repository takes exactly one of repository_id, local_path and remote_url")
	case !isFolder && l.DisplayName != "":
		return invalid("only a folder takes a display_name")
	case strings.Contains(l.LocalPath+l.RepositoryID, "://"): // Later messages would quote it, credentials and all.
		return invalid("a URL goes into remote_url")
	case l.CheckoutBranch != "" && executor.Kind == InPlace:
		return invalid("the local executor takes no checkout_branch")
	}
	return cmp.Or(checkBranch(l.BaseBranch), checkBranch(l.CheckoutBranch))
}

// Remote is a repository's address, apart from the credentials that came with it.
type Remote struct {
	URL            string
	User, Password string
}

const maxURL = 2000

var (
	scpLike  = regexp.MustCompile(`^(?:\w[\w.-]*@)?\w[\w.-]*:[\w~/.][\w~/.+-]*$`)
	hostName = regexp.MustCompile(`^[\w:][\w.:-]*$`)
	userName = regexp.MustCompile(`^(\w[\w.-]*)?$`)
	// It does not quote the URL, which may hold a secret.
	errURL = domain.Invalid("invalid-url", "give a URL such as https://host/owner/name.git or git@host:owner/name.git, "+
		"by https, http, ssh, git or file, and without a query")
)

// Remote reads the locator's URL. It takes only forms that can be neither an option of git or ssh,
// nor the name of a program to run.
func (l Locator) Remote() (Remote, error) {
	remote, err := parseRemote(strings.TrimSpace(cmp.Or(l.RemoteURL, l.GitHubURL)))
	where := strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(remote.URL, ".git"), ":", "/"))
	if err == nil && (!strings.Contains(where, strings.ToLower("/"+l.ProviderOwner)) || !strings.HasSuffix(where, strings.ToLower(l.ProviderName))) {
		return Remote{}, domain.Invalid("invalid-source", "provider_owner and provider_name do not agree with %s", remote.URL)
	}
	return remote, err
}

func parseRemote(raw string) (remote Remote, _ error) {
	if len(raw) > maxURL || strings.ContainsAny(raw, "?#") {
		return remote, errURL
	}
	if short := strings.TrimRight(raw, "/"); !strings.Contains(raw, "://") && scpLike.MatchString(short) {
		return Remote{URL: short}, nil
	}
	address, err := url.Parse(raw)
	// A slash in a password makes the rest of it look like a path.
	if err != nil || strings.Trim(address.Path, "/") == "" || address.Host != "" && strings.Contains(address.Path, "@") {
		return remote, errURL
	}
	password, hasPassword := address.User.Password()
	switch hasHost := hostName.MatchString(address.Hostname()); {
	case hasHost && (address.Scheme == "https" || address.Scheme == "http") && !strings.ContainsAny(address.User.Username()+password, "\x00\r\n"):
		remote.User, remote.Password, address.User = address.User.Username(), password, nil
	case hasHost && address.Scheme == "ssh" && !hasPassword && userName.MatchString(address.User.Username()):
	case address.User == nil && (hasHost && address.Scheme == "git" || address.Host == "" && address.Scheme == "file"):
	default:
		return remote, errURL
	}
	remote.URL = strings.TrimRight(address.String(), "/")
	return remote, nil
}

// Problem is what is wrong with one source of a batch.
type Problem struct {
	Index int
	*domain.Refusal
}

// Problems refuse a batch.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = fmt.Sprintf("source %d: %s", problem.Index+1, problem.Message)
	}
	return "nothing was attached; " + strings.Join(lines, "; ")
}

// Unwrap refuses the batch as a whole, for its most basic fault.
func (p Problems) Unwrap() error {
	first := slices.MinFunc(p, func(a, b Problem) int { return cmp.Compare(a.Kind, b.Kind) })
	return &domain.Refusal{Kind: first.Kind, Code: first.Code, Message: p.Error()}
}
