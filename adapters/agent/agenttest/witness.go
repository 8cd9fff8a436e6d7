package agenttest

import (
	"context"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/agent"
)

// Witness is an Observer that requires all that it is told to be fit for the log.
type Witness struct {
	T     *testing.T
	Spent agent.Usage
}

// Storable requires a value that JSON can hold.
func (w *Witness) Storable(value any) {
	_, err := json.Marshal(value)
	require.NoError(w.T, err)
}

func (w *Witness) texts(texts ...string) {
	for _, text := range texts {
		require.True(w.T, utf8.ValidString(text), "%q", text)
	}
}

func (w *Witness) Alive()                                               {}
func (w *Witness) Text(delta string)                                    { w.texts(delta) }
func (w *Witness) Thought(delta string)                                 { w.texts(delta) }
func (w *Witness) Notice(text string)                                   { w.texts(text) }
func (w *Witness) ToolCall(call conversation.ToolCall)                  { w.texts(call.ID, call.Tool, call.Argument) }
func (w *Witness) ToolResult(id, output string, _ bool)                 { w.texts(id, output) }
func (w *Witness) Session(session agent.Session, model string, _ bool)  { w.texts(session.ID, model) }
func (w *Witness) Permit(context.Context, conversation.ToolCall) bool   { return true }
func (w *Witness) Ask(context.Context, []agent.Question) map[string]any { return nil }

func (w *Witness) Usage(more agent.Usage) {
	w.Spent = w.Spent.Plus(more)
	require.GreaterOrEqual(w.T, min(w.Spent.TotalTokens, w.Spent.InputTokens, w.Spent.OutputTokens, w.Spent.CachedTokens), int64(0))
	w.Storable(w.Spent)
}
