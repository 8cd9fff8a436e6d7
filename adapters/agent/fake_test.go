package agent

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/agent"
)

// program is a Runner that plays its program in this process.
type program func(ctx context.Context, command workspace.Command) (int, error)

func (program) Root() string { return "/repo" }

func (p program) Run(ctx context.Context, command workspace.Command) (int, error) {
	return p(ctx, command)
}

// printing is a turn whose program prints lines and exits.
func printing(t *testing.T, protocol agent.Protocol, exitCode int, lines ...string) conversation.Turn {
	turn := newTurn(t, protocol, "fake")
	turn.Workspace = program(func(_ context.Context, command workspace.Command) (int, error) {
		_, err := io.WriteString(command.Stdout, strings.Join(lines, "\n"))
		return exitCode, err
	})
	return turn
}

// fakeACP answers each method with fixed lines, and with an empty result where it has none.
// An answer gets the request's id. After a request of its own it waits for the client.
type fakeACP struct {
	lines    map[string][]string
	exitWith string // The method after which it exits with code 3.

	requests map[string]gjson.Result // The client's, by method.
	answers  []gjson.Result          // The client's, in order.
}

const endTurn = `{"result":{"stopReason":"end_turn"}}`

func newFakeACP(prompt ...string) *fakeACP {
	return &fakeACP{requests: map[string]gjson.Result{}, lines: map[string][]string{
		"initialize":     {`{"result":{"protocolVersion":1}}`},
		"session/new":    {`{"result":{"sessionId":"new"}}`},
		"session/prompt": prompt,
		"session/cancel": {},
	}}
}

func update(fields string) string {
	return `{"method":"session/update","params":{"update":{` + fields + `}}}`
}

func says(text string) string {
	return update(`"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"` + text + `"}`)
}

func (f *fakeACP) turn(t *testing.T) conversation.Turn {
	turn := newTurn(t, agent.ACP, "fake")
	turn.Workspace = program(f.run)
	return turn
}

func (f *fakeACP) run(ctx context.Context, command workspace.Command) (int, error) {
	stdin := bufio.NewReader(command.Stdin)
	next := func() (gjson.Result, bool) {
		line, err := stdin.ReadString('\n')
		return gjson.Parse(line), err == nil
	}
	for request, ok := next(); ok; request, ok = next() {
		method := request.Get("method").Str
		f.requests[method] = request.Get("params")
		lines, known := f.lines[method]
		if !known {
			lines = []string{`{"result":{}}`}
		}
		for _, line := range lines {
			if gjson.Get(line, "result").Exists() || gjson.Get(line, "error").Exists() {
				line, _ = sjson.SetRaw(line, "id", request.Get("id").Raw)
			}
			if _, err := io.WriteString(command.Stdout, line+"\n"); err != nil {
				return 0, err
			}
			if gjson.Get(line, "id").Exists() && gjson.Get(line, "method").Exists() {
				answer, ok := next()
				for ok && answer.Get("method").Exists() { // A cancel may come first.
					answer, ok = next()
				}
				f.answers = append(f.answers, answer)
			}
		}
		if method == f.exitWith {
			return 3, nil
		}
	}
	return 0, ctx.Err()
}
