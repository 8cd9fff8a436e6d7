package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/git"
	"github.com/turnlog/turnlog/adapters/logfile"
	"github.com/turnlog/turnlog/domain/audit"
	"github.com/turnlog/turnlog/projections"
	"github.com/turnlog/turnlog/projections/runsummary"
)

const jsonLines = "application/jsonl"

func (r router) audit() {
	export := get("/log/export", "exportLog", "Stream the whole log, from one snapshot")
	export.Responses = map[string]*huma.Response{"200": {
		Description: "One event a line, and then a closing line with the count and head. Without that line, the export has failed.",
		Content:     map[string]*huma.MediaType{jsonLines: {Schema: &huma.Schema{Type: huma.TypeString}}},
	}}
	route(r, export, func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(c huma.Context) { r.export(ctx, humaecho.UnwrapV4(c).Response()) }}, nil
	})
	route(r, get("/log/verify", "verifyLog", "Check that the log is as it was written"), r.verify)
	route(r, get("/log/import", "getLogImport", "Say what was imported, and which runs wait to be resumed"), r.imported)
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

func (a *API) verify(ctx context.Context, in *struct {
	Repo string `query:"repo" doc:"The absolute path of a repository, whose commits' trailers the log must agree with."`
},
) (_ *reply[client.LogVerdict], err error) {
	var anchors []audit.Anchor
	if in.Repo != "" {
		if err := needAbsolute("repo", in.Repo); err != nil {
			return nil, err
		}
		// Before the snapshot, so that no commit is newer than it.
		if anchors, err = git.Anchors(ctx, in.Repo, a.Env); err != nil {
			return nil, err
		}
	}
	verdict, err := audit.Verify(a.Log.All(ctx), anchors)
	return answer(ViewVerdict(verdict), err)
}

func (a *API) imported(ctx context.Context, _ *struct{}) (*reply[client.LogImport], error) {
	view := client.LogImport{Count: int64(a.Runs.Imported), Dormant: []string{}}
	a.await(ctx, runsummary.Table.Name, 0)
	unfinished, _, err := runsummary.Table.List(ctx, a.Log.DB(), projections.Query{OnlyOpen: true})
	for _, summary := range unfinished {
		if dormant, err := a.Runs.Dormant(ctx, summary.ID); err != nil {
			return nil, err
		} else if dormant {
			view.Dormant = append(view.Dormant, summary.ID)
		}
	}
	return answer(view, err)
}

// ViewVerdict is shared with the check of an export, which needs no server.
func ViewVerdict(v audit.Verdict) client.LogVerdict {
	view := client.LogVerdict{OK: v.Fault == nil, Log: v.Log, Count: int64(v.Count), Head: v.Head, Purged: v.Purged, Commits: v.Anchors}
	if v.Fault != nil {
		view.Position, view.Problem = int64(v.Fault.Position), v.Fault.Problem
	}
	return view
}
