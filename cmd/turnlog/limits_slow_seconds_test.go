//go:build limits

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/provider"
)

// asksOnce speaks ACP. Its first turn asks for a permission, and a later one keeps its prompt.
const asksOnce = `while read -r line; do
	[[ $line =~ \"id\":([0-9]+) ]] || continue
	result() { echo "{\"jsonrpc\":\"2.0\",\"id\":${BASH_REMATCH[1]},\"result\":$1}"; }
	case $TURNLOG_ATTEMPT$line in
	*'"initialize"'*) result '{"protocolVersion":1}' ;;
	*'"session/new"'*) result '{"sessionId":"s"}' ;;
	1*'"session/prompt"'*) echo '{"jsonrpc":"2.0","id":"p","method":"session/request_permission","params":{"sessionId":"s",` +
	`"toolCall":{"toolCallId":"c","kind":"execute","title":"make"},"options":[{"optionId":"y","kind":"allow_once"},{"optionId":"n","kind":"reject_once"}]}}' ;;
	*'"session/prompt"'*) echo "$line" >"$NOTES/prompt"; result '{"stopReason":"end_turn"}' ;;
	esac
done`

// stoppedTask returns the id of a task that is at rest, as it must be for a person to attach a source.
func (b bench) stoppedTask() string {
	run := b.startTask("exit 1")
	b.failure(0, run)
	return run + ".A"
}

// shortWaits are the times of programs that take less than five minutes.
var shortWaits = map[string]trial{
	"An agent's wait for an answer within its turn": lasting(func(b bench, limit time.Duration) time.Duration {
		run := b.startTask(asksOnce, "--agent", "acp", "--permissions", "ask")
		_, waited := b.between(limit, run, "decision.requested", "dispatch.done")
		b.turnlog(0, "answer", run+".A@d1", "yes")
		assert.Contains(b, b.note("prompt"), "Answer: Yes")
		return waited
	}),
	"The notification command": lasting(func(b bench, limit time.Duration) time.Duration {
		b.file("notify", b.hang())
		done := b.first(0, b.startTask(writeOwnFile), "run.done")
		b.ended()
		return time.Since(done.Time)
	}),
	// Its waits up to there add up to half an hour, so this gives the deciding function its times.
	"The doubling wait for a provider": func(b bench, value int) {
		var state provider.State
		now, last := time.Unix(0, 0).UTC(), time.Duration(0)
		for range 100 {
			events, err := provider.Limit{Now: now}.Decide(state)
			require.NoError(b, err)
			state = provider.Evolve(state, domain.Recorded{Event: events[0]})
			wait := state.Until.Sub(now)
			if last > 0 {
				require.Equal(b, min(2*last, time.Duration(value)), wait)
			}
			now, last = state.Until, wait
		}
		assert.Equal(b, time.Duration(value), last)
	},
	"Opening an ACP session": lasting(func(b bench, limit time.Duration) time.Duration {
		run := b.startTask(b.hang(), "--agent", "acp")
		_, waited := b.between(limit, run, "dispatch.start", "dispatch.done")
		assert.Contains(b, b.failure(0, run), fmt.Sprint("did not open an ACP session within ", limit))
		b.ended()
		return waited
	}),
	"An agent's own retries of a rate limit": lasting(func(b bench, limit time.Duration) time.Duration {
		run := b.startTask(`while echo '{"type":"system","subtype":"api_retry","retry_delay_ms":1000,"error_status":429}'; do sleep 1; done`, "--agent", "limited")
		_, waited := b.between(limit, run, "dispatch.start", "dispatch.done")
		b.first(0, run, "ratelimit.wait")
		b.turnlog(0, "kill", run)
		return waited
	}),
	"Ending on SIGTERM": lasting(func(b bench, limit time.Duration) time.Duration {
		run := b.startTask(`trap 'echo >"$NOTES/asked"' TERM; echo $$ >"$NOTES/hung"; while true; do sleep 1 || true; done`)
		b.note("hung")
		b.turnlog(0, "kill", run)
		_, waited := b.between(limit, run, "run.killed", "dispatch.done")
		b.note("asked")
		b.ended()
		return waited
	}),
	"A remote's answer": lasting(func(b bench, limit time.Duration) time.Duration {
		silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
		defer silent.Close()
		defer silent.CloseClientConnections()
		task, began := b.stoppedTask(), time.Now()
		refusal := b.post("/tasks/"+task+"/workspace-sources", fields{"sources": []fields{{"kind": "repository", "remote_url": silent.URL + "/a.git"}}})
		assert.Contains(b, refusal, fmt.Sprint("gave no answer within ", limit))
		return time.Since(began)
	}),
	"Reconnecting": lasting(func(b bench, limit time.Duration) time.Duration {
		b.file("shell", `[ ! -e "$NOTES/lost" ] || exit 1; echo $$ >"$NOTES/link"; exec sh`)
		run := b.startTask(writeOwnFile, "--executor", "pool", "--gate", inTask+`touch "$NOTES/lost"; `+dropLink)
		lost := b.first(limit, run, "host.lost")
		dropped, err := os.Stat(filepath.Join(b.notes, "lost"))
		require.NoError(b, err)
		b.turnlog(0, "kill", run)
		return lost.Time.Sub(dropped.ModTime())
	}),
	"A tool's script": lasting(func(b bench, limit time.Duration) time.Duration {
		began := time.Now()
		got := b.http("POST", "/api/v1/tools/test", domain.JSON(fields{"tool": fields{"name": "slow", "description": "Waits.", "scriptTemplate": b.hang()}}))
		assert.True(b, decoded[client.ToolResult](b, got).TimedOut, got.body)
		b.ended()
		return time.Since(began)
	}),
	"A stage's turn without a sign of life": lasting(func(b bench, limit time.Duration) time.Duration {
		session, complaint := b.startStage("Wait.")
		require.Empty(b, complaint)
		done, waited := b.between(limit, session, "dispatch.start", "dispatch.done")
		assert.Equal(b, "inactivity", gjson.GetBytes(done.Data, "interruption").Str)
		b.awaitSession(session, hasStatus("interrupted"))
		return waited
	}),
	// A slow log can bring two events closer, so this is the mean. The last one comes with the turn's end.
	"Time between two events of a turn's text": lasting(func(b bench, _ time.Duration) time.Duration {
		const lines = 500
		run := b.startTask(fmt.Sprintf(`for n in $(seq %d); do echo "line $n"; sleep 0.01; done`, lines))
		_, took := b.between(0, run, "dispatch.start", "dispatch.done")
		events := b.logged(run, "activity.text")
		var text strings.Builder
		for _, event := range events {
			text.WriteString(event.Body)
		}
		assert.Equal(b, numbered("line %d\n", lines), text.String())
		require.Greater(b, len(events), 2, "text comes while the turn lasts")
		return took / time.Duration(len(events)-1)
	}),
}
