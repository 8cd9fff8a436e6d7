package report

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/executor"
	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/agent"
)

func TestResetTime(t *testing.T) {
	now := time.Date(2030, time.December, 30, 17, 0, 0, 0, time.UTC)
	for message, want := range map[string]string{
		"Try again at 5:35 PM.":                        "2030-12-30 17:36:00",
		"Try again at Jan 2nd, 2031 9:05 AM.":          "2031-01-02 09:06:00",
		"You've hit your limit · resets 3pm":           "2030-12-31 15:01:00",
		"resets 11pm (Europe/Paris)":                   "2030-12-30 22:01:00",
		"Please try again in 1m30.5s.":                 "2030-12-30 17:01:30",
		"try again in 2 days 3 hours 5 minutes":        "2031-01-01 20:05:00",
		"Claude AI usage limit reached|1924992000":     "2031-01-01 00:00:00",
		"exceeded retry limit, last status: 429":       "0001-01-01 00:00:00",
		"Try again at 25:00 PM, or upgrade your plan.": "0001-01-01 00:00:00",
	} {
		assert.Equal(t, want, resetTime(message, now).UTC().Format(time.DateTime), message)
	}
}

func TestProviderError(t *testing.T) {
	for message, want := range map[string]agent.Outcome{
		"Incorrect API key provided":                          agent.LoggedOut,
		"invalid x-api-key":                                   agent.LoggedOut,
		"Rate limit reached for requests":                     agent.RateLimited,
		"The model `x` does not exist":                        agent.Misconfigured,
		"connection refused, url: http://127.0.0.1:42901/401": agent.Failed,
	} {
		assert.Equal(t, want, ProviderError(message).Outcome, message)
	}
}

func TestOnlyTheWorkspacesOwnFilesCountAsEdits(t *testing.T) {
	r := &Reporter{root: t.TempDir()}
	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(r.root, "link")))
	for path, want := range map[string]bool{
		"new/a.go": true, r.root + "/a.go": true,
		"../a.go": false, r.root + "2/a.go": false, "~/a.go": false, ".git/hooks/pre-commit": false,
		".claude/settings.json": false, "link/a.go": false, "link/../a.go": false,
	} {
		assert.Equal(t, want, r.Describe("1", "edit", gjson.Result{}, "fine.go", path).Edits, path)
	}
	assert.False(t, r.Describe("1", "read", gjson.Result{}, "a.go").Edits)
	assert.False(t, r.Describe("1", "edit", gjson.Result{}).Edits)
}

func TestAFigureThatNoAgentCanHaveSpentCountsAsNone(t *testing.T) {
	witness := &agenttest.Witness{T: t}
	_, reporter := New(t.Context(), conversation.Turn{Workspace: executor.Local{}}, witness)
	for _, figure := range []float64{2, math.Inf(1), math.NaN(), 3} {
		reporter.SessionCost(figure)
	}
	for _, figure := range []int64{9, math.MinInt64, math.MaxInt64} {
		reporter.SpentSoFar(agent.Usage{TotalTokens: figure})
	}
	assert.Equal(t, agent.Usage{TotalTokens: 9, Cost: new(3.0)}, witness.Spent)
}
