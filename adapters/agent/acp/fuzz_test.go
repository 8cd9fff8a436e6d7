package acp

import (
	"encoding/json"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/agent/output"
	"github.com/turnlog/turnlog/adapters/agent/report"
	"github.com/turnlog/turnlog/adapters/executor"
	"github.com/turnlog/turnlog/commands/conversation"
)

func FuzzUpdates(f *testing.F) {
	f.Add(`{"sessionUpdate":"agent_message_chunk","messageId":"1","content":{"text":"é"}}
{"sessionUpdate":"tool_call","toolCallId":"t","title":"ls","kind":"edit","rawInput":{"command":["a","b"]},"locations":[{"path":"/w/a"}]}
{"sessionUpdate":"tool_call_update","toolCallId":"t","status":"failed","content":[{"type":"content","content":{"type":"text","text":"no"}}]}
{"sessionUpdate":"usage_update","used":9,"cost":{"amount":1e2,"currency":"USD"}}
{"sessionUpdate":"session_info_update","_meta":{"codex":{"error":{"willRetry":true,"message":"429"}}}}`)
	f.Fuzz(func(t *testing.T, printed string) {
		witness, turn := &agenttest.Witness{T: t}, conversation.Turn{Workspace: executor.Local{Dir: "/w"}}
		_, reporter := report.New(t.Context(), turn, witness)
		c := newClient(turn, reporter, io.Discard)
		defer c.handshakeOverdue.Stop()
		c.prompted = true
		lines := output.Objects(nil, func(update gjson.Result) { c.notified("session/update", gjson.Parse(`{"update":`+update.Raw+`}`)) })
		_, _ = lines.Write([]byte(printed))
		require.NoError(t, lines.Close())
		witness.Storable(reporter.Close())
	})
}

func FuzzForm(f *testing.F) {
	f.Add(`{"message":"?","requestedSchema":{"properties":{"a":{"type":"array","items":{"enum":["x"]}},"a_custom":{},"n":{"type":"number"},"o":{"oneOf":[{"const":"c"}]}}}}`, "1e2")
	f.Add(`{"requestedSchema":{"properties":{"n":{"type":"number"}}}}`, "NaN")
	f.Fuzz(func(t *testing.T, request, typed string) {
		if !json.Valid([]byte(request)) {
			return
		}
		content := map[string]any{}
		for _, field := range readForm(gjson.Parse(request)) {
			if answer, err := field.Accept(typed); err == nil {
				field.fill(content, answer)
			}
		}
		_, err := json.Marshal(content)
		require.NoError(t, err, "the agent gets its answer")
	})
}
