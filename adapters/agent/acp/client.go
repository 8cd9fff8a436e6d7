package acp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/agent/report"
	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/agent"
)

// client is Turnlog's side of one connection.
type client struct {
	*report.Reporter
	turn             conversation.Turn
	connection       *sdk.Connection
	toSDK            io.Writer
	handshakeOverdue *time.Timer
	refusal          atomic.Pointer[gjson.Result] // The error in the agent's latest answer, if any.

	mu        sync.Mutex
	dialect   dialect
	session   sdk.SessionId
	prompted  bool // Updates before the prompt are history, replayed by session/load.
	calls     map[string]*toolCall
	messageID string
	refused   string // The call that was refused, until the agent goes on.
	usage     requestCounter
	claude    report.ClaudeEvents
	// Codex reports a failed turn as a status, followed by the error as if the model had said it.
	broken    bool
	errorText string
}

func newClient(turn conversation.Turn, reporter *report.Reporter, toSDK io.Writer) *client {
	return &client{
		Reporter: reporter, turn: turn, toSDK: toSDK, handshakeOverdue: time.NewTimer(handshakeLimit),
		calls: map[string]*toolCall{}, claude: report.ClaudeEvents{Reporter: reporter},
	}
}

// receive takes each message from the agent. Notifications bypass the SDK, which hangs up when
// 1,024 of them are waiting; here a slow observer only slows the agent down.
func (c *client) receive(message gjson.Result) {
	method := message.Get("method").Str
	if message.Get("id").Type == gjson.Null && method != sdk.ProtocolMethodCancelRequest {
		c.notified(method, message.Get("params"))
		return
	}
	if method == "" {
		c.refusal.Store(new(message.Get("error")))
	}
	_, _ = io.WriteString(c.toSDK, message.Raw+"\n") // Fails only once the turn is over.
}

// answer serves the agent's requests. Turnlog offers no files or terminals: agents use their own.
func (c *client) answer(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	switch method {
	case sdk.ClientMethodSessionRequestPermission:
		return c.permit(ctx, gjson.ParseBytes(params)), nil
	case sdk.ClientMethodElicitationCreate:
		if mode := gjson.GetBytes(params, "mode").Str; mode != "" && mode != "form" {
			return nil, sdk.NewInvalidParams("only the mode form is offered")
		}
		return c.elicit(ctx, gjson.ParseBytes(params)), nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

// call sends a request. An error is the agent's own, as a *report.Failure, or report.ErrNoResult.
// Results stay raw, because much of what matters in them is each agent's own addition.
func (c *client) call(ctx context.Context, method string, params any) (gjson.Result, error) {
	c.refusal.Store(nil)
	result, err := sdk.SendRequest[json.RawMessage](c.connection, ctx, method, params)
	if err == nil {
		return gjson.ParseBytes(result), nil
	}
	// The SDK gives a broken connection the same form as an error from the agent.
	if refusal := c.refusal.Load(); refusal != nil && refusal.IsObject() {
		return gjson.Result{}, failureOf(*refusal)
	}
	return gjson.Result{}, report.ErrNoResult
}

func failureOf(rpcError gjson.Result) *report.Failure {
	const authenticationRequired = -32000
	message := strings.TrimPrefix(rpcError.Get("message").Str, "Internal error: ")
	data := rpcError.Get("data")
	for _, detail := range []string{data.Str, data.Get("message").Str, data.Get("details").Str, data.Get("errorKind").Str, data.Get("codexErrorInfo").Str} {
		if !strings.Contains(message, detail) {
			message += " (" + detail + ")"
		}
	}
	failure := report.ProviderError(message)
	if failure.Outcome == agent.Failed && rpcError.Get("code").Int() == authenticationRequired {
		failure.Outcome = agent.LoggedOut
	}
	return failure
}

// declined reports whether the agent turned down this one request, and could still take another.
func declined(err error) bool {
	failure, ok := errors.AsType[*report.Failure](err)
	return ok && (failure.Outcome == agent.Failed || failure.Outcome == agent.Misconfigured)
}
