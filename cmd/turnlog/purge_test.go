package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

// agentLogs returns all that the home's agent logs hold.
func (u *user) agentLogs() (all string) {
	paths, err := filepath.Glob(filepath.Join(u.home, "agent-logs", "*", "*", "*"))
	require.NoError(u, err)
	for _, path := range paths {
		all += u.read(path)
	}
	return all
}

func TestAPurgeErasesATextInEveryFormAndSaysSo(t *testing.T) {
	u := newUser(t)
	u.agent("leaky", "cursor-json", `
say() { echo '{"type":"assistant","message":{"content":[{"type":"text","text":"'"$1"'"}]}}'; }
say 'Well, '; say 'the key is horse-bat'; say 'tery '; await go; say 'staple, and so on.'
echo '{"type":"tool_call","subtype":"started","call_id":"1","tool_call":{"shellToolCall":{"args":{"command":"login horse-battery staple"}}}}'
say Done.
`+writeOwnFile+`; echo '{"type":"result","subtype":"success","result":"Done."}'`)
	const secret = "horse-battery staple"
	plan := u.plan("A")
	u.write(plan, u.read(plan)+"Log in with "+secret+".\n")
	u.start(plan)
	u.until("the first delta", func() bool { return strings.Contains(u.turnlog(0, "log", "show", "--type", "activity.*"), "tery") })
	u.signal("go")
	u.turnlog(0, "wait", "r1")
	before := u.turnlog(0, "log", "export")

	assert.Contains(t, u.turnlog(0, "purge", secret, "--dry-run"), "Would erase")
	assert.Equal(t, before, u.turnlog(0, "log", "export"))
	purge := asJSON[client.Purge](u, 0, "purge", secret)

	assert.Len(t, purge.AgentLogs, 1)
	assert.Contains(t, u.agentLogs(), "the key is", "the rest of a log stays")
	export := u.turnlog(0, "log", "export")
	assert.Contains(t, export, "Shared advice.", "other bodies stay")
	for _, part := range []string{"tery", "staple"} {
		assert.NotContains(t, export+u.agentLogs()+u.read(filepath.Join(u.home, "server.log")), part)
	}
	for _, route := range []string{"/tasks/r1.A/prompt", "/tasks/r1.A/transcript", "/tasks/r1.A/activity", "/log?type=activity.text"} {
		assert.Contains(t, u.http("GET", "/api/v1"+route, "").body, "[purged]", route)
	}
	assert.Len(t, purge.Bodies, asJSON[client.LogVerdict](u, 0, "log", "verify").Purged)
	assert.Contains(t, u.turnlog(0, "purge", secret), "No body and no agent log")
	assert.Len(t, u.events("log.purged"), 1)
	assert.Contains(t, u.turnlog(0, "purge", "Make A"), "It stays in the data of 1 event")
	assert.Contains(t, u.turnlog(1, "purge", "a"), "from 4 bytes")
}

func TestARunGoesOnAfterItsQuestionsWerePurged(t *testing.T) {
	u := newUser(t)
	u.agent("asker", "text", `if [ $TURNLOG_ATTEMPT = 1 ]; then
  tool ask_user_questions '{"questions": [{"prompt": "Is it <hunter2>?"}]}'; echo '<hunter2>'; await go
else `+writeOwnFile+"; fi")
	u.start(u.plan("A"), "--approve")
	question := u.awaitDecision()
	u.until("the agent's line", func() bool { return strings.Contains(u.agentLogs(), "hunter2") })

	assert.Equal(t, []string{"r1.A@1"}, asJSON[client.Purge](u, 1, "purge", "<hunter2>").Running)
	assert.Equal(t, "[purged]", u.awaitDecision().Prompt)
	u.signal("go")
	u.awaitState("r1.A", "BLOCKED")
	u.turnlog(0, "purge", "<hunter2>")
	assert.NotContains(t, u.agentLogs()+u.turnlog(0, "log", "export"), "hunter2")

	u.turnlog(0, "answer", question.ID, "Use the vault")
	assert.Contains(t, u.note("A.2"), "Question: [purged]\nAnswer: Use the vault")
	approval := u.awaitDecision()
	u.turnlog(0, "purge", "shows the change")
	u.turnlog(0, "purge", "the vault")
	assert.Contains(t, u.http("GET", "/api/v1/decisions/"+question.ID, "").body, `"answer":{"value":"[purged]"}`)
	u.turnlog(0, "answer", approval.ID, "yes")
	u.turnlog(0, "wait", "r1")
}
