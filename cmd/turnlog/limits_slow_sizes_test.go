//go:build limits

package main

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
)

// printToolOutput has a turn's tools print so many bytes, in parts that the log keeps whole. It returns the run's id.
func (b bench) printToolOutput(size int) string {
	var lines strings.Builder
	for part := b.values["One tool's output in the log"]; size > 0; size -= part {
		lines.WriteString(domain.JSON(fields{"type": "user", "message": fields{"content": []fields{{"type": "tool_result", "content": letters(min(size, part))}}}}) + "\n")
	}
	b.file("lines", lines.String())
	b.file("scriptA", `cat "$NOTES/lines"`)
	run := b.startTask("", "--agent", "printer")
	b.first(0, run, "dispatch.done")
	return run
}

// fill gives a folder so many entries, named 1.md, 2.md, …
func (b bench) fill(folder string, count int) {
	for name := range strings.FieldsSeq(numbered("%d.md ", count)) {
		b.write(filepath.Join(folder, name), "a\n")
	}
}

// patchOf is the diff of a task that adds one line of a size.
func (b bench) patchOf(size int) client.Diff {
	b.file("line", letters(size)+"\n")
	run := b.startTask(`cp "$NOTES/line" a; echo >z`)
	b.run(0, "wait", run)
	return decoded[client.Diff](b, b.http("GET", "/api/v1/tasks/"+run+".A/diff", ""))
}

// proposalOf opens a pull request for a run whose title has a size. It returns the run's report, and what gh got.
func (b bench) proposalOf(size int) (report, description string) {
	b.file("script", writeOwnFile)
	run := b.run(0, "run", b.file("titled.md", "# "+letters(size)+"\n\n- [ ] a\n"), "--agent", "scripted").ID
	b.turnlog(0, "pr", run)
	return gjson.Get(b.get("/runs/"+run+"/report"), "markdown").Str, b.note("description")
}

// importInBrowser gives a file to the web app's own reader. Node.js stands in for the browser.
const importInBrowser = `const { module } = await (await import("vite")).runnerImport("./src/components/workflow/file.ts");
await module.readWorkflow(new File(['{"nodes":[],"edges":[]}'.padEnd(Number(process.argv[1]))], "a.json")).catch((e) => console.log(e.message));`

// largeSizes are the sizes and counts that take long to reach.
var largeSizes = map[string]trial{
	"A diff's patch": func(b bench, value int) {
		frame := len(b.patchOf(1).Patch) - 1
		edge("cut", func(b bench, n int) string {
			diff := b.patchOf(n - frame)
			assert.Equal(b, []string{"a", "z"}, changedPaths(diff))
			assert.Equal(b, diff.Truncated, len(diff.Patch) != n)
			assert.LessOrEqual(b, len(diff.Patch), value)
			return unless(!diff.Truncated, "cut")
		})(b, value)
	},
	"A pull request's description": alone(func(b bench, value int) {
		gh := b.file("bin/gh", "#!/bin/sh\ncat >\"$NOTES/description\"; echo https://example.com/o/r/pull/7\n")
		b.user = b.with("PATH=" + filepath.Dir(gh) + ":" + os.Getenv("PATH"))
		b.git("remote", "add", "origin", b.beside("git init -q --bare origin; cd origin; pwd"))
		least, _ := b.proposalOf(1)
		edge("bytes left out", func(b bench, n int) string {
			report, description := b.proposalOf(n - len(least) + 1)
			require.Len(b, report, n)
			assert.True(b, strings.HasPrefix(description, report[:1000]) && strings.HasSuffix(description, report[n-1000:]), "both ends are kept")
			return unless(description == report, strings.ReplaceAll(description, "aa", ""))
		})(b, value)
	}),
	"A turn's text and output in the log": alone(edge("only in the agent's log file", func(b bench, n int) string {
		run, kept := b.printToolOutput(n), 0
		for _, event := range b.logged(run, "activity.result") {
			kept += len(event.Body)
		}
		assert.Equal(b, b.values["A turn's text and output in the log †"], kept)
		assert.True(b, strings.Contains(b.read(*b.task(run + ".A").AgentLog), b.read(filepath.Join(b.notes, "lines"))), "the file has it all")
		return gjson.Get(b.get("/log?type=activity.notice&scope="+run), "0.body").Str
	})),
	"Each stream of a transcript": func(b bench, value int) {
		for _, size := range []int{value, value + 1} {
			text := padded("start ", " end\n", size)
			b.file("text", text)
			run := b.startTask(`cat "$NOTES/text"; cat "$NOTES/text" >&2`)
			b.first(0, run, "dispatch.done")
			transcript := b.get("/tasks/" + run + ".A/transcript")
			for _, stream := range []string{"stdout", "stderr"} {
				kept := gjson.Get(transcript, stream).Str
				assert.True(b, kept == text[size-value:], "of %d bytes, %s has %d: %.20q…", size, stream, len(kept), kept)
			}
		}
	},
	"An agent's requests for sources": func(b bench, value int) {
		run := b.startTask(`[ "$TURNLOG_ATTEMPT" = 1 ] || exit 1; echo "$TURNLOG_MCP_URL $TURNLOG_MCP_TOKEN" >"$NOTES/toolsA"; await asked`)
		repository := func(i int) string { return b.beside(fmt.Sprintf("repo r%d; cd r%[1]d; pwd", i)) }
		oneByOne("only a person can attach more", func(b bench, i int) string {
			return b.tool("A", "add_workspace_sources", fields{"sources": []fields{{"kind": "repository", "local_path": repository(i)}}})
		})(b, value)
		b.signal("asked")
		b.failure(0, run)
		assert.Len(b, b.attach(run+".A", "--repo", repository(0)).Repositories, 1+value+1)
	},
	"Entries of an attached folder": func(b bench, value int) {
		task, folder := b.stoppedTask(), filepath.Join(b.notes, "many")
		b.fill(folder, value)
		b.attach(task, "--folder", folder)
		listed := func() int { return strings.Count(b.get("/tasks/"+task+"/files"), `"many/`) }
		assert.Equal(b, value, listed())
		b.write(filepath.Join(folder, "more.md"), "")
		assert.Equal(b, value, listed())
	},
	"Files of a stage's place": alone(func(b bench, value int) {
		require.Empty(b, b.addProject("many"))
		b.fill("docs/brainstorms", value)
		hub := b.get("/compound/artifacts?projectId=p1")
		assert.Equal(b, fmt.Sprintf("[%d,0]", value), gjson.Get(hub, "[totalArtifacts,totalErrors]").Raw)
		b.write("docs/brainstorms/more.md", "a\n")
		hub = b.get("/compound/artifacts?projectId=p1")
		assert.Equal(b, fmt.Sprintf("[%d,1]", value), gjson.Get(hub, "[totalArtifacts,totalErrors]").Raw)
		assert.True(b, strings.Contains(hub, "the rest are not listed"))
	}),
	// The far file is sparse, but every byte travels, and lies here twice for a moment.
	"One transfer of files": alone(edge("the changed files are larger than", func(b bench, n int) string {
		const packing = 3 * 512 // The file's header in a tar archive, and the archive's end.
		b.file("shell", "exec sh")
		run := b.startTask(fmt.Sprintf("dd if=/dev/null of=large bs=1 seek=%d", n-packing), "--executor", "far", "--gate", inTask+"false")
		failure := b.failure(10*time.Minute, run) // It fails either way, so that its worktree stays.
		arrived, err := os.Stat(filepath.Join(b.task(run+".A").Worktree, "large"))
		if err != nil {
			return failure
		}
		return unless(arrived.Size() == int64(n-packing), "cut")
	})),
	"Repeats of a gate whose connection dropped": edge("the connection was lost", func(b bench, n int) string {
		b.file("tries", "")
		gate := fmt.Sprintf(`echo >>"$NOTES/tries"; [ $(wc -l <"$NOTES/tries") -le %d ] || exit 0; `, n)
		run := b.startTask(writeOwnFile, "--executor", "far", "--gate", inTask+gate+dropLink)
		b.try("wait", run)
		task := b.task(run + ".A")
		return unless(task.State == "COMMITTED", task.State+": "+task.Failure)
	}),
	"Nodes that a run enters": alone(func(b bench, value int) {
		b.publish(flowOf("loop", "[]", `rest wait {"duration":"PT0.001S"}`, `again wait {"duration":"PT0.001S"}`,
			"start>rest", "rest>again", `again>end "condition":"context.never == 1"`, `again>rest "isDefault":true`))
		run := b.workflow(1, "run", "loop")
		assert.Contains(b, run.FailureReason, fmt.Sprintf("more than %d nodes", value))
		assert.Equal(b, value+1, len(run.History), "it fails as it enters one more")
	}),
	"What a script prints": edge("bytes left out", func(b bench, n int) string {
		text := padded("start ", " end", n)
		run := b.act(fmt.Sprint("print", n), fields{"executionMode": "script", "scriptTemplate": fmt.Sprintf("cat %q", b.file("text", text))})
		kept := b.first(0, run, "workflow.printed").Body
		assert.Regexp(b, `(?s)^start a.*a end$`, kept)
		return unless(kept == text, strings.ReplaceAll(kept, "aa", ""))
	}),
	"A file that the browser imports": edge("larger than", func(b bench, n int) string {
		need(b.T, "node")
		node := b.command(b.Context(), "node", "--input-type=module", "--eval", importInBrowser, fmt.Sprint(n))
		node.Dir = "../../adapters/web"
		printed, err := node.CombinedOutput()
		require.NoError(b, err, "%s", printed)
		return string(printed)
	}),
	"Test runs at work at once": alone(func(b bench, value int) {
		b.greeter("hello")
		var runs []string
		for range value + 1 {
			runs = append(runs, b.startTest(client.StartTestRun{Content: "Greet."}).ID)
		}
		for _, run := range runs[:value] {
			b.first(0, run, "dispatch.start")
		}
		assert.Empty(b, b.logged(runs[value], "test-run.cleared"))
		require.Empty(b, b.post("/skills/1/test-runs/"+runs[0]+"/cancel", ""))
		assert.Greater(b, b.first(0, runs[value], "dispatch.start").Position, b.first(0, runs[0], "run.killed").Position)
	}),
	"An event's data, such as a run's settings": alone(edge("text-too-large", func(b bench, n int) string {
		frame := len(domain.JSON(fields{"id": "p1", "name": "", "path": b.repo}))
		var refusal string
		b.until("the read model", func() bool {
			refusal = b.addProject(letters(n - frame))
			return !strings.HasPrefix(refusal, "503 ")
		})
		if refusal == "" {
			assert.Equal(b, n, len(b.first(0, "", "project.added").Data))
		}
		return refusal
	})),
	// No request adds an exact size this large, so this calls the log itself.
	"One append": edge("what one request adds to the log", func(b bench, n int) string {
		log, err := postgres.Open(b.Context(), pgtest.URL(b.T), slog.New(slog.DiscardHandler))
		require.NoError(b, err)
		defer func() { assert.NoError(b, log.Close()) }()
		const count, frame = 8, 400 + len("{}") // What an event counts beside its body.
		entries := make([]domain.Entry, count)
		for i := range entries {
			entries[i] = domain.Entry{Stream: "large", Type: "large", Data: []byte("{}"), Body: []byte(letters((n+i)/count - frame))}
		}
		_, err = log.Append(b.Context(), nil, entries)
		return complaintOf(err)
	}),
}
