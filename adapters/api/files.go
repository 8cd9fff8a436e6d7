package api

import (
	"context"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
)

func (r router) files() {
	route(r, get("/tasks/{id}/files", "listTaskFiles", "List the paths of a task's files, as they were last saved"), func(ctx context.Context, in *byID) (*reply[[]string], error) {
		paths, err := r.Tasks.Files(ctx, in.ID)
		return answer(orEmpty(paths), err)
	})
	route(r, get("/tasks/{id}/file", "getTaskFile", "Get one of a task's files"), func(ctx context.Context, in *struct {
		ID   string `path:"id"`
		Path string `query:"path" required:"true"`
	},
	) (*reply[client.TaskFile], error) {
		content, cut, err := r.Tasks.File(ctx, in.ID, in.Path)
		if strings.ContainsRune(content, 0) {
			return answer(client.TaskFile{Path: in.Path, Binary: true}, err)
		}
		return answer(client.TaskFile{Path: in.Path, Text: content, Truncated: cut}, err)
	})
}
