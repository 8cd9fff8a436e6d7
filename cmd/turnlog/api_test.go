package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmaxmax/go-sse"

	"github.com/turnlog/turnlog/adapters/client"
)

type answer struct {
	status int
	header http.Header
	body   string
}

// newRequest has the operator's token, unless headers, which come in pairs, say otherwise.
func (u *user) newRequest(method, path, body string, headers ...string) *http.Request {
	return u.requestTo(u.server().URL, u.server().Token, method, path, body, headers...)
}

func (u *user) requestTo(url, token, method, path, body string, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(u.Context(), method, url+path, strings.NewReader(body))
	require.NoError(u, err)
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return request
}

func (u *user) http(method, path, body string, headers ...string) answer {
	return u.answerOf(http.DefaultClient.Do(u.newRequest(method, path, body, headers...))) //nolint:bodyclose // It does.
}

func (u *user) answerOf(response *http.Response, err error) answer {
	require.NoError(u, err)
	defer func() { _ = response.Body.Close() }()
	read, err := io.ReadAll(response.Body)
	require.NoError(u, err)
	return answer{response.StatusCode, response.Header, string(read)}
}

func (a answer) refusal() string {
	var refusal client.Error
	_ = json.Unmarshal([]byte(a.body), &refusal)
	return fmt.Sprint(a.status, " ", refusal.Code)
}

func TestEveryRouteNeedsTheTokenAndRefusesOtherSites(t *testing.T) {
	u := newUser(t)
	u.turnlog(0, "runs")
	var document struct{ Paths map[string]map[string]any }
	require.NoError(t, json.Unmarshal([]byte(u.http("GET", "/api/v1/openapi.json", "").body), &document))
	require.Contains(t, document.Paths, "/events")
	for path, methods := range document.Paths {
		for method := range methods {
			method, path := strings.ToUpper(method), "/api/v1"+strings.NewReplacer("{", "", "}", "").Replace(path)
			assert.Equal(t, "401 unauthorized", u.http(method, path, "", "Authorization", "").refusal(), path)
			assert.Equal(t, "403 foreign-origin", u.http(method, path, "", "Origin", "http://localhost:1").refusal(), path)
			assert.Equal(t, "403 foreign-host", u.http(method, path, "", "Host", "rebound.example").refusal(), path)
		}
	}
	for _, path := range []string{"/mcp", "/metrics", "/healthz", "/readyz", "/sign-in", "/"} {
		assert.Equal(t, "403 foreign-origin", u.http("GET", path, "", "Origin", "null").refusal(), path)
		assert.Equal(t, "403 foreign-host", u.http("GET", path, "", "Host", "rebound.example").refusal(), path)
	}
	assert.Equal(t, 200, u.http("GET", "/healthz", "", "Authorization", "").status)
	assert.Equal(t, 200, u.http("GET", "/api/v1/runs", "", "Origin", u.server().URL).status)
}

func TestBadRequestsGetAClearRefusal(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await go`)
	u.start(u.plan("1", "2 1"))
	start := func(fields string) string { return fmt.Sprintf(`{"repo":%q,%s}`, u.repo, fields) }
	for _, c := range [][4]string{
		{"GET", "/nothing", "", "404 not-found"},
		{"GET", "/runs/r9", "", "404 run-not-found"},
		{"GET", "/runs/%00", "", "400 invalid-request"},
		{"GET", "/runs?limit=0", "", "400 invalid-request"},
		{"GET", "/events?after=soon", "", "400 invalid-request"},
		{"GET", "/tasks/r1.9/activity", "", "404 task-not-found"},
		{"GET", "/tasks/r1.2/prompt", "", "404 no-prompt"},
		{"GET", "/tasks/r1.2/transcript", "", "404 no-transcript"},
		{"POST", "/runs", "{", "400 invalid-request"},
		{"POST", "/runs", start(`"planText":"no tasks"`), "422 invalid-plan"},
		{"POST", "/runs", start(`"planText":"- [ ] a","parallel":0`), "400 invalid-limit"},
		{"POST", "/runs", start(`"planText":"- [ ] a","gate":"true"`), "400 invalid-request"},
		{"POST", "/runs/r9/pause", "", "404 run-not-found"},
		{"POST", "/tasks/r1.9/steer", `{"text":"x"}`, "404 task-not-found"},
		{"POST", "/tasks/r1.1/steer", `{"text":" ","restart":false}`, "400 invalid-steer"},
		{"POST", "/tasks/r1.2/steer", `{"restart":true}`, "409 task-not-restartable"},
		{"POST", "/decisions/r1.1@d1/answer", `true`, "404 decision-not-found"},
	} {
		assert.Equal(t, c[3], u.http(c[0], "/api/v1"+c[1], c[2]).refusal(), c)
	}
	for _, answer := range []string{`{"answer":true}`, `{"value":true,"comment":1}`} {
		wrong := u.http("POST", "/api/v1/decisions/r1.1@d1/answer", answer)
		assert.Equal(t, "400 invalid-request", wrong.refusal())
		assert.Contains(t, wrong.body, "an answer has only the fields")
	}
	assert.Equal(t, "413 request-too-large", u.http("POST", "/api/v1/runs", strings.Repeat(" ", 25<<20), "Expect", "100-continue").refusal())
	assert.JSONEq(t, `{"taskId":"r1.2","entries":[],"nextSince":0,"total":0}`, u.http("GET", "/api/v1/tasks/r1.2/activity", "").body)
	assert.Contains(t, u.http("GET", "/api/v1/tasks/r1.2", "").body, `"attempt":0,"usage":null,"agentLog":null,"toolCalls":null,"idleSeconds":null`)
}

func TestARepeatedIdempotencyKeyGetsTheFirstResult(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `await go`)
	u.turnlog(0, "runs")
	var repeats sync.WaitGroup
	for range 5 {
		repeats.Go(func() {
			started := u.http("POST", "/api/v1/runs", fmt.Sprintf(`{"repo":%q,"planText":"- [ ] a"}`, u.repo), "Idempotency-Key", "k")
			assert.Contains(t, started.body, `"id":"r1"`)
			steered := u.http("POST", "/api/v1/tasks/r1.1/steer", `{"text":"once"}`, "Idempotency-Key", "k")
			assert.JSONEq(t, `{"ok":true,"id":"s-1","queued":true,"restart":false}`, steered.body)
			assert.NotEmpty(t, steered.header.Get("Turnlog-Position"))
		})
	}
	repeats.Wait()
	assert.Len(t, u.events("run.start", "steer.requested"), 2)
}

func TestTheStreamResumesWithNoGapAndNoRepeat(t *testing.T) {
	u := newUser(t)
	u.agent("a", "text", `head -c 3000000 /dev/zero | tr '\0' x; `+writeOwnFile)
	u.turnlog(0, "runs")
	// This client never reads, and gets far more than its socket holds.
	stalled, err := http.DefaultClient.Do(u.newRequest("GET", "/api/v1/events", ""))
	require.NoError(t, err)
	defer func() { _ = stalled.Body.Close() }()
	u.start(u.plan("1", "2", "3 1 2"))

	var seen []string
	last, done := "0", false
	for !done {
		response, err := http.DefaultClient.Do(u.newRequest("GET", "/api/v1/events?scope=r1&after=0", "", "Last-Event-ID", last))
		require.NoError(t, err)
		for frame, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: 16 << 20}) {
			require.NoError(t, err)
			if frame.Type == "summary" {
				if done = strings.Contains(frame.Data, `"text":"run done"`) && strings.HasSuffix(seen[len(seen)-1], "run.done"); done {
					break
				}
				continue
			}
			last, seen = frame.LastEventID, append(seen, frame.LastEventID+" "+frame.Type)
			if len(seen)%7 == 0 && frame.Type != "run.done" {
				break
			}
		}
		require.NoError(t, response.Body.Close())
	}
	var logged []string
	for _, event := range asJSON[[]client.Event](u, 0, "log", "show", "--scope", "r1") {
		logged = append(logged, fmt.Sprint(event.Position, " ", event.Type))
	}
	assert.Equal(t, logged, seen)

	picked := asJSON[[]client.Event](u, 0, "log", "show", "--scope", "r1", "--type", "landing.*,run.done")
	require.Len(t, picked, 7)
	for event, err := range u.api().Events(t.Context(), 0, "r1", "landing.*", "run.done") {
		require.NoError(t, err)
		require.Equal(t, picked[0], event, "the stream and the log take one filter")
		if picked = picked[1:]; len(picked) == 0 {
			break
		}
	}
	assert.Equal(t, `</api/v1/log?after=2&limit=2>; rel="next"`, u.http("GET", "/api/v1/log?limit=2", "").header.Get("Link"))
	assert.Empty(t, u.http("GET", "/api/v1/board?limit=3", "").header.Get("Link"))
	assert.Contains(t, u.http("GET", "/api/v1/board?limit=2", "").header.Get("Link"), "after=")
}

func TestProjectsAndAgentsAreResources(t *testing.T) {
	u := newUser(t)
	u.turnlog(0, "runs")
	ctx, api := t.Context(), u.api()
	project, err := api.AddProject(ctx, client.AddProject{Path: u.repo})
	require.NoError(t, err)
	assert.Equal(t, client.Project{ID: "p1", Name: "l'été projet", Path: u.repo}, project)
	_, err = api.DefineAgent(ctx, client.DefineAgent{Name: "mine", Command: []string{"sh", "-c", "echo $WORD >word"}, Env: map[string]string{"WORD": "from-the-definition"}})
	require.NoError(t, err)

	task, err := api.AddTask(ctx, client.AddTask{Text: "Write a word", RunOptions: client.RunOptions{Project: "p1", Agent: "mine"}})
	require.NoError(t, err)
	u.run(0, "wait", task.Run)
	assert.Equal(t, "from-the-definition", u.git("show", "turnlog/r1:word"))
	assert.NotContains(t, u.turnlog(0, "log", "show", "--json")+u.http("GET", "/api/v1/agents", "").body, "from-the-definition")
	prompt, err := api.Prompt(ctx, task.ID)
	require.NoError(t, err)
	assert.Contains(t, prompt.Prompt, "Write a word")

	require.NoError(t, api.RemoveAgent(ctx, "mine"))
	require.NoError(t, api.RemoveProject(ctx, "p1"))
	assert.Equal(t, "404 agent-not-found", u.http("GET", "/api/v1/agents/mine", "").refusal())
	projects, err := api.Projects(ctx)
	require.NoError(t, err)
	assert.Empty(t, projects)
}
