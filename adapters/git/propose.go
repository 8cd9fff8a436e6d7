package git

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
)

var pullRequest = regexp.MustCompile(`https?://\S+/pull/\d+`)

// Propose implements workspace.Checkouts. It never forces the push.
func (c Checkouts) Propose(ctx context.Context, root string, p workspace.Proposal, env []string) (string, error) {
	g, runner := newGit(root, env).with("GH_PROMPT_DISABLED=1"), c.Runner(root)
	if _, _, err := g.program(ctx, runner, "", "gh", "--version"); errors.Is(err, workspace.ErrNoProgram) {
		return "", domain.Unusable("gh-missing", "a pull request needs the GitHub CLI, gh: see https://cli.github.com")
	}
	if _, err := g.head(ctx, p.Branch); err != nil {
		return "", err
	}
	remote, err := g.pushRemote(ctx, p.Into)
	if err != nil {
		return "", err
	}
	code, said, err := g.guarded(ctx, runner, "", "push", "--quiet", "--", remote, heads+p.Branch+":"+heads+p.Branch)
	if err != nil || code != 0 {
		return "", cmp.Or(err, domain.Conflict("push-failed", "%s could not be pushed to %s: %s", p.Branch, remote, gist(said)))
	}
	create := []string{"gh", "pr", "create", "--head=" + p.Branch, "--base=" + p.Into, "--title=" + p.Title, "--body-file=-"}
	if p.Draft {
		create = append(create, "--draft")
	}
	// If the branch has a pull request, gh fails and names it. The push has brought it up to date.
	_, said, err = g.program(ctx, runner, p.Body, create...)
	if url := pullRequest.FindString(said); url != "" || err != nil {
		return url, err
	}
	return "", domain.Conflict("pr-failed", "%s was pushed to %s, but gh opened no pull request: %s", p.Branch, remote, gist(said))
}

// Unpushed implements workspace.Checkouts.
func (Checkouts) Unpushed(ctx context.Context, root, commit, branch string, env []string) int {
	g := newGit(root, env)
	remote, _ := g.pushRemote(ctx, branch)
	out, _ := g.text(ctx, "rev-list", "--count", "refs/remotes/"+remote+"/"+branch+".."+commit, "--")
	count, _ := strconv.Atoi(out)
	return count
}

// pushRemote returns where git would push a branch, or else origin or the only remote.
func (g git) pushRemote(ctx context.Context, branch string) (string, error) {
	out, err := g.text(ctx, "remote")
	if err != nil {
		return "", err
	}
	remotes := strings.Fields(out)
	configured, _ := g.text(ctx, "for-each-ref", "--format=%(push:remotename)", heads+branch)
	for _, remote := range []string{configured, "origin", out} {
		if slices.Contains(remotes, remote) {
			return remote, nil
		}
	}
	return "", domain.Unusable("no-remote", "%s has no remote to push to; add one with `git remote add origin URL`", g.dir)
}
