// Package report turns what any agent says into one vocabulary of activity, usage and failures.
// It is internal to the turnlog binary.
package report

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/redact"
)

// Reporter stands between a protocol and a turn's Observer. It is safe for concurrent use.
type Reporter struct {
	observer conversation.Observer
	redactor *redact.Redactor
	root     string
	turn     context.Context
	stop     context.CancelCauseFunc
	waiting  sync.WaitGroup // For calls of Permit and Ask.

	mu         sync.Mutex
	closed     bool
	session    agent.Session
	spent      agent.Usage
	reply      *reply
	inMessage  bool        // More text continues the reply.
	afterText  bool        // Nothing but text stands between this message and the last.
	retryTimer *time.Timer // Runs while the agent retries a rate limit.
	limitedAt  time.Time
	retryAt    time.Time
}

// Summary is what a Reporter keeps of a turn.
type Summary struct {
	Session agent.Session
	Reply   string    // Redacted.
	RetryAt time.Time // When a rate limit ends, if the agent said so in passing.
}

// New returns a Reporter and the context for the turn, which ends with a *Failure as its cause as
// soon as the turn is known to be lost.
func New(ctx context.Context, turn conversation.Turn, observer conversation.Observer) (context.Context, *Reporter) {
	ctx, stop := context.WithCancelCause(ctx)
	return ctx, &Reporter{
		observer: observer, redactor: turn.Redactor, root: turn.Workspace.Root(),
		turn: ctx, stop: stop, session: turn.Session,
		reply: &reply{stream: turn.Redactor.Stream(), dir: filepath.Dir(turn.LogPath)},
	}
}

// Close ends open calls of Permit and Ask. The Observer hears nothing after it.
func (r *Reporter) Close() Summary {
	r.tell(func() {
		r.progress()
		r.closed = true
	})
	r.stop(nil)
	r.waiting.Wait()
	return Summary{Session: r.session, Reply: strings.TrimSpace(domain.ValidText(r.reply.take())), RetryAt: r.retryAt}
}

func (r *Reporter) tell(news func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		news()
	}
}

// Alive reports a sign of life.
func (r *Reporter) Alive() { r.tell(r.observer.Alive) }

// Session reports the agent's session. A new one starts with no running total.
func (r *Reporter) Session(id, model string, resumed bool) {
	r.tell(func() {
		if !resumed {
			r.session = agent.Session{ID: domain.ValidText(id)}
		}
		r.observer.Session(r.session, domain.ValidText(model), resumed)
	})
}

// Text reports a part of the agent's present message.
func (r *Reporter) Text(delta string) {
	if delta = domain.ValidText(delta); delta == "" {
		return
	}
	r.tell(func() {
		r.progress()
		if !r.inMessage {
			r.reply.take() // Only the last message is the reply.
			r.reply = &reply{stream: r.redactor.Stream(), dir: r.reply.dir}
			if r.afterText {
				r.observer.Text("\n\n")
			}
		}
		r.inMessage, r.afterText = true, true
		r.reply.add(delta)
		r.observer.Text(delta)
	})
}

// EndMessage makes the next text the start of another message.
func (r *Reporter) EndMessage() { r.tell(func() { r.inMessage = false }) }

// Thought reports a part of the agent's reasoning.
func (r *Reporter) Thought(delta string) {
	if delta != "" {
		r.tell(func() {
			r.progress()
			r.observer.Thought(domain.ValidText(delta))
		})
	}
}

// ToolCall reports a call, which ends the present message.
func (r *Reporter) ToolCall(call conversation.ToolCall) {
	r.tell(func() {
		r.progress()
		r.inMessage, r.afterText = false, false
		r.observer.ToolCall(call)
	})
}

// ToolResult reports how a call ended.
func (r *Reporter) ToolResult(callID, output string, failed bool) {
	r.tell(func() { r.observer.ToolResult(domain.ValidText(callID), domain.ValidText(output), failed) })
}

// Notice reports something that the program says, as opposed to its model.
func (r *Reporter) Notice(text string) {
	if text != "" {
		r.tell(func() { r.observer.Notice(domain.ValidText(text)) })
	}
}

// Permit asks whether a call may run. It gives up when ctx or the turn ends.
func (r *Reporter) Permit(ctx context.Context, call conversation.ToolCall) (allowed bool) {
	r.await(ctx, func(ctx context.Context) { allowed = r.observer.Permit(ctx, call) })
	return allowed
}

// Ask puts questions to a person. It gives up when ctx or the turn ends.
func (r *Reporter) Ask(ctx context.Context, questions []agent.Question) (answers map[string]any) {
	r.await(ctx, func(ctx context.Context) { answers = r.observer.Ask(ctx, questions) })
	return answers
}

// Stopped reports whether the turn has been cancelled or given up.
func (r *Reporter) Stopped() bool { return r.turn.Err() != nil }

func (r *Reporter) await(ctx context.Context, decide func(context.Context)) {
	admitted := false
	r.tell(func() {
		admitted = true
		r.waiting.Add(1)
	})
	if !admitted {
		return
	}
	defer r.waiting.Done()
	asking, cancel := context.WithCancel(r.turn)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	decide(asking)
}
