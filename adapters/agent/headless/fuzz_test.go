package headless

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/agent/output"
	"github.com/turnlog/turnlog/adapters/agent/report"
	"github.com/turnlog/turnlog/adapters/executor"
	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/provider"
)

func FuzzStream(f *testing.F) {
	protocols := []agent.Protocol{agent.ClaudeJSON, agent.CodexJSON, agent.CursorJSON, agent.PiJSON}
	for i, seed := range []string{
		`{"type":"system","subtype":"init","session_id":"s","model":"m"}
{"type":"assistant","message":{"id":"1","usage":{"input_tokens":9},"content":[{"type":"text","text":"é"},{"type":"tool_use","id":"t","name":"Edit","input":{"file_path":"/w/a"}}]}}
{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1893499200}}
{"type":"result","is_error":true,"result":"429","total_cost_usd":1e2,"usage":{"output_tokens":3}}`,
		`{"type":"thread.started","thread_id":"s"}
{"type":"item.completed","item":{"id":"1","type":"file_change","changes":[{"path":"a","kind":"add"}]}}
{"type":"turn.completed","usage":{"input_tokens":9,"cached_input_tokens":2,"output_tokens":1}}`,
		`{"type":"tool_call","subtype":"started","call_id":"1","tool_call":{"function":{"name":"f","arguments":"{\"command\":\"ls\"}"}}}
{"type":"result","usage":{"inputTokens":9,"cacheReadTokens":1}}`,
		`{"type":"message_update","assistantMessageEvent":{"type":"text_delta","delta":"a"}}
{"type":"message_end","message":{"role":"assistant","stopReason":"length","usage":{"input":9,"cost":{"total":1e2}}}}`,
	} {
		f.Add(uint8(i), seed)
	}
	f.Add(uint8(0), `{"type":"result","total_cost_usd":1e999,"usage":{"input_tokens":1}}`)
	f.Add(uint8(2), `{"type":"result","usage":{"inputTokens":9}}`+"\n"+`{"type":"result","usage":{"inputTokens":-9223372036854775808}}`)
	f.Add(uint8(0), `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1893499200000}}`)
	f.Fuzz(func(t *testing.T, which uint8, printed string) {
		witness := &agenttest.Witness{T: t}
		_, reporter := report.New(t.Context(), conversation.Turn{Workspace: executor.Local{Dir: "/w"}}, witness)
		lines := output.Objects(nil, formats[protocols[which%4]].parser(&stream{Reporter: reporter}))
		_, _ = lines.Write([]byte(printed))
		require.NoError(t, lines.Close())
		summary := reporter.Close()
		waits, err := provider.Limit{Now: time.Now(), ResetAt: summary.RetryAt}.Decide(provider.State{})
		require.NoError(t, err)
		witness.Storable([]any{summary.Session, waits})
	})
}
