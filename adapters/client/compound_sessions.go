package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// StartSession is a request to begin a stage.
type StartSession struct {
	Stage            string   `json:"stage"`
	Message          string   `json:"message,omitempty"`
	ProjectID        string   `json:"projectId,omitempty" doc:"Not needed with repo or sourceSessionId, or if there is only one project."`
	Repo             string   `json:"repo,omitempty" doc:"An absolute path inside a repository."`
	SourceSessionID  string   `json:"sourceSessionId,omitempty" doc:"A completed session whose artifact this one goes on from."`
	SourceArtifactID string   `json:"sourceArtifactId,omitempty" doc:"Or any artifact of the hub."`
	Agent            string   `json:"agent,omitempty"`
	Model            string   `json:"model,omitempty"`
	Permissions      string   `json:"permissions,omitempty"`
	TurnIntervalMs   int64    `json:"turnIntervalMs,omitempty" minimum:"0" maximum:"86400000" doc:"How long a turn may show no sign of life."`
	Env              []string `json:"env,omitempty" doc:"NAME=value pairs for the agent. By default the server's."`
}

// Session is one stage at work: a conversation that ends in an artifact.
type Session struct {
	ID              string            `json:"id"`
	Stage           string            `json:"stage"`
	Title           string            `json:"title" doc:"The start of its message, or else its stage's label."`
	Status          string            `json:"status" enum:"launching,active,awaiting_input,completed,error,interrupted"`
	CurrentQuestion *SessionQuestion  `json:"currentQuestion"`
	History         []SessionRecord   `json:"conversationHistory" doc:"Empty in a list."`
	LiveActivity    []SessionActivity `json:"liveActivity,omitempty" doc:"What the running turn has done so far. Not in a list."`
	ProjectID       string            `json:"projectId"`
	Agent           string            `json:"agent"`
	Model           string            `json:"model,omitempty"`
	SourceSessionID string            `json:"sourceSessionId,omitempty"`
	ArtifactPath    *string           `json:"artifactPath" doc:"Absolute."`
	ArtifactID      string            `json:"artifactId,omitempty"`
	ArtifactTurn    string            `json:"artifactTurn,omitempty" doc:"The turn to undo to take the artifact back."`
	UndoneBy        string            `json:"undoneBy,omitempty" doc:"The undo that took it back. Undoing that is redo."`
	NextStage       string            `json:"nextStage,omitempty" doc:"The stage that would follow."`
	Pipeline        *Pipeline         `json:"pipeline" doc:"Null until it has work on the board."`
	Error           *string           `json:"error"`
	TurnIntervalMs  int64             `json:"turnIntervalMs"`
	LastActivityAt  int64             `json:"lastActivityAt" doc:"Milliseconds since 1970."`
	CreatedAt       time.Time         `json:"createdAt"`
	UpdatedAt       time.Time         `json:"updatedAt"`
}

// SessionQuestion is a decision as a session shows it.
type SessionQuestion struct {
	ID          string   `json:"id" doc:"The decision's id."`
	Type        string   `json:"type" enum:"text,single_select,multi_select,confirm"`
	Question    string   `json:"question"`
	Description string   `json:"description,omitempty"`
	Options     []Option `json:"options,omitempty"`
}

// SessionRecord is one entry of a session's history. For all kinds but message and guidance, text is
// the same record as JSON, under the key question, answer, activity or complete.
type SessionRecord struct {
	Role     string            `json:"role" enum:"user,agent"`
	Kind     string            `json:"kind" enum:"message,guidance,question,answer,activity,complete"`
	Text     string            `json:"text"`
	At       time.Time         `json:"at"`
	Question *SessionQuestion  `json:"question,omitempty" doc:"What was asked, or what is answered."`
	Answer   *Answer           `json:"answer,omitempty"`
	Activity []SessionActivity `json:"activity,omitempty"`
}

// SessionActivity is a stretch of an agent's thinking or text, or one tool call.
type SessionActivity struct {
	Kind    string    `json:"kind" enum:"thinking,text,tool"`
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
	Done    bool      `json:"done,omitempty"`
	IsError bool      `json:"isError,omitempty"`
}

// Pipeline is how far a session's work on the board has come.
type Pipeline struct {
	CurrentStage string   `json:"currentStage"`
	Status       string   `json:"status" enum:"running,advancing,awaiting_board,completed"`
	Runs         []string `json:"runs" doc:"One for each stage that it has reached, the present one last."`
	Error        string   `json:"error,omitempty" doc:"While advancing: why the next stage could not start."`
}

// SessionReply holds one session.
type SessionReply struct {
	Session Session `json:"session"`
}

// SessionList holds sessions, the last updated first.
type SessionList struct {
	Sessions []Session `json:"sessions"`
}

// Discarded confirms that a session is hidden.
type Discarded struct {
	Deleted bool `json:"deleted"`
}

func sessionPath(id string) string { return "/compound/sessions/" + url.PathEscape(id) }

func theSession(reply SessionReply, err error) (Session, error) { return reply.Session, err }

// StartSession begins a stage, and returns before its agent has started.
func (c *Client) StartSession(ctx context.Context, start StartSession) (Session, error) {
	return theSession(post[SessionReply](ctx, c, "/compound/sessions", start))
}

// Session returns a session with its history.
func (c *Client) Session(ctx context.Context, id string) (Session, error) {
	return theSession(get[SessionReply](ctx, c, sessionPath(id)))
}

// Sessions returns the sessions without their histories, the last updated first.
func (c *Client) Sessions(ctx context.Context) ([]Session, error) {
	return allIn(ctx, c, "/compound/sessions", func(page SessionList) []Session { return page.Sessions })
}

// AnswerSession answers a session's question. Feedback needs no question: it then guides whatever the agent does next.
func (c *Client) AnswerSession(ctx context.Context, id, question string, answer Answer) (Session, error) {
	return theSession(post[SessionReply](ctx, c, sessionPath(id)+"/answer", map[string]any{"questionId": question, "response": answer}))
}

// ResumeSession takes an interrupted or failed session back to its open question, or else gives it a new turn.
func (c *Client) ResumeSession(ctx context.Context, id string) (Session, error) {
	return theSession(post[SessionReply](ctx, c, sessionPath(id)+"/resume", nil))
}

// CancelSession interrupts a session, which can be resumed.
func (c *Client) CancelSession(ctx context.Context, id string) (Session, error) {
	return theSession(post[SessionReply](ctx, c, sessionPath(id)+"/cancel", nil))
}

// DiscardSession hides a session. Its artifact, its tasks and their links stay.
func (c *Client) DiscardSession(ctx context.Context, id string) (Discarded, error) {
	return call[Discarded](ctx, c, http.MethodDelete, sessionPath(id), nil)
}
