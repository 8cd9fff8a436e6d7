package demo

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	agents "github.com/turnlog/turnlog/domain/agent"
)

// AgentName says what the agent is wherever it shows.
const AgentName = agents.Demo

const (
	session = "scripted"
	// beatVariable sets the pause between two things that the agent does, so that a person can follow.
	beatVariable = "DEMO_BEAT"
	defaultBeat  = 500 * time.Millisecond
)

// Paced adds the agent's pause between two steps to an environment.
func Paced(env []string, beat time.Duration) []string {
	return append(env, beatVariable+"="+beat.String())
}

type agent struct {
	connection *acp.Connection
	connected  chan struct{}
	env        func(name string) string
	beat       time.Duration
	// A process lives for one turn, so a cancel is for good.
	turn   context.Context
	cancel context.CancelFunc
}

// Play speaks ACP until in ends. It has no model: it acts out the script for the turn that env describes, in the current folder.
func Play(ctx context.Context, in io.Reader, out io.Writer, env func(name string) string) {
	a := &agent{connected: make(chan struct{}), env: env, beat: defaultBeat}
	if beat, err := time.ParseDuration(env(beatVariable)); err == nil {
		a.beat = beat
	}
	a.turn, a.cancel = context.WithCancel(ctx)
	defer a.cancel()
	a.connection = acp.NewConnection(a.handle, out, in)
	close(a.connected)
	<-a.connection.Done()
}

func (a *agent) handle(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	<-a.connected
	switch method {
	case acp.AgentMethodInitialize:
		return acp.InitializeResponse{ProtocolVersion: acp.ProtocolVersionNumber}, nil
	case acp.AgentMethodSessionNew:
		return acp.NewSessionResponse{SessionId: session}, nil
	case acp.AgentMethodSessionCancel:
		a.cancel()
		return nil, nil
	case acp.AgentMethodSessionPrompt:
		switch err := a.act(a.turn, gjson.GetBytes(params, "prompt.0.text").Str); {
		case a.turn.Err() != nil:
			return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
		case err != nil:
			return nil, acp.NewInternalError(err.Error())
		}
		return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, nil
	}
	return nil, acp.NewMethodNotFound(method)
}

func (a *agent) act(ctx context.Context, prompt string) error {
	if folder, _, _ := strings.Cut(a.env("TURNLOG_SKILLS"), ":"); folder != "" {
		return a.useSkill(ctx, folder, prompt)
	}
	if a.env("TURNLOG_MODE") == "compose" {
		return a.compose(ctx)
	}
	return a.work(ctx, prompt)
}

func (a *agent) say(ctx context.Context, text string) error {
	return a.tell(ctx, acp.UpdateAgentMessageText("(scripted, no model) "+text))
}

func (a *agent) tell(ctx context.Context, update acp.SessionUpdate) error {
	if err := Pause(ctx, a.beat); err != nil {
		return err
	}
	return a.connection.SendNotification(ctx, acp.ClientMethodSessionUpdate, acp.SessionNotification{SessionId: session, Update: update})
}

// Pause waits for a while, unless ctx ends first.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err()
}
