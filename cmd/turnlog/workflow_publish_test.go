package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/promisetest"
)

func TestTheManualsWorkflowIsPublishedFromFilesAndRuns(t *testing.T) {
	u := newUser(t)
	samples := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(promisetest.Read(t, "docs/workflows.md"), -1)
	require.Len(t, samples, 2)
	u.write("triage.json", samples[0][1])
	u.write("rate.json", "\ufeff"+strings.ReplaceAll(samples[1][1], "\n", "\r\n"))
	u.write("tool.json", `{"name": "today", "description": "The date", "scriptTemplate": "date"}`)
	u.write("list.json", "[]")
	publish := func(code int, flags ...string) string {
		return u.turnlog(code, append([]string{"workflow", "publish", "triage.json"}, flags...)...)
	}
	assert.Equal(t, "triage.json is valid.\n", u.turnlog(0, "workflow", "validate", "triage.json"))

	assert.Regexp(t, `workflow/triage: error: .*rate`, publish(1, "--tool", "tool.json"))
	assert.Contains(t, publish(1, "--action-type", "list.json"), `list.json: it must be a JSON object with a "name"`)
	assert.Empty(t, u.events("catalog.released"))
	assert.Contains(t, u.turnlog(1, "workflow", "run", "triage"), "turnlog workflow publish")

	assert.Equal(t, "Published workflow/triage, action-type/rate, tool/today: 3 new, 0 updated.\n", publish(0, "--action-type", "rate.json", "--tool", "tool.json"))
	assert.Equal(t, "Published workflow/triage: 0 new, 1 updated.\n", publish(0))
	assert.Len(t, u.events("catalog.released"), 4)
	assert.JSONEq(t, "[]", u.http("GET", "/api/v1/compositions", "").body, "no composition is left behind")

	u.workflow(0, "run", "triage", "--input", "title=Login fails", "--detach")
	u.awaitDecision()
	u.turnlog(0, "answer", "w1.2@d1", "yes")
	assert.Equal(t, "start rate ask end", pathOf(u.workflow(0, "wait", "w1")))
}
