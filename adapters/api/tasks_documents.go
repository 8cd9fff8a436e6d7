package api

import (
	"context"
	"mime"
	"slices"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/projections/board"
)

func (r router) routeTasksDocuments() {
	route(r, past(get("/tasks/{id}/documents/{name}", "getTaskDocument", "Get what an agent wrote or attached")), r.document)
}

func (a *API) document(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Name string `path:"name"`
},
) (*download, error) {
	row, err := a.worker(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(row.Documents, func(d board.Document) bool { return d.Name == in.Name })
	if at < 0 {
		return nil, domain.NotFound("document-not-found", "task %s has no document %q", in.ID, in.Name)
	}
	document, contentType := row.Documents[at], "text/plain; charset=utf-8"
	if document.IsFile {
		contentType = "application/octet-stream"
	}
	texts, err := a.Store.Texts(ctx, document.At)
	return &download{contentType, mime.FormatMediaType("attachment", map[string]string{"filename": in.Name}), []byte(texts[document.At])}, err
}
