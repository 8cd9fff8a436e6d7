package main

import (
	"archive/zip"
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var apiLimits = map[string]trial{
	"A request's body": edge("413", func(b bench, n int) string { return b.announce("/skills/check", n) }),
	"Values in a request's body": edge("413", func(b bench, n int) string {
		return butFor("project-not", b.post("/runs/preview", `{"project":"none","env":[""`+strings.Repeat(`,""`, n-3)+"]}"))
	}),
	"A request's headers": func(b bench, value int) {
		assert.Empty(b, b.send("GET", "/runs", "", "X-Own", letters(value-1000)))
		assert.Contains(b, b.send("GET", "/runs", "", "X-Own", letters(value+16<<10)), "431", "Go's server reads a little further")
	},
	"An `Idempotency-Key`": edge("400", func(b bench, n int) string {
		return b.send("POST", "/compositions", `{"name":"keyed"}`, "Idempotency-Key", letters(n))
	}),
	"A page's `limit`": edge("400", func(b bench, n int) string { return b.send("GET", fmt.Sprint("/runs?limit=", n), "") }),
	"A token's name":   edge("400", func(b bench, n int) string { return b.post("/tokens", fields{"name": letters(n), "role": "viewer"}) }),
	"A text to purge": edge("invalid-text", func(b bench, n int) string {
		return b.post("/purge", fields{"text": strings.Repeat("z", n), "dryRun": true})
	}),
	"A line of an export": edge("longer than", func(b bench, n int) string {
		return butFor("not a JSON object", b.cli("log", "verify", b.file("limit.jsonl", letters(n)+"\n")))
	}),
}

// announce sends a body of a size once the server has agreed to it. One that it refuses unread could break the connection.
func (b bench) announce(path string, size int) string {
	request := b.newRequest("POST", "/api/v1"+path, `{"content":""}`+strings.Repeat(" ", size-len(`{"content":""}`)), "Expect", "100-continue")
	patient := http.Client{Transport: &http.Transport{ExpectContinueTimeout: patience, DisableKeepAlives: true}}
	got := b.answerOf(patient.Do(request)) //nolint:bodyclose // It does.
	return unless(got.status == http.StatusOK, got.refusal())
}

// endless runs a command on a pipe that repeats a line for ever.
func endless(line string, args ...string) func(bench) string {
	return func(b bench) string {
		b.skill()
		return b.capped(`exec "$@" <(yes -- "$0")`, append([]string{line, binary}, args...)...)
	}
}

func zeros(args ...string) func(bench) string {
	return func(b bench) string { return b.cli(append(args, "/dev/zero")...) }
}

// pipeAt has the server read a file that is a named pipe, to which nobody writes.
func pipeAt(name string, request fields) func(bench) string {
	return func(b bench) string {
		require.NoError(b, syscall.Mkfifo(b.path(name), 0o600))
		defer func() { require.NoError(b, os.Remove(b.path(name))) }()
		request["repo"] = b.repo
		return b.post("/runs/preview", request)
	}
}

func ofSize(size int, try attempt) func(bench) string {
	return func(b bench) string { return try(b, size) }
}

// hostileInputs are small to send or endless, and vast to a reader without its limit.
var hostileInputs = map[string]struct {
	refusal string
	attempt func(bench) string
}{
	"an endless plan":            {"larger than", endless("- [ ] a", "plan", "check")},
	"an endless workflow":        {"larger than", endless("[", "workflow", "validate")},
	"endless inputs":             {"larger than", endless("- name: a", "skill", "inputs", "tried")},
	"an endless export":          {"line 1 is not an event", endless("{}", "log", "verify")},
	"an endless archive":         {"holds at most", endless("PK", "skill", "check")},
	"a plan of zeros":            {"larger than", zeros("plan", "check")},
	"an export of zeros":         {"longer than", zeros("log", "verify")},
	"a pipe as a plan":           {"not a plain file", pipeAt("pipe.md", fields{"plan": "pipe.md"})},
	"a pipe as turnlog.toml":     {"not a plain file", pipeAt("turnlog.toml", fields{"planText": "- [ ] a"})},
	"a plan of deep lists":       {"lists and quotes", ofSize(100_000, planOf(func(n int) string { return strings.Repeat(strings.Repeat(">", 31)+"\n\n", n) }))},
	"deep JSON in a plan":        {"depth", ofSize(1<<20, planOf(func(n int) string { return `{"id":` + strings.Repeat("[", n) }))},
	"deep TOML":                  {"nested", ofSize(1<<19, configOf(func(n int) string { return "compound.a = " + strings.Repeat("[", n) }))},
	"a flood of unknown keys":    {"unknown key", ofSize(90_000, configOf(func(n int) string { return numbered("k%d=1\n", n) }))},
	"deep YAML":                  {"depth", ofSize(1<<20, inputsOf(func(n int) string { return strings.Repeat("[", n) }))},
	"one YAML key over and over": {"already set", ofSize(50_000, inputsOf(func(n int) string { return "- {" + strings.Repeat("name,", n) + "}" }))},
	"YAML aliases": {"aliases written out", ofSize(999, inputsOf(func(n int) string {
		return "- &i {name: a, content: b, checks: [&c {kind: regex, value: " + letters(4000) + "}" + strings.Repeat(", *c", 49) + "]}\n" + strings.Repeat("- *i\n", n)
	}))},
	"YAML aliases in front matter": {"missing-description", ofSize(60, frontMatterOf(func(n int) string {
		text := "name: a\nk0: &k0 a\n"
		for i := range n {
			text += fmt.Sprintf("k%d: &k%[1]d [*k%d, *k%[2]d]\n", i+1, i)
		}
		return text + fmt.Sprintf("description: *k%d\n", n)
	}))},
	"a zip of two gibibytes": {"together", func(b bench) string {
		one := b.archive(zip.Deflate, "a", letters(8<<20))
		packed, err := zip.NewReader(strings.NewReader(one), int64(len(one)))
		require.NoError(b, err)
		var bomb strings.Builder
		writer := zip.NewWriter(&bomb)
		for i := range 256 {
			packed.File[0].Name = fmt.Sprint("f", i)
			require.NoError(b, writer.Copy(packed.File[0]))
		}
		require.NoError(b, writer.Close())
		return b.checkArchive(bomb.String())
	}},
	"a request of wrong values": {"expected string", func(b bench) string { return b.preview(fields{"gates": listOf("0", 100_000)}) }},
	"settings too large for the log": {"400 {\"error\":\"text-too-large\"", func(b bench) string {
		return b.post("/projects", fields{"path": b.beside("repo other; cd other; pwd"), "name": letters(8 << 20)})
	}},
}
