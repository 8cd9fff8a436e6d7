package main

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/agent/agenttest"
	"github.com/turnlog/turnlog/adapters/agent/output"
	"github.com/turnlog/turnlog/adapters/agent/report"
	"github.com/turnlog/turnlog/adapters/artifacts"
	"github.com/turnlog/turnlog/adapters/config"
	"github.com/turnlog/turnlog/adapters/executor"
	"github.com/turnlog/turnlog/adapters/git"
	"github.com/turnlog/turnlog/adapters/tui/pager"
	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain/provider"
	"github.com/turnlog/turnlog/domain/redact"
	"github.com/turnlog/turnlog/domain/skill"
	"github.com/turnlog/turnlog/domain/testrun"
	"github.com/turnlog/turnlog/domain/workflow"
	"github.com/turnlog/turnlog/domain/workflowrun"
	space "github.com/turnlog/turnlog/domain/workspace"
)

func relayOf(write func(size int) string) attempt {
	return func(b bench, size int) string {
		_, err := config.ReadUser(b.file("relay.toml", "[relay]\nurl = 'nats://localhost'\n"+write(size)))
		return complaintOf(err)
	}
}

func previewOf(write func(size int) string) attempt {
	return func(b bench, size int) string {
		page, err := artifacts.Preview("", write(size))
		require.NoError(b, err)
		return unless(bytes.Contains(page, []byte("<p>")), "plain")
	}
}

// linesOf is a text of a size, with an end after each thousand bytes.
func linesOf(end string, size int) string {
	return strings.Repeat(padded("", end, 1000), (size-1)/1000) + letters((size-1)%1000+1)
}

func objectIn(line string) (object gjson.Result) {
	lines := output.Objects(nil, func(read gjson.Result) { object = read })
	_, _ = io.WriteString(lines, line)
	_ = lines.Close()
	return object
}

// functionLimits call the function that decides. Through the server, each would be slow or reach another machine.
var functionLimits = map[string]trial{
	"The relay's stream, or a word of its subject": edge("must be up to", relayOf(func(n int) string { return fmt.Sprintf("stream = %q\nsubject = %[1]q", letters(n)) })),
	"Words of the relay's subject":                 edge("must be up to", relayOf(func(n int) string { return "subject = 'a" + strings.Repeat(".a", n-1) + "'" })),
	"Steps of a schema check": edge("steps", func(_ bench, n int) string {
		parts := n/1001 - 1 // Each takes a step as one of allOf, one for itself, and one for each of 999 items.
		schema := `{"allOf":[true` + strings.Repeat(`,{"type":"array"}`, parts) + strings.Repeat(",true", n%1001) + "]}"
		return skill.Check{Kind: skill.JSONSchema, Value: schema}.Objection(string(listOf("0", 999)))
	}),
	"Test runs that one request starts": edge("at most", func(_ bench, n int) string { return complaintOf(testrun.CheckBatch(n, 0)) }),
	"Their inputs together":             edge("at most", func(_ bench, n int) string { return complaintOf(testrun.CheckBatch(1, n)) }),
	"A remote's URL": edge("give a URL", func(_ bench, n int) string {
		_, err := space.Locator{RemoteURL: padded("file:///", "", n)}.Remote()
		return complaintOf(err)
	}),
	"A rendered preview":       edge("plain", previewOf(func(n int) string { return linesOf("\n\n", n) })),
	"A paragraph of a preview": edge("plain", previewOf(func(n int) string { return linesOf("\n", n) })),
	"A line of a preview":      edge("plain", previewOf(letters)),
	"Nesting in a preview":     edge("plain", previewOf(func(n int) string { return strings.Repeat(">", n) + "a" })),
	"A copied file": edge("unread", func(b bench, n int) string {
		folder := filepath.Dir(b.file("copied/.env", letters(n)))
		read, err := git.ReadCopied(space.Repository{Path: folder, Copy: []string{".env"}})
		require.NoError(b, err)
		return unless(len(read[".env"]) == n, "unread")
	}),
	"A provider's reset time": edge("not believed", func(b bench, n int) string {
		now := time.Unix(0, 0).UTC()
		waits, err := provider.Limit{Now: now, ResetAt: now.Add(time.Duration(n))}.Decide(provider.State{})
		require.NoError(b, err)
		return unless(waits[0] == provider.Limited{Until: now.Add(time.Duration(n))}, "not believed")
	}),
	"A string in a JSON line of over 1 MiB": edge("cut", func(_ bench, n int) string {
		return unless(objectIn(`{"a":`+padded(`"`, `"`, n)+strings.Repeat(" ", 1<<20)+"}").Get("a").Str == letters(n-len(`""`)), "cut")
	}),
	"A JSON line, after those cuts": edge("skipped", func(_ bench, n int) string {
		return unless(objectIn("{"+strings.Repeat(" ", n-len("{}"))+"}").Exists(), "skipped")
	}),
	"A count of tokens or dollars that an agent reports": edge("none", func(b bench, n int) string {
		witness := &agenttest.Witness{T: b.T}
		_, reporter := report.New(b.Context(), conversation.Turn{Workspace: executor.Local{}}, witness)
		reporter.SpentSoFar(report.Tokens(int64(n), 0, 0))
		return unless(witness.Spent.TotalTokens == int64(n), "none")
	}),
	"Events that a run takes": edge("at most", func(_ bench, n int) string {
		state := workflowrun.State{Status: workflow.Waiting}
		state.Signals = slices.Grow(state.Signals, n)[:n-1]
		_, err := workflowrun.Send{Event: workflow.Object{"type": "e"}}.Decide(state)
		return complaintOf(err)
	}),
	"A secret that is known by its shape": edge("shown", func(_ bench, n int) string {
		return unless(redact.New().String(padded("ghp_", "", n)) == redact.Mask, "shown")
	}),
	"A line in the pager": edge("several", func(_ bench, n int) string {
		var text pager.Text
		text.Add(nil, letters(n))
		return unless(len(text.Lines) == 1, "several")
	}),
}
