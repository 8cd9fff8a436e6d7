package main

import (
	"bufio"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/client"
)

// stageAgent runs the branch of cases that matches STAGE.ATTEMPT, and does any task of the board.
// A session's prompt is the note SESSION.ATTEMPT.
func (u *user) stageAgent(cases, settings string) {
	u.agent("stager", "text", `[ "$TURNLOG_MODE" != stage ] || mv "$NOTES/$turn" "$NOTES/$TURNLOG_SESSION$turn"
complete() { printf 'Done.\n{"type":"complete","data":{"artifact":"%s"}}\n' "$1"; }
case "$TURNLOG_STAGE.$TURNLOG_ATTEMPT" in
`+cases+`
*) `+writeOwnFile+`; cat "${TURNLOG_SKILLS:-/nowhere}/SKILL.md" >>"$TURNLOG_TASK.txt" || true ;;
esac`)
	path := filepath.Join(u.home, "config.toml")
	u.write(path, u.read(path)+"[compound]\n"+settings)
}

func (u *user) stage(code int, args ...string) client.Session {
	u.Helper()
	return asJSON[client.Session](u, code, append([]string{"compound"}, args...)...)
}

func (u *user) awaitSession(id string, reached func(client.Session) bool) (session client.Session) {
	u.Helper()
	u.until("session "+id, func() bool {
		var err error
		session, err = u.api().Session(u.Context(), id)
		require.NoError(u, err)
		return reached(session)
	})
	return session
}

func hasStatus(status string) func(client.Session) bool {
	return func(s client.Session) bool { return s.Status == status }
}

func isThrough(s client.Session) bool { return s.Pipeline != nil && s.Pipeline.Status == "completed" }

// stageFrames returns the names of a session's frames so far, up to one that must come.
func (u *user) stageFrames(id, last string) (names []string) {
	response, err := http.DefaultClient.Do(u.newRequest("GET", "/api/v1/events?after=0&scope="+id, ""))
	require.NoError(u, err)
	defer func() { _ = response.Body.Close() }()
	for lines := bufio.NewScanner(response.Body); !slices.Contains(names, last) && lines.Scan(); {
		if name, ours := strings.CutPrefix(lines.Text(), "event: compound-engineering:"); ours {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

func TestAnIdeaGoesThroughQuestionsAndACrashToLandedWorkAndTheNextStage(t *testing.T) {
	u := newUser(t)
	u.stageAgent(`
brainstorm.1) echo scribble >README.md; cp "$TURNLOG_SKILLS/SKILL.md" "$NOTES/skill"
  echo 'Let me ask. {"type":"question","data":{"id":"q1","type":"single_select","question":"For whom?","options":[{"id":"o","label":"Owners"},{"id":"c","label":"Clerks"}]}}' ;;
brainstorm.2) echo "$(seq 200) Still thinking."; await never ;;
brainstorm.3) tool request_confirmation '{"prompt":"Is CSV enough?"}' ;;
brainstorm.4) complete '# Export' ;;
plan.1) test -s docs/brainstorms/brainstorm-f1.md
  complete '# Export plan\n\n### Task A: Encode\n\n**Blocked by:** none\n\n### Task B: Serve\n\n**Blocked by:** Task A' ;;
debug.1) complete "$(cat B.txt)" ;;`, "")

	asked := u.stage(0, "start", "brainstorm", "Export the orders")
	assert.Equal(t, "awaiting_input", asked.Status)
	assert.Equal(t, "For whom?", asked.CurrentQuestion.Question)
	assert.Equal(t, asked.CurrentQuestion.ID, u.awaitDecision().ID)
	assert.Contains(t, u.note("skill"), "name: ce-brainstorm")
	const answerPath = "/api/v1/compound/sessions/f1/answer"
	assert.Equal(t, "409 wrong-question", u.http("POST", answerPath, `{"questionId":"q0","response":"o"}`).refusal())
	assert.Equal(t, "400 invalid-request", u.http("POST", answerPath, `{"response":"o"}`).refusal())
	assert.Contains(t, u.http("POST", answerPath, `{"questionId":"q1","response":{"value":"o","comment":"Small shops."}}`).body, `"status":"active"`)

	u.awaitSession("f1", func(s client.Session) bool { return len(s.LiveActivity) > 0 })
	u.stage(0, "answer", "f1", "--feedback", "No new libraries.", "--detach")
	u.killServer()
	u.turnlog(0, "compound", "list")
	assert.Equal(t, "The server ended during the turn.", *u.awaitSession("f1", hasStatus("interrupted")).Error)
	assert.Equal(t, "409 resume-needed", u.http("POST", answerPath, `{"response":{"feedback":"Hello?"}}`).refusal())

	assert.Equal(t, "confirm", u.stage(0, "resume", "f1").CurrentQuestion.Type)
	assert.Contains(t, u.note("f1.3"), "Answer: Owners (o)\nComment: Small shops.")
	assert.Contains(t, u.note("f1.3"), "No new libraries.")
	u.until("the turn to end", func() bool { return len(u.events("dispatch.done")) == 3 })
	assert.Equal(t, "interrupted", u.stage(0, "cancel", "f1").Status)
	assert.Equal(t, "Is CSV enough?", u.stage(0, "resume", "f1").CurrentQuestion.Question)
	done := u.stage(0, "answer", "f1", "--feedback", "Finish now.")
	assert.Contains(t, u.note("f1.4"), "Feedback: Finish now.")
	assert.Contains(t, u.note("f1.4"), "No new libraries.", "an agent without a memory is told again")
	assert.Equal(t, "# Export\n", u.read(*done.ArtifactPath))
	assert.Equal(t, "?? docs/", u.git("status", "--porcelain"))
	var kinds []string
	for _, record := range done.History {
		kinds = append(kinds, record.Kind)
	}
	assert.Equal(t, "message activity question answer activity guidance activity question answer activity complete", strings.Join(kinds, " "))
	assert.Equal(t, "Let me ask.", done.History[1].Activity[0].Text)
	assert.JSONEq(t, `{"questionId":"f1@d1","answer":{"value":"o","comment":"Small shops."}}`, done.History[3].Text)

	assert.Equal(t, "plan:docs/plans/plan-f2.md", u.stage(0, "start", done.NextStage, "--from", "f1").ArtifactID)
	assert.Contains(t, u.note("f2.1"), "<artifact>\n# Export\n</artifact>")
	assert.Contains(t, u.turnlog(0, "compound", "run", "f2"), "`turnlog compound show f2` names it")
	assert.Equal(t, []string{"A COMMITTED 1", "B COMMITTED 1"}, states(u.run(0, "status", "r1")))
	assert.Equal(t, &client.Pipeline{CurrentStage: "compound", Status: "completed", Runs: []string{"r1", "r2"}}, u.awaitSession("f2", isThrough).Pipeline)
	assert.Contains(t, u.note("compound.1"), "docs/solutions/compound-f2.md")
	assert.Equal(t, []string{"A.txt", "B.txt", "README.md", "compound.txt"}, u.files("turnlog/r2"))
	assert.Contains(t, u.git("show", "turnlog/r2:compound.txt"), "name: ce-compound")
	assert.Equal(t, []string{"session-turn", "session-completed", "pipeline-advanced", "pipeline-completed"}, u.stageFrames("f2", "pipeline-completed"))
	assert.Subset(t, u.stageFrames("f1", "session-completed"), []string{"session-question", "session-interrupted"})
	assert.Equal(t, "B\n", u.read(*u.stage(0, "start", "debug", "--from", "f2").ArtifactPath), "it reads what has landed")
	u.turnlog(0, "merge", "r2")
	u.commit("B.txt", "Edited since.\n")
	assert.Equal(t, "Edited since.\n", u.read(*u.stage(0, "start", "debug", "--from", "f2").ArtifactPath), "and once that is merged, the checkout")
	assert.Contains(t, u.turnlog(0, "skill", "list"), "ce-plan")
	u.until("the worktrees to go", func() bool { return !strings.Contains(u.git("worktree", "list"), "\n") })
}

func TestDerivedTasksAreCreatedOnceAndASweepConvergesWithoutHooks(t *testing.T) {
	u := newUser(t)
	u.stageAgent(`
work.1) echo '{"type":"complete","data":{"artifact":"# Work","tasks":[{"id":"A","description":"a","dependsOn":["A"]}]}}' ;;
work.2) echo "$TURNLOG_SESSION" >"$NOTES/at2"; await go
  tool complete_stage '{"artifact":"# Too early"}' ;;
work.3) tool complete_stage '{"artifact":"# Work","tasks":[{"id":"A","description":"a"},{"description":" "},{"id":"B","description":"b","dependsOn":["A"]}]}'
  echo handed >"$NOTES/at3"; await never ;;
idle.1) await never ;;`, `reconcileOnHooks = false
default_model_id = "big"
enabled_stages = ["work", "review", "idle"]
[compound.stages.review]
skill_id = "ce-debug"
artifact_location = "docs/reviews"
[compound.stages.idle]
skill_id = "ce-debug"
artifact_location = "IDLE.md"
standalone = true
`)
	assert.Contains(t, u.turnlog(1, "compound", "start", "plan"), "not among enabled_stages")
	assert.Contains(t, *u.stage(1, "start", "work").Error, "dependency cycle")
	u.stage(0, "resume", "f1", "--detach")
	u.note("at2")
	assert.Contains(t, u.note("f1.2"), "dependency cycle")
	u.stage(0, "answer", "f1", "--feedback", "Add B too.", "--detach")
	u.signal("go")
	u.note("at3")
	u.killServer()

	u.turnlog(0, "compound", "list")
	session := u.awaitSession("f1", hasStatus("completed"))
	assert.Equal(t, "# Work\n", u.read("docs/work/work-f1.md"), "what was handed in outlives a crash, and no guidance slips past it")
	assert.Equal(t, "big", session.Model)
	assert.Equal(t, []string{"A COMMITTED 1", "B COMMITTED 1"}, states(u.run(0, "wait", "r1")))
	assert.Equal(t, []string{"A"}, u.task("r1.B").Deps)
	assert.Equal(t, "running", u.stage(0, "show", "f1").Pipeline.Status)

	u.turnlog(0, "compound", "discard", "f1")
	assert.Equal(t, "404 session-not-found", u.http("GET", "/api/v1/compound/sessions/f1", "").refusal())
	assert.Equal(t, "409 session-not-waiting", u.http("POST", "/api/v1/compound/sessions/f1/answer", `{"questionId":"q","response":true}`).refusal())
	sweep := func() client.Sweep { return asJSON[client.Sweep](u, 0, "compound", "reconcile") }
	first := sweep()
	assert.Equal(t, []int{1, 1, 1}, []int{first.Inspected, first.Advanced, first.TasksCreated})
	assert.Zero(t, sweep().TasksCreated)
	assert.Equal(t, []string{"review COMMITTED 1"}, states(u.run(0, "wait", "r2")))
	assert.Contains(t, u.note("review.1"), "docs/reviews/review-f1.md")
	assert.Contains(t, u.http("GET", "/api/v1/compound/links?taskId=r1.B", "").body, `"cePipelineId":"f1","ceStageId":"work"`)
	links, err := u.api().SessionLinks(t.Context(), "f1")
	require.NoError(t, err)
	assert.Len(t, links, 3)

	require.Equal(t, 201, u.http("POST", "/api/v1/compound/sessions", `{"stage":"idle","turnIntervalMs":1}`).status)
	assert.Contains(t, *u.awaitSession("f2", hasStatus("interrupted")).Error, "no sign of life")
}

func TestAnArtifactCanBeUndoneAndNeverReplacesAPersonsFile(t *testing.T) {
	u := newUser(t)
	u.stageAgent(`strategy.1) complete "# By $TURNLOG_SESSION" ;;`, "")
	u.stage(0, "start", "strategy")
	second := u.stage(0, "start", "strategy")
	assert.Equal(t, "# By f2\n", u.read("STRATEGY.md"), "nobody had edited the first")
	assert.Contains(t, u.turnlog(0, "diff", second.ArtifactTurn), "-# By f1\n+# By f2")

	undone := u.undo(0, second.ArtifactTurn)
	assert.Equal(t, "# By f1\n", u.read("STRATEGY.md"))
	assert.True(t, u.undo(0, "f2").Repeat)
	assert.Equal(t, []string{"STRATEGY.md"}, u.undo(0, undone.ID).Restored)
	assert.Equal(t, "# By f2\n", u.read("STRATEGY.md"))

	u.write("STRATEGY.md", "# Mine\n")
	assert.Len(t, u.undo(0, "f2").Skipped, 1)
	assert.Equal(t, "strategy:STRATEGY-f3.md", u.stage(0, "start", "strategy").ArtifactID)
	assert.Equal(t, "# Mine\n", u.read("STRATEGY.md"))

	u.write("docs/solutions/db/locks.md", "# Locks <script>alert(1)</script>\n")
	u.write(filepath.Join(u.notes, "private.md"), "private")
	require.NoError(t, os.Symlink(filepath.Join(u.notes, "private.md"), u.path("CONCEPTS.md")))
	hub := asJSON[client.Hub](u, 0, "compound", "artifacts")
	assert.Equal(t, []int{3, 1}, []int{hub.TotalArtifacts, hub.TotalErrors})
	const artifacts = "/api/v1/compound/artifacts/"
	preview := u.http("GET", artifacts+"solution%3Adocs%2Fsolutions%2Fdb%2Flocks.md/preview.html", "")
	assert.Contains(t, preview.body, "<h1>Locks &lt;script&gt;")
	assert.Contains(t, preview.header.Get("Content-Security-Policy"), "sandbox")
	assert.Equal(t, "422 artifact-unreadable", u.http("GET", artifacts+"concepts:CONCEPTS.md", "").refusal())
	assert.Equal(t, "404 artifact-not-found", u.http("GET", artifacts+"plan:docs%2Fplans%2F..%2F..%2FREADME.md", "").refusal())
	assert.Equal(t, "422 invalid-plan", u.http("POST", artifacts+"strategy:STRATEGY.md/run", "").refusal())

	u.until("the worktrees to go", func() bool { return !strings.Contains(u.git("worktree", "list"), "\n") })
	assert.NotEmpty(t, u.git("for-each-ref", "refs/turnlog"))
	assert.Len(t, asJSON[client.Garbage](u, 0, "gc", "--older-than", "0s", "--yes").Runs, 3)
	assert.Empty(t, u.git("for-each-ref", "refs/turnlog"))
	assert.Equal(t, []string{"STRATEGY-f3.md"}, u.undo(0, "f3").Removed)
	assert.NoFileExists(t, u.path("STRATEGY-f3.md"))
}

func TestARealAgentAsksAndCompletesAStage(t *testing.T) {
	type object = map[string]any
	u := newUser(t)
	name := u.install(agenttest.Claude, func(request agenttest.Request) agenttest.Reply {
		if strings.Contains(request.Prompt, "Answer: Owners") {
			return agenttest.Steps(agenttest.CallTool("complete_stage", object{"artifact": "# For owners"}))(request)
		}
		return agenttest.Steps(
			agenttest.Shell("grep name: .claude/skills/ce-brainstorm/SKILL.md"),
			agenttest.CallTool("ask_user_questions", object{"questions": []object{{"prompt": "For whom?", "options": []object{{"label": "Owners"}}}}}),
		)(request)
	})
	assert.Equal(t, "For whom?", u.stage(0, "start", "brainstorm", "Export", "--agent", name).CurrentQuestion.Question)
	done := u.stage(0, "answer", "f1", "owners")
	assert.Equal(t, "# For owners\n", u.read("docs/brainstorms/brainstorm-f1.md"))
	looked := done.History[1].Activity[0]
	assert.True(t, looked.Kind == "tool" && looked.Done && !looked.IsError, "%+v", looked)
}
