package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"github.com/turnlog/turnlog/adapters/logfile"
)

const jsonLines = "application/jsonl"

func (r router) routeLogExport() {
	export := get("/log/export", "exportLog", "Stream the whole log, from one snapshot")
	export.Responses = map[string]*huma.Response{"200": {
		Description: "One event a line, and then a closing line with the count and head. Without that line, the export has failed.",
		Content:     map[string]*huma.MediaType{jsonLines: {Schema: &huma.Schema{Type: huma.TypeString}}},
	}}
	route(r, export, func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(c huma.Context) { r.export(ctx, humaecho.UnwrapV4(c).Response()) }}, nil
	})
}

func (a *API) export(ctx context.Context, w http.ResponseWriter) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.Closing, cancel)()
	w.Header().Set("Content-Type", jsonLines)
	w.Header().Set("Content-Disposition", `attachment; filename="turnlog-`+a.Log.ID()+`.jsonl"`)
	if err := logfile.Write(impatient{w}, a.Log.All(ctx)); err != nil {
		if ctx.Err() == nil {
			a.Logger.Error("an export failed", "error", err)
		}
		panic(http.ErrAbortHandler) // The status has gone out, so only a broken connection can tell.
	}
}

// impatient drops a client that has stopped reading, since its snapshot holds back the database's vacuum.
type impatient struct{ http.ResponseWriter }

func (w impatient) Write(p []byte) (int, error) {
	controller := http.NewResponseController(w.ResponseWriter)
	if err := controller.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(p)
}
