package api

import (
	"context"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/access"
	"github.com/turnlog/turnlog/domain/project"
)

// roleFor goes by method and resource, so that no new route can be left unguarded.
func roleFor(operation huma.Operation) access.Role {
	resource, _, _ := strings.Cut(strings.TrimPrefix(operation.Path, "/"), "/")
	switch {
	case resource == "tokens", strings.HasSuffix(operation.Path, "/open-folder"): // That window opens on the owner's screen.
		return access.Admin
	case operation.Method == http.MethodGet, resource == "sign-in-links":
		return access.Viewer
	case resource == "agents", resource == "purge", resource == "gc", resource == "projections":
		return access.Admin
	}
	return access.Member
}

// restricted documents an operation's role, and checks it before the request is read.
func (a *API) restricted(operation huma.Operation) huma.Operation {
	role := roleFor(operation)
	extensions := map[string]any{"x-role": role}
	maps.Copy(extensions, operation.Extensions)
	operation.Extensions = extensions
	operation.Middlewares = append(operation.Middlewares, func(c huma.Context, next func(huma.Context)) {
		if err := callerOf(c.Context()).May(role); err != nil {
			a.answerError(err, humaecho.UnwrapV4(c))
			return
		}
		next(c)
	})
	return operation
}

// mayRead keeps a viewer, who can run no command, from having the server read outside its projects.
func (a *API) mayRead(ctx context.Context, name, path string) error {
	if err := needAbsolute(name, path); err != nil {
		return err
	}
	refusal := callerOf(ctx).May(access.Member)
	if refusal == nil {
		return nil
	}
	known, err := commands.Projects.State(ctx, a.Store, commands.All)
	if err != nil || slices.ContainsFunc(known.Projects, func(p project.Project) bool { return isInside(path, p.Path) }) {
		return err
	}
	return domain.Forbidden("forbidden", "%s is in no project, so %v", path, refusal)
}

// isInside follows links as far as the path exists.
func isInside(path, root string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil {
		return parent != path && isInside(parent, root)
	}
	return resolved == root || strings.HasPrefix(resolved, root+"/")
}
