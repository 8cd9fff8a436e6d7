package agent

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/executor"
	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/agent"
)

var acpPrograms = []string{agenttest.Claude, agenttest.Codex, agenttest.Opencode}

func eachProgram(t *testing.T, programs []string, test func(t *testing.T, program string)) {
	t.Parallel()
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			test(t, program)
		})
	}
}

// realTurn is an unattended turn of a real program in a linked worktree.
func realTurn(t *testing.T, program string, script agenttest.Script) conversation.Turn {
	turn := newTurn(t, "")
	turn.Env = agenttest.Env(t, program, agenttest.Serve(t, script))
	var err error
	turn.Agent.Program, err = Resolve(agenttest.AgentName(program), nil, turn.Env)
	require.NoError(t, err)
	require.Equal(t, slices.Contains(acpPrograms, program), turn.Agent.Protocol == agent.ACP)

	git(t, turn, "init")
	git(t, turn, "commit", "--allow-empty", "-m", "Start")
	worktree := filepath.Join(t.TempDir(), "worktree")
	git(t, turn, "worktree", "add", worktree)
	turn.Workspace = executor.Local{Dir: worktree, Marker: worktree}
	return turn
}

func git(t *testing.T, turn conversation.Turn, args ...string) string {
	command := exec.Command("git", args...)
	command.Dir, command.Env = turn.Workspace.Root(), turn.Env
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// serveTools offers the tool "greet" to whoever has the token.
func serveTools(t *testing.T) conversation.ToolServer {
	const token = "tool-token-5e1f"
	server := mcp.NewServer(&mcp.Implementation{Name: "turnlog"}, nil)
	type greeting struct {
		Name string `json:"name"`
	}
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, func(_ context.Context, _ *mcp.CallToolRequest, in greeting) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Hello, " + in.Name}}}, nil, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(w, "no token", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	return conversation.ToolServer{URL: listener.URL, Token: token}
}

func TestRealProgramWorksUnattendedAndResumes(t *testing.T) {
	models := map[string]struct{ chosen, requested string }{
		agenttest.Claude: {"haiku", "haiku"}, agenttest.ClaudeJSON: {"haiku", "haiku"},
		agenttest.Codex: {"gpt-6.2-sol", "gpt-6.2-sol"}, agenttest.CodexJSON: {"second", "second"},
		agenttest.Opencode: {"scripted/second", "second"}, agenttest.Pi: {"scripted/second", "second"},
	}
	eachProgram(t, agenttest.Programs, func(t *testing.T, program string) {
		registry := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(registry.Close)
		install := `mkdir -p "$HOME/cache" && node -e 'fetch("` + registry.URL + `").then(r => console.log(r.status))' > "$HOME/cache/status" && git add . && git commit -qm Greet`
		work := agenttest.Steps(agenttest.Write("hello.txt", "hello\n"), agenttest.Shell(install))
		var latest atomic.Pointer[agenttest.Request]
		turn := realTurn(t, program, func(request agenttest.Request) agenttest.Reply {
			latest.Store(&request)
			if request.Prompt == "Do the task." {
				return work(request)
			}
			return agenttest.Say("Again.")
		})
		turn.Agent.Model = models[program].chosen

		result, seen := drive(t, turn)
		requireOutcome(t, agent.Completed, result)
		assert.Equal(t, []string{"Write(hello.txt)", "Bash(" + install + ")"}, seen.calls)
		assert.Empty(t, seen.failed)
		assert.Equal(t, "hello\n", git(t, turn, "show", "HEAD:hello.txt"))
		assert.Equal(t, "Done.", result.Reply)
		assert.Contains(t, latest.Load().Model, models[program].requested)
		if program != agenttest.Opencode { // It counts its last request only.
			assert.GreaterOrEqual(t, seen.usage.TotalTokens, int64(360))
		}

		// Twice, because Claude's running total of cost goes wrong on a second resume.
		turn.Prompt, turn.Recap = "Once more.", "The story so far."
		for range 2 {
			turn.Session = result.Session
			result, seen = drive(t, turn)
			requireOutcome(t, agent.Completed, result)
			assert.True(t, seen.resumed)
			assert.Equal(t, "Once more.", latest.Load().Prompt)
			assert.Contains(t, latest.Load().History, "Do the task.")
			assert.Contains(t, latest.Load().Model, models[program].requested)
			assert.Equal(t, "Again.", seen.text.String())
			assert.Empty(t, seen.calls)
			assertOneRequest(t, program, seen)
		}

		turn.Session = agent.Session{ID: "00000000-0000-4000-8000-000000000000", Cost: 9}
		result, seen = drive(t, turn)
		requireOutcome(t, agent.Completed, result)
		assert.False(t, seen.resumed)
		assert.Equal(t, "The story so far.\n\nOnce more.", latest.Load().Prompt)
		assert.NotEqual(t, turn.Session.ID, result.Session.ID)
	})
}

func assertOneRequest(t *testing.T, program string, seen *witness) {
	t.Helper()
	switch agenttest.AgentName(program) {
	case agenttest.Claude: // A request for a title may be counted too.
		assert.Contains(t, []int64{120, 240}, seen.usage.TotalTokens)
		assert.Positive(t, seen.cost())
	case agenttest.Codex:
		assert.Equal(t, agent.Usage{TotalTokens: 120, InputTokens: 100, OutputTokens: 20}, seen.usage)
	default:
		assert.EqualValues(t, 120, seen.usage.TotalTokens)
		assert.InDelta(t, 0.0006, seen.cost(), 1e-9)
	}
}

func TestRealProgramCallsTurnlogsToolsUnasked(t *testing.T) {
	eachProgram(t, []string{agenttest.Claude, agenttest.Codex, agenttest.Opencode, agenttest.ClaudeJSON, agenttest.CodexJSON}, func(t *testing.T, program string) {
		tools := serveTools(t)
		var commandLines atomic.Value
		turn := realTurn(t, program, func(request agenttest.Request) agenttest.Reply {
			if len(request.Results) == 0 {
				return agenttest.CallTool("greet", map[string]any{"name": "Ada"})
			}
			processes, err := exec.Command("ps", "-Aww", "-o", "args").Output()
			assert.NoError(t, err)
			commandLines.Store(string(processes))
			return agenttest.Say("Done.")
		})
		turn.Tools, turn.Agent.Permissions = tools, agent.Ask
		// The user has a proxy that refuses everything, and has given Codex the operator's tools under the obvious name.
		proxy := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(proxy.Close)
		turn.Env = append(turn.Env, "HTTP_PROXY="+proxy.URL, "NO_PROXY=localhost")
		if agenttest.AgentName(program) == agenttest.Codex {
			configure := exec.Command("sh", "-c", `printf '[mcp_servers.turnlog]\ncommand = "true"\n' >>~/.codex/config.toml`)
			configure.Env = turn.Env
			require.NoError(t, configure.Run())
		}

		result, seen := drive(t, turn)
		requireOutcome(t, agent.Completed, result)
		assert.Equal(t, []string{"turnlog_agent.greet(Ada)"}, seen.calls)
		assert.Equal(t, []string{"Hello, Ada"}, seen.results)
		assert.Empty(t, seen.asked)
		assert.Empty(t, seen.questions)
		assert.False(t, strings.Contains(commandLines.Load().(string), tools.Token), "the token is on a command line")
	})
}

func TestRealProgramDoesOnlyWhatIsPermitted(t *testing.T) {
	eachProgram(t, agenttest.Programs, func(t *testing.T, program string) {
		turn := realTurn(t, program, agenttest.Steps(agenttest.Write("allowed.txt", "yes\n"), agenttest.Write("refused.txt", "no\n")))
		turn.Agent.Permissions = agent.Ask
		seen := &witness{permit: func(_ context.Context, call conversation.ToolCall) bool { return call.Argument == "allowed.txt" }}

		result := Drive(t.Context(), turn, seen)
		assert.NoFileExists(t, filepath.Join(turn.Workspace.Root(), "refused.txt"))
		if turn.Agent.Protocol != agent.ACP {
			requireOutcome(t, agent.Completed, result)
			assert.NoFileExists(t, filepath.Join(turn.Workspace.Root(), "allowed.txt"))
			assert.Contains(t, seen.notices[0], "cannot ask for permission")
			return
		}
		assert.FileExists(t, filepath.Join(turn.Workspace.Root(), "allowed.txt"))
		require.Equal(t, []string{"Write(allowed.txt)", "Write(refused.txt)"}, seen.askedLabels())
		assert.True(t, seen.asked[0].Edits)
		if program == agenttest.Claude { // Only Claude's model is told, and goes on.
			requireOutcome(t, agent.Completed, result)
			return
		}
		requireOutcome(t, agent.Failed, result)
		assert.Contains(t, result.Reason, "permission for Write(refused.txt) was refused")
	})
}

func TestRealProgramPutsItsOwnQuestion(t *testing.T) {
	eachProgram(t, []string{agenttest.Claude, agenttest.Codex}, func(t *testing.T, program string) {
		turn := realTurn(t, program, func(request agenttest.Request) agenttest.Reply {
			if len(request.Results) == 0 {
				return agenttest.AskNatively("Which colour?", "Red", "Blue")
			}
			return agenttest.Say(request.Results[0])
		})
		seen := &witness{answer: "Blue"}

		result := Drive(t.Context(), turn, seen)
		requireOutcome(t, agent.Completed, result)
		require.Len(t, seen.questions, 1)
		assert.Equal(t, "Which colour?", seen.questions[0].Prompt)
		assert.Equal(t, agent.SingleChoice, seen.questions[0].Kind)
		assert.Contains(t, result.Reply, "Blue")

		result, _ = drive(t, turn)
		requireOutcome(t, agent.Completed, result)
		assert.NotContains(t, result.Reply, "Blue")
	})
}
