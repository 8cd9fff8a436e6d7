package main

import (
	"encoding/json"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/postgres/pgtest"
	"github.com/turnlog/turnlog/domain"
)

// memoryCap is in KiB. It bounds the heap of a process and of all that it starts.
const memoryCap = 1 << 20

// TestLimits holds docs/limits.md and the product to each other: a trial gets its figure from the table.
func TestLimits(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	trials := map[string]trial{}
	for _, some := range []map[string]trial{planLimits, configLimits, runLimits, workflowLimits, skillLimits, benchLimits, apiLimits, functionLimits} {
		maps.Copy(trials, some)
	}
	for name, written := range limitsInCode {
		trials[name+" †"] = func(b bench, value int) { assert.Equal(b, value, b.constant(written)) }
	}
	require.ElementsMatch(t, b.rows, slices.Collect(maps.Keys(trials)), "each row has one trial, and each trial a row")

	server := b.server().PID
	for _, name := range b.rows {
		t.Run(name, func(t *testing.T) { trials[name](b.in(t), b.values[name]) })
	}
	for name, try := range hostileInputs {
		t.Run(name, func(t *testing.T) { assert.Contains(t, try.attempt(b.in(t)), try.refusal) })
	}
	require.Equal(t, server, b.server().PID, "the server has lived through it all")

	t.Run("the cap holds", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux caps a heap")
		}
		assert.Regexp(t, fmt.Sprintf(`Max data size +%d `, memoryCap<<10), b.read(fmt.Sprintf("/proc/%d/limits", server)))
		assert.Empty(t, b.in(t).capped("dd if=/dev/null of=/dev/null bs=1024k"))
		assert.Contains(t, b.in(t).capped(fmt.Sprintf("dd if=/dev/null of=/dev/null bs=%dk", memoryCap)), "memory")
	})
}

// A trial tries one limit, at the value that the table gives.
type trial func(b bench, value int)

// An attempt brings something of a size, and returns the complaint about it, or "" if it was taken whole.
type attempt func(b bench, size int) string

// edge goes past the limit first, so that it also shows that a refusal leaves nothing in the way.
func edge(complaint string, try attempt) trial {
	return func(b bench, value int) {
		assert.Contains(b, try(b, value+1), complaint)
		assert.Empty(b, try(b, value))
	}
}

// oneByOne is edge for things that add up.
func oneByOne(complaint string, add attempt) trial {
	return func(b bench, value int) {
		for i := range value {
			require.Empty(b, add(b, i+1))
		}
		assert.Contains(b, add(b, value+1), complaint)
	}
}

// bench is a user whose server, under the cap, all trials share.
type bench struct {
	*user
	rows     []string
	values   map[string]int
	fixtures map[string]any
}

func newBench(t *testing.T) bench {
	b := bench{user: newUserOf(t, pgtest.URL(t)), values: map[string]int{}, fixtures: map[string]any{}}
	page, err := os.ReadFile("../../docs/limits.md")
	require.NoError(t, err)
	rows := regexp.MustCompile(`(?m)^\|[^|]*\| ([^|]+) \| ([^|]+) \|`).FindAllStringSubmatch(string(page), -1)
	for _, row := range rows[1:] {
		figure, unit, _ := strings.Cut(strings.ReplaceAll(row[2], ",", ""), " ")
		value, err := strconv.Atoi(figure)
		require.NoError(t, err, row[0])
		require.Contains(t, units, strings.TrimSuffix(unit, "s"), row[0])
		b.rows, b.values[row[1]] = append(b.rows, row[1]), value*units[strings.TrimSuffix(unit, "s")]
	}
	// It says where its tools are, and then keeps its turn open. A stage's note has its session's name.
	b.agent("holder", "text", `echo "$TURNLOG_MCP_URL $TURNLOG_MCP_TOKEN" >"$NOTES/tools$TURNLOG_TASK$TURNLOG_SESSION"; exec sleep 3600`)
	b.agent("printer", "claude-json", `. "$NOTES/script$TURNLOG_TASK"`)
	b.agent("talker", "text", `head -c "$(sed -n 's/.*Say //p' "$NOTES/$turn" | head -1)" /dev/zero | tr '\0' a; `+writeOwnFile)
	require.Empty(t, b.cli("runs"))
	return b
}

var units = map[string]int{
	"": 1, "byte": 1, "character": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "MB": 1e6,
	"m": int(time.Millisecond), "second": int(time.Second), "minute": int(time.Minute), "day": int(24 * time.Hour),
}

func (b bench) in(t *testing.T) bench {
	b.user = b.with()
	b.T = t
	return b
}

// once returns what several trials share.
func once[T any](b bench, name string, create func() T) T {
	if b.fixtures[name] == nil {
		b.fixtures[name] = create()
	}
	return b.fixtures[name].(T)
}

// capped runs a line of Bash under the cap, and returns what it printed if it failed.
// Threads' stacks count too, so they are small, and as few as on two cores.
func (b bench) capped(line string, args ...string) string {
	line = fmt.Sprintf("ulimit -d %d; ulimit -s 2048; export GOMAXPROCS=2; %s", memoryCap, line)
	result := b.exec("bash", append([]string{"-c", line}, args...)...)
	return unless(result.code == 0, fmt.Sprintf("exit %d: %.1000s%.1000s", result.code, result.stderr, result.stdout))
}

func (b bench) cli(args ...string) string {
	return b.capped(`exec "$0" "$@"`, append([]string{binary}, args...)...)
}

// file writes a file outside the repository.
func (b bench) file(name, content string) string {
	path := filepath.Join(b.notes, name)
	b.write(path, content)
	return path
}

type fields = map[string]any

// send returns the server's refusal, if any. A body that is a string goes as it is.
func (b bench) send(method, path string, body any, headers ...string) string {
	text, written := body.(string)
	if !written {
		text = domain.JSON(body)
	}
	if got := b.http(method, "/api/v1"+path, text, headers...); got.status >= 400 {
		return fmt.Sprintf("%d %.1000s", got.status, got.body)
	}
	return ""
}

func (b bench) post(path string, body any) string { return b.send("POST", path, body) }

// tool calls a tool as the agent that holds the turn of a task or a session, and returns its refusal, if any.
func (b bench) tool(holder, name string, arguments fields) string {
	address, secret, _ := strings.Cut(strings.TrimSpace(b.note("tools"+holder)), " ")
	call := fields{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": fields{"name": name, "arguments": arguments}}
	request := b.requestTo(address, secret, "POST", "", domain.JSON(call), "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	got := b.answerOf(http.DefaultClient.Do(request)) //nolint:bodyclose // It does.
	if result := gjson.Get(got.body, "result"); result.Exists() && !result.Get("isError").Bool() {
		return ""
	}
	return fmt.Sprintf("%.1000s", got.body)
}

// constant computes a constant of the code, written as FOLDER.NAME.
func (b bench) constant(written string) int {
	folder, name, _ := strings.Cut(written, ".")
	files, _ := filepath.Glob(filepath.Join("../..", folder, "*.*"))
	declared := regexp.MustCompile(`(?m)^(?:const |\t)` + name + ` += (.+?);?(?: +//.*)?$`)
	durations := strings.NewReplacer("time.Millisecond", "1e6", "time.Second", "1e9", "time.Minute", "60e9", "time.Hour", "3600e9")
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(b, err)
		if match := declared.FindSubmatch(source); match != nil {
			computed, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "int64("+durations.Replace(string(match[1]))+")")
			require.NoError(b, err)
			value, _ := constant.Int64Val(computed.Value)
			return int(value)
		}
	}
	require.Fail(b, "the code has no constant "+written)
	return 0
}

func letters(count int) string { return strings.Repeat("a", count) }

// padded fills the gap between two texts with letters, to a size.
func padded(start, end string, size int) string {
	return start + letters(size-len(start)-len(end)) + end
}

// numbered fills a format with 1, 2, … count.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(format, "%d", strconv.Itoa(i+1)))
	}
	return text.String()
}

// listOf is numbered for the members of a JSON list.
func listOf(format string, count int) json.RawMessage {
	return json.RawMessage("[" + strings.TrimSuffix(numbered(format+",", count), ",") + "]")
}

func nested(opening, middle, closing string, depth int) string {
	return strings.Repeat(opening, depth) + middle + strings.Repeat(closing, depth)
}

// unless is the complaint of an attempt whose result can be looked at.
func unless(whole bool, complaint string) string {
	if whole {
		return ""
	}
	return complaint
}

func complaintOf(err error) string { return unless(err == nil, fmt.Sprint(err)) }
