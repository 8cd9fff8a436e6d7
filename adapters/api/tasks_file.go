package api

import (
	"context"
	"strings"

	"github.com/turnlog/turnlog/adapters/client"
)

func (r router) routeTasksFile() {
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
