package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/skill"
)

// Request is a surface's wish for a turn. Its hooks decide in the same append as the conversation.
type Request struct {
	ID        string
	Mode      conversation.Mode
	Brief     conversation.Brief
	Workspace Place
	Env       []string
	// IdleTimeout ends a turn that shows no sign of life for so long.
	IdleTimeout time.Duration
	// AnswerWait is how long an agent's call stays open for a person, before the turn ends to wait.
	AnswerWait time.Duration
	// Tools are offered over MCP.
	Tools []Tool
	// Allowed are the agent's own tools that need no permission, as Name or Name(argument).
	Allowed []string
	// Skills are put where the agent finds them, and named in the prompt.
	Skills []skill.Folder

	BeforeStart func(*commands.Work)
	// OnUsage, if set, hears of what was spent since its last call.
	OnUsage func(*commands.Work, agent.Usage)
	// Tidy, if set, runs once the turn's files are saved and before its end is recorded.
	Tidy     func(context.Context) error
	AfterEnd func(*commands.Work, Result)
}

// TakeTurn runs the conversation's next turn between two snapshots. To interrupt it, cancel ctx with
// a conversation.Interruption as the cause. The turn's end is recorded even then.
func (h *Handlers) TakeTurn(ctx context.Context, request Request) error {
	state, turn, err := h.start(ctx, request)
	if err != nil {
		return err
	}
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)

	caller := Caller{turn: ctx, store: h.Store, workspace: request.Workspace, conversation: state.ID, attempt: state.Attempt, agent: state.Agent, mode: request.Mode, tools: request.Tools}
	token, revoke := h.admit(caller)
	turn.Tools = ToolServer{URL: h.ToolsURL, Token: token}
	turn.Env = slices.Concat(request.Env, turn.Env, []string{
		"TURNLOG_ATTEMPT=" + strconv.Itoa(state.Attempt), "TURNLOG_MODE=" + string(request.Mode),
		"TURNLOG_MCP_URL=" + h.ToolsURL, "TURNLOG_MCP_TOKEN=" + token, "HARNESS_TRANSCRIPT_PATH=" + turn.LogPath,
	})

	watcher := h.observe(ctx, caller, request, turn, interrupt)
	result := h.drive(ctx, turn, watcher)
	revoke()
	if err := watcher.close(); err != nil {
		return err
	}

	interruption := interruptionOf(ctx)
	if interruption == "" && watcher.stoppedAtRefusal() {
		interruption = conversation.ByQuestion
	}
	switch {
	case result.Outcome == agent.Interrupted && interruption == "":
		result.Outcome = agent.Failed
	case result.Outcome == agent.Failed && interruption != "", result.Outcome == agent.Interrupted:
		result.Outcome = agent.Interrupted
	default:
		interruption = ""
	}
	if interruption == conversation.BySilence {
		result.Reason = fmt.Sprintf("The agent showed no sign of life for %s, so its turn was stopped.", request.IdleTimeout)
	}
	result.Reason = conversation.Shorten(turn.Redactor.String(result.Reason), maxReason)
	result.Reply = conversation.Shorten(turn.Redactor.String(result.Reply), maxText)
	return h.end(ctx, request, result, conversation.TurnEnded{
		Attempt: state.Attempt, Interruption: interruption, Mute: !watcher.worked && state.Agent.Protocol != agent.Text,
	})
}

const maxReason = 16 << 10

func interruptionOf(ctx context.Context) conversation.Interruption {
	if ctx.Err() == nil {
		return ""
	}
	interruption, _ := errors.AsType[conversation.Interruption](context.Cause(ctx))
	return cmp.Or(interruption, conversation.ByShutdown)
}

// start records the intent. The prompt is composed inside the append, so it holds exactly the steers that it consumes.
func (h *Handlers) start(ctx context.Context, request Request) (conversation.State, Turn, error) {
	turn := Turn{Workspace: request.Workspace}
	state, err := commands.Conversations.State(ctx, h.Store, request.ID)
	if err != nil {
		return state, turn, err
	}
	attempt := state.Attempt + 1
	if turn.LogPath, err = h.LogPath(request.ID, attempt); err != nil {
		return state, turn, err
	}
	if turn.Redactor, err = h.Store.Redactor(domain.ScopeOf(request.ID)); err != nil {
		return state, turn, err
	}
	loans, err := lendSkills(ctx, request.Workspace, request.Skills, state.Agent.Program)
	if err != nil {
		return state, turn, err
	}
	turn.Env = []string{"TURNLOG_SKILLS=" + loans.Paths()}
	request.Brief.Request = conversation.Paragraphs(request.Brief.Request, loans.Notice())
	before, err := request.Workspace.Snapshot(ctx, snapshotName(request, attempt, "before"))
	if err != nil {
		return state, turn, fmt.Errorf("save the files before the turn: %w", err)
	}
	_, err = h.Store.Execute(ctx, func(w *commands.Work) {
		w.Turn = conversation.TurnID(request.ID, attempt)
		request.BeforeStart(w)
		talk := commands.Conversations.Open(w, request.ID)
		turn.Prompt, turn.Recap = talk.State.Compose(request.Brief, w.Texts(talk.State.Quoted()...))
		talk.Decide(conversation.StartTurn{Mode: request.Mode, AgentLog: turn.LogPath, Before: before, Prompt: turn.Prompt})
		state = talk.State
	})
	turn.Agent, turn.Session = state.Agent, state.Session
	return state, turn, err
}

// SettleTurn ends a turn that a dead server left running. The files written so far are saved.
func (h *Handlers) SettleTurn(ctx context.Context, request Request) error {
	state, err := commands.Conversations.State(ctx, h.Store, request.ID)
	if err != nil || !state.Running {
		return err
	}
	err = h.end(ctx, request, Result{Outcome: agent.Interrupted, ExitCode: -1}, conversation.TurnEnded{Attempt: state.Attempt, Interruption: conversation.ByCrash})
	if exists, unknown := request.Workspace.Exists(ctx); errors.Is(err, errUnsaved) && !exists && unknown == nil {
		return nil // As after an import. The workspace is made again from its last snapshot.
	}
	return err
}

var errUnsaved = errors.New("save the files after the turn")

// end records the outcome even if the files cannot be saved, and then returns that error.
func (h *Handlers) end(ctx context.Context, request Request, result Result, ended conversation.TurnEnded) error {
	ctx = context.WithoutCancel(ctx)
	after, unsaved := request.Workspace.Snapshot(ctx, snapshotName(request, ended.Attempt, "after"))
	ended.After, ended.Outcome, ended.ExitCode, ended.Session, ended.Reply = after, result.Outcome, result.ExitCode, result.Session, result.Reply
	if unsaved == nil && request.Tidy != nil {
		unsaved = request.Tidy(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := h.Store.Execute(ctx, func(w *commands.Work) {
		w.Turn = conversation.TurnID(request.ID, ended.Attempt)
		commands.Conversations.Open(w, request.ID).Decide(conversation.EndTurn{TurnEnded: ended, Stdout: result.Stdout, Stderr: result.Stderr})
		request.AfterEnd(w, result)
	})
	if err == nil && unsaved != nil {
		return fmt.Errorf("%w: %w", errUnsaved, unsaved)
	}
	return err
}

// patience is how long an append may take that must be tried although its context has ended.
const patience = 30 * time.Second

func snapshotName(request Request, attempt int, moment string) string {
	if request.Mode == conversation.Review {
		return fmt.Sprintf("review-%d-%s", attempt, moment)
	}
	return fmt.Sprintf("%d-%s", attempt, moment)
}
