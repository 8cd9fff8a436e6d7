package main

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain"
)

func planOf(write func(size int) string) attempt {
	return func(b bench, size int) string { return b.cli("plan", "check", b.file("limit.md", write(size))) }
}

var planLimits = map[string]trial{
	"A plan's file":   edge("larger than", planOf(func(n int) string { return padded("- [ ] a\n\n<!-- ", " -->", n) })),
	"Lines of a plan": edge("lines", planOf(func(n int) string { return "- [ ] a" + strings.Repeat("\n", n) })),
	"Tasks of a plan": edge("tasks", planOf(func(n int) string { return numbered(`{"id":%d}`+"\n", n) })),
	"Dependencies, stated and implied": edge("dependencies", planOf(func(n int) string {
		return numbered(`{"id":"a%d","wave":1}`+"\n", 1000) + numbered(`{"id":"b%d","wave":2}`+"\n", n/1000) + numbered(`{"id":"c%d","deps":["a1"]}`+"\n", n%1000)
	})),
	"Lists and quotes in a plan": edge("lists and quotes", planOf(func(n int) string {
		return "### Task 1: a\n" + strings.Repeat(">>>>>>>>>>\n\n", n/10) + strings.Repeat(">\n\n", n%10)
	})),
	"Nesting of lists and quotes": edge("nested", planOf(func(n int) string { return "### Task 1: a\n" + strings.Repeat(">", n) })),
	"All tasks' text, each with its phase's introduction": edge("the tasks' texts", planOf(func(n int) string {
		const tasks, item = 512, "- [ ] T000 a"
		text := padded("## Phase 1\n", "\n\n", n/tasks-len(item))
		for i := range tasks {
			text += fmt.Sprintf("- [ ] T%03d a\n", i)
		}
		return strings.TrimSpace(text) + letters(n%tasks)
	})),
	"A task's id": edge("cannot be a task's id", planOf(func(n int) string { return `{"id":"` + letters(n) + `"}` })),
	"Warnings of a plan": edge("1 more warnings", func(b bench, n int) string {
		warnings := asJSON[checkedPlan](b.user, 0, "plan", "check", b.file("limit.md", numbered(`{"id":%d,"own":1}`+"\n", n))).Warnings
		return unless(strings.Contains(warnings[n-1], "is ignored"), warnings[n-1])
	}),
}

func (b bench) preview(options fields) string {
	options["repo"], options["planText"] = b.repo, "- [ ] a"
	return b.post("/runs/preview", options)
}

// configOf has the server read another config.toml for one request.
func configOf(write func(size int) string) attempt {
	return func(b bench, size int) string {
		path := filepath.Join(b.home, "config.toml")
		defer b.write(path, b.read(path))
		b.write(path, write(size))
		return b.send("GET", "/compound/stages", "")
	}
}

var configLimits = map[string]trial{
	"A configuration file": edge("larger than", configOf(func(n int) string { return padded("#", "", n) })),
	"Keys of a configuration file": edge("keys", configOf(func(n int) string {
		return "[agents.a]\ncommand = ['a']\n[agents.a.env]\n" + numbered("K%d = ''\n", n-6)
	})),
	"Nesting of keys": edge("nested", configOf(func(n int) string { return "compound.default_provider" + strings.Repeat(".a", n-2) + " = 1" })),
	"An executor's `capacity`": edge("capacity", configOf(func(n int) string {
		return fmt.Sprint("[executors.a]\nkind = 'command'\ncommand = ['sh']\ncapacity = ", n)
	})),
	"An agent's name": edge("agent name", configOf(func(n int) string { return "agents." + letters(n) + ".command = ['a']" })),
	"A stage's id": edge("a stage's id", configOf(func(n int) string {
		return "[compound.stages." + letters(n) + "]\nskill_id = 'a'\nartifact_location = 'docs/a/'"
	})),
	"`parallel`": edge("invalid-limit", func(b bench, n int) string { return b.preview(fields{"parallel": n}) }),
	"`retries`":  edge("invalid-limit", func(b bench, n int) string { return b.preview(fields{"retries": n}) }),
}

func documentOf(command string, write func(size int) string) attempt {
	return func(b bench, size int) string { return b.cli("workflow", command, b.file("limit.json", write(size))) }
}

// chainOf is a workflow of so many nodes in a row, with waits between its start and its end.
func chainOf(nodes int, more ...string) string {
	previous := "start"
	for i := range nodes - 2 {
		id := fmt.Sprint("w", i)
		more, previous = append(more, id+` wait {"duration":"PT1S"}`, previous+">"+id), id
	}
	return flowOf("chain", "[]", append(more, previous+">end")...)
}

func (b bench) simulate(flow string, mocks int) string {
	request := fields{"workflow": json.RawMessage(flow), "mocks": listOf(`{"nodeId":"other","output":{}}`, mocks)}
	got := b.http("POST", "/api/v1/workflows/simulate", domain.JSON(request))
	return unless(gjson.Get(got.body, "status").Str == "completed", got.body)
}

var workflowLimits = map[string]trial{
	"A document, a change set, an event or a run's context": edge("larger than", documentOf("revision", func(n int) string { return padded(`{"a":"`, `"}`, n) })),
	"Nesting of a document":                                 edge("nested deeper", documentOf("revision", func(n int) string { return nested(`{"a":`, "1", "}", n) })),
	"Nodes":                                                 edge("WORKFLOW_TOO_LARGE", documentOf("validate", func(n int) string { return chainOf(n) })),
	"Edges": edge("WORKFLOW_TOO_LARGE", documentOf("validate", func(n int) string {
		edges := listOf(`{"id":"e%d","source":"s","target":"e","priority":%d,"condition":"true"}`, n)
		return `{"id":"w","name":"w","nodes":[{"id":"s","type":"start"},{"id":"e","type":"end"}],"edges":` + string(edges) + "}"
	})),
	"An expression":                           edge("longer than", func(b bench, n int) string { return b.cli("workflow", "eval", padded("'", "'", n)) }),
	"Nesting of an expression":                edge("nested deeper", func(b bench, n int) string { return b.cli("workflow", "eval", nested("(", "1", ")", n)) }),
	"Edges in a row with nothing to wait for": edge("transition limit", func(b bench, n int) string { return b.simulate(chainOf(n+1), 0) }),
	"Mocks of a simulation":                   edge("at most", func(b bench, n int) string { return b.simulate(chainOf(2), n) }),
	"Placeholders of a script": edge("placeholders", func(b bench, n int) string {
		tool := fields{"name": "t", "description": "d", "scriptTemplate": "echo ran" + strings.Repeat(" {{p}}", n), "parameters": listOf(`{"name":"p","type":"string"}`, 1)}
		got := b.http("POST", "/api/v1/tools/test", domain.JSON(fields{"tool": tool}))
		return unless(got.status == 200 && strings.Contains(got.body, `"ran `), got.body)
	}),
}

const skillHead = "---\nname: a\ndescription: b\n---\n"

// archive packs a skill with more files, which come as pairs of path and content.
func (b bench) archive(method uint16, files ...string) string {
	var packed strings.Builder
	writer := zip.NewWriter(&packed)
	for pair := range slices.Chunk(append(files, "SKILL.md", skillHead), 2) {
		entry, err := writer.CreateHeader(&zip.FileHeader{Name: pair[0], Method: method})
		require.NoError(b, err)
		_, err = io.WriteString(entry, pair[1])
		require.NoError(b, err)
	}
	require.NoError(b, writer.Close())
	return packed.String()
}

func (b bench) checkArchive(archive string) string {
	return b.cli("skill", "check", b.file("limit.zip", archive))
}

func skillOf(files func(size int) []string) attempt {
	return func(b bench, size int) string { return b.checkArchive(b.archive(zip.Store, files(size)...)) }
}

func frontMatterOf(write func(size int) string) attempt {
	return func(b bench, size int) string {
		problems := gjson.Get(b.http("POST", "/api/v1/skills/check", domain.JSON(fields{"content": "---\n" + write(size) + "---\n"})).body, "problems")
		require.True(b, problems.IsArray())
		return unless(len(problems.Array()) == 0, problems.Raw)
	}
}

// skill returns the path in the API of a skill named "tried".
func (b bench) skill() string {
	return once(b, "skill", func() string {
		return "/skills/" + gjson.Get(b.http("POST", "/api/v1/skills", `{"name":"tried","description":"d"}`).body, "id").Raw
	})
}

func (b bench) saveInputs(path string) string {
	b.skill()
	return b.cli("skill", "inputs", "tried", path)
}

func inputsOf(write func(size int) string) attempt {
	return func(b bench, size int) string { return b.saveInputs(b.file("limit.yaml", write(size))) }
}

func inputOf(write func(size int) fields) attempt {
	return func(b bench, size int) string {
		input := fields{"name": "a", "content": "b"}
		maps.Copy(input, write(size))
		return b.post(b.skill()+"/test-inputs", input)
	}
}

func checkOf(kind string, write func(size int) string) attempt {
	return inputOf(func(n int) fields { return fields{"checks": []fields{{"kind": kind, "value": write(n)}}} })
}

// butFor takes one complaint for none: it comes after the limit's, and spares the work.
func butFor(later, complaint string) string {
	return unless(strings.Contains(complaint, later), cmp.Or(complaint, "taken"))
}

var skillLimits = map[string]trial{
	"Files of a skill":  edge("files", skillOf(func(n int) []string { return strings.Fields(numbered("f%d x ", n-1)) })),
	"A skill":           edge("together", skillOf(func(n int) []string { return []string{"a", letters(n / 2), "b", letters(n - n/2 - len(skillHead))} })),
	"A skill's file":    edge("larger than", skillOf(func(n int) []string { return []string{"a", letters(n)} })),
	"A path in a skill": edge("longer than", skillOf(func(n int) []string { return []string{letters(n), ""} })),
	"A skill's archive": edge("archive holds at most", func(b bench, n int) string {
		return b.checkArchive(b.archive(zip.Store, "__MACOSX/a", letters(n-len(b.archive(zip.Store, "__MACOSX/a", "")))))
	}),
	"Front matter":              edge("holds at most", frontMatterOf(func(n int) string { return padded("name: a\ndescription: b\nown: ", "\n", n) })),
	"A skill's `name`":          edge("invalid-name", frontMatterOf(func(n int) string { return "description: b\nname: " + letters(n) + "\n" })),
	"A skill's `description`":   edge("too-long", frontMatterOf(func(n int) string { return "name: a\ndescription: " + strings.Repeat("é", n) + "\n" })),
	"A skill's `compatibility`": edge("too-long", frontMatterOf(func(n int) string { return "name: a\ndescription: b\ncompatibility: " + letters(n) + "\n" })),
	"A version's label": edge("invalid-label", func(b bench, n int) string {
		return b.post(b.skill()+"/versions", fields{"label": strings.Repeat("é", n)})
	}),

	"A file of inputs, with its aliases written out": edge("larger than", inputsOf(func(n int) string { return padded("[] #", "", n) })),
	"Nesting of YAML merges":                         edge("merges", inputsOf(func(n int) string { return "- " + nested("{<<: ", "{name: a, content: b}", "}", n) })),
	"Inputs of a skill": edge("at most 1000 inputs", func(b bench, n int) string {
		return butFor(fmt.Sprintf("input %d, ", n), b.saveInputs(b.file("limit.yaml", numbered("- {name: n%d, content: b}\n", n-1)+"- {name: empty}")))
	}),
	"An input":           edge("invalid-input", inputOf(func(n int) fields { return fields{"content": letters(n)} })),
	"An input's name":    edge("invalid-name", inputOf(func(n int) fields { return fields{"name": strings.Repeat("é", n)} })),
	"Checks of an input": edge("at most", inputOf(func(n int) fields { return fields{"checks": listOf(`{"kind":"contains","value":"%d"}`, n)} })),
	"A check's value":    edge("larger than", checkOf("contains", letters)),
	"Parts of a pattern, with its repeats written out": edge("parts", checkOf("regex", func(n int) string { return strings.Repeat("a{100}", n/100) + letters(n%100) })),
	"Nesting of a schema or its output":                edge("nested", checkOf("json-schema", func(n int) string { return `{"const":` + nested("[", "", "]", n-1) + "}" })),
	"An exponent in a schema or its output":            edge("exponent", checkOf("json-schema", func(n int) string { return fmt.Sprintf(`{"maximum":1e%d}`, n) })),
	"Versions in a grid": edge("skillVersionIds", func(b bench, n int) string {
		return b.send("GET", b.skill()+"/test-grid?skillVersionIds=1"+strings.Repeat(",1", n-1), "")
	}),
}
