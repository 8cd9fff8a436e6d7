package workflowrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/turnlog/turnlog/commands"
	turns "github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/provider"
	"github.com/turnlog/turnlog/domain/workflow"
	"github.com/turnlog/turnlog/domain/workflowrun"
)

const answerWait = 10 * time.Second

// permissionsOf has a person decide what an action type's list of tools leaves out.
func permissionsOf(action workflow.ActionType) agent.Permissions {
	if len(action.AllowedTools) > 0 {
		return agent.Ask
	}
	return agent.Unattended
}

// converse gives the visit's conversation its next turn. The visit ends with the first turn that leaves nothing open.
func (a attempt) converse(ctx context.Context) (again time.Time, err error) {
	talk, err := commands.Conversations.State(ctx, a.Store, a.id)
	if err != nil || talk.Waits() && !talk.Running {
		return again, err
	}
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	request := a.request(ctx, interrupt)
	if talk.Running {
		return again, a.Conversations.SettleTurn(ctx, request)
	}
	limit, err := commands.Providers.State(ctx, a.Store, a.binding().Name)
	if err != nil || limit.Until.After(time.Now()) {
		return limit.Until, err
	}
	if a.budget().UsedUpBy(talk.Usage) {
		return again, fmt.Errorf("the agent has used up its budget of %s", a.budget())
	}
	defer time.AfterFunc(a.limit(turnLimit), func() { interrupt(conversation.ByTimeLimit) }).Stop()
	return again, a.Conversations.TakeTurn(ctx, request)
}

func (a attempt) binding() agent.Binding { return a.run.Agents[a.action.Name] }

func (a attempt) budget() agent.Budget { return agent.Budget{Cost: a.action.MaxBudgetUSD} }

func (a attempt) request(ctx context.Context, interrupt context.CancelCauseFunc) turns.Request {
	return turns.Request{
		ID: a.id, Mode: conversation.Act, Brief: workflowrun.Brief(a.action, a.script.Inputs, a.lastError), Workspace: turns.Scratch{Runner: a.script.Place},
		Env:         slices.Concat(a.environment.Shell, a.environment.Agents[a.binding().Name], a.script.Env),
		IdleTimeout: a.limit(turnLimit) + time.Minute, AnswerWait: answerWait,
		Tools: a.tools(ctx), Allowed: a.action.AllowedTools,
		BeforeStart: func(w *commands.Work) {
			a.stillAwaited(w)
			commands.Conversations.Open(w, a.id).Decide(conversation.Open{ID: a.id, Agent: a.binding()})
		},
		OnUsage: func(w *commands.Work, _ agent.Usage) {
			if a.budget().UsedUpBy(commands.Conversations.Open(w, a.id).State.Usage) {
				turns.Interrupt(interrupt, conversation.ByBudget)
			}
		},
		AfterEnd: a.afterTurn,
	}
}

func (a attempt) afterTurn(w *commands.Work, ended turns.Result) {
	talk, limit := commands.Conversations.Open(w, a.id), commands.Providers.Open(w, a.binding().Name)
	result := a.resultOf(ended.Reply, ended.Reply)
	switch {
	case ended.Outcome == agent.RateLimited:
		limit.Decide(provider.Limit{Now: time.Now(), ResetAt: ended.RetryAt})
		return
	case talk.State.Last.Interruption == conversation.ByTimeLimit:
		result.Err = errOutOfTime(a.limit(turnLimit))
	case ended.Outcome == agent.Interrupted, ended.Outcome == agent.Completed && (talk.State.Waits() || talk.State.HasNews()):
		return
	case ended.Outcome == agent.Completed:
		limit.Decide(provider.Recover{})
	default:
		result.Err = errors.New(cmp.Or(ended.Reason, "the agent's turn ended as "+string(ended.Outcome)))
	}
	talk.Decide(conversation.Dismiss{})
	a.settle(w, result)
}
