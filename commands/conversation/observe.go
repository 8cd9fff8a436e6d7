package conversation

import (
	"context"
	"sync"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/redact"
)

// flushEvery merges an agent's deltas into at most four appends a second.
const flushEvery = 250 * time.Millisecond

// observer is the Observer of one turn. It gathers what it hears, and appends it in batches.
type observer struct {
	caller    Caller
	request   Request
	crowd     *crowd
	leave     func()
	recap     string
	redactor  *redact.Redactor
	interrupt context.CancelCauseFunc
	ctx       context.Context // Outlives the turn, so that its last words are kept.
	stop      chan struct{}
	stopped   chan struct{}

	// mu is held through an append, which makes an agent that outruns the log wait for it.
	mu       sync.Mutex
	alive    time.Time
	activity activity
	reports  []domain.Command[conversation.State]
	spent    agent.Usage
	worked   bool
	// refusals are permissions that were just denied. Some agents end their turn on one.
	refusals []string
}

func (h *Handlers) observe(ctx context.Context, caller Caller, request Request, turn Turn, interrupt context.CancelCauseFunc) *observer {
	o := &observer{
		crowd: &h.crowd, leave: h.crowd.join(),
		caller: caller, request: request, recap: turn.Recap, redactor: turn.Redactor, interrupt: interrupt,
		ctx: caller.Speaking(context.WithoutCancel(ctx)), stop: make(chan struct{}), stopped: make(chan struct{}),
		alive: time.Now(), activity: activity{stream: turn.Redactor.Stream()},
	}
	go o.tick()
	return o
}

func (o *observer) tick() {
	defer close(o.stopped)
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	for {
		select {
		case <-o.stop:
			return
		case <-ticker.C:
		}
		o.mu.Lock()
		if time.Since(o.alive) > o.request.IdleTimeout {
			o.interrupt(conversation.BySilence)
		}
		_ = o.flush() // What fails to be stored stays, for the next tick or for close.
		o.mu.Unlock()
	}
}

func (o *observer) close() error {
	defer o.leave()
	close(o.stop)
	<-o.stopped
	o.mu.Lock()
	defer o.mu.Unlock()
	o.activity.endText()
	return o.flush()
}

func (o *observer) flush() error {
	events := o.activity.pending()
	if len(events) == 0 && len(o.reports) == 0 && o.spent == (agent.Usage{}) {
		return nil
	}
	ctx, cancel := context.WithTimeout(o.ctx, patience)
	defer cancel()
	defer o.crowd.admit(ctx, o.activity.unstored())()
	_, err := o.caller.store.Execute(ctx, func(w *commands.Work) {
		w.Turn = o.caller.Turn()
		for _, report := range o.reports {
			commands.Conversations.Open(w, o.request.ID).Decide(report)
		}
		w.Record("activity/"+w.Turn, domain.ScopeOf(w.Turn), events...)
		if o.spent != (agent.Usage{}) {
			commands.Conversations.Open(w, o.request.ID).Decide(o.during(conversation.UsageReported{Attempt: o.caller.attempt, Usage: o.spent}))
			if o.request.OnUsage != nil {
				o.request.OnUsage(w, o.spent)
			}
		}
	})
	if err == nil {
		o.activity.markStored()
		o.reports, o.spent = nil, agent.Usage{}
	}
	return err
}

func (o *observer) during(event domain.Event) conversation.During {
	return conversation.During{Attempt: o.caller.attempt, Event: event}
}

// hear applies a change, which is a sign of life.
func (o *observer) hear(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.alive = time.Now()
	change()
	if len(o.activity.events) >= maxBatch || o.activity.unstored() >= o.crowd.share() {
		_ = o.flush()
	}
}

const maxBatch = 256

func (o *observer) Alive() { o.hear(func() {}) }

func (o *observer) Session(session agent.Session, model string, resumed bool) {
	started := conversation.SessionStarted{Attempt: o.caller.attempt, Session: session, Model: model, Resumed: resumed}
	if !resumed {
		started.Recap = o.recap
	}
	o.hear(func() { o.reports = append(o.reports, o.during(started)) })
}

func (o *observer) Usage(spent agent.Usage) { o.hear(func() { o.spent = o.spent.Plus(spent) }) }

func (o *observer) Thought(delta string) { o.hear(func() { o.activity.addText(delta, true) }) }

func (o *observer) Text(delta string) {
	o.hear(func() {
		o.activity.addText(delta, false)
		o.wentOn()
	})
}

func (o *observer) ToolCall(call ToolCall) {
	label := conversation.Label(o.redactor.String(call.Tool), o.redactor.String(call.Argument))
	o.hear(func() {
		o.activity.endText()
		o.activity.add(conversation.ToolCalled{Call: callID(call.ID), Label: label})
		o.wentOn()
	})
}

func (o *observer) ToolResult(call, output string, failed bool) {
	output = o.short(output)
	o.hear(func() {
		o.activity.add(conversation.ToolReturned{Call: callID(call), Failed: failed, Output: o.activity.admit(output)})
	})
}

func (o *observer) Notice(text string) {
	text = o.short(text)
	o.hear(func() {
		if o.activity.admit(text) != "" {
			o.activity.add(conversation.Noticed{Text: text})
		}
	})
}

func (o *observer) short(text string) string {
	return conversation.Shorten(o.redactor.String(text), maxOutput)
}

// callID bounds what an agent may put into an event's data.
func callID(id string) string { return id[:min(len(id), 128)] }

// wentOn notes that the agent has taken its refusals in, so they need no turn of their own.
func (o *observer) wentOn() {
	o.worked = true
	for _, id := range o.refusals {
		o.reports = append(o.reports, conversation.Deliver{ID: id})
	}
	o.refusals = nil
}

func (o *observer) stoppedAtRefusal() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.refusals) > 0
}
