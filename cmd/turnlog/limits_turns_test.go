package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
)

// held returns the id of a task whose agent keeps its turn open: Q for questions, M for many of them, and S for sources.
func (b bench) held(key string) string {
	id := once(b, "held", func() string { return b.run(0, "run", "--detach", b.plan("Q", "M", "S")).ID })
	b.note("tools" + key)
	return id + "." + key
}

func toolOf(key, name string, arguments func(b bench, size int) fields) attempt {
	return func(b bench, size int) string {
		b.held(key)
		return b.tool(key, name, arguments(b, size))
	}
}

// sourceOf asks for a source together with one that is missing, so that nothing is attached.
func sourceOf(write func(b bench, size int) fields) attempt {
	return func(b bench, size int) string {
		b.held("Q")
		complaint := b.tool("Q", "add_workspace_sources", fields{"sources": []fields{write(b, size), {"kind": "folder", "local_path": b.path("missing")}}})
		require.Contains(b, complaint, "nothing was attached")
		return unless(!strings.Contains(complaint, "source 1:"), complaint)
	}
}

// documentsOf has a plan in a folder of its own, with files beside it. It returns whether agents get them all.
func documentsOf(write func(size int) (plan string, files []string, content string)) attempt {
	return func(b bench, size int) string {
		defer func() { require.NoError(b, os.RemoveAll(b.path("idea"))) }()
		plan, files, content := write(size)
		for _, name := range files {
			b.write("idea/"+name, content)
		}
		b.write("idea/plan.md", "- [ ] a\n\n"+plan)
		preview := asJSON[client.RunPreview](b.user, 0, "run", "idea/plan.md", "--dry-run")
		return unless(len(preview.Documents) == 1+len(files), "left out")
	}
}

// printed is one run whose tasks At and Past make as much of everything as is allowed, and one more.
func (b bench) printed(row string, size int) string {
	run := once(b, "printed", func() string {
		for more, key := range []string{"At", "Past"} {
			of := func(row string) int { return b.values[row] + more }
			b.file("lines"+key, domain.JSON(fields{"type": "user", "message": fields{"content": []fields{{"type": "tool_result", "content": letters(of("One tool's output in the log"))}}}}))
			b.file("shown"+key, letters(of("A task's file, as shown")))
			b.file("gate"+key, letters(of("A gate's output")))
			b.file("script"+key, `cat "$NOTES/lines$TURNLOG_TASK"; cp "$NOTES/shown$TURNLOG_TASK" .`)
		}
		return b.run(0, "run", b.plan("At", "Past"), "--agent", "printer", "--gate", `[ -z "$TURNLOG_TASK" ] || cat "$NOTES/gate$TURNLOG_TASK"`).ID
	})
	return run + "." + []string{"At", "Past"}[size-b.values[row]]
}

func outputOf(row string, read func(b bench, task string) string) trial {
	return edge("cut", func(b bench, size int) string {
		return unless(strings.Contains(read(b, b.printed(row, size)), letters(size)), "cut")
	})
}

func (b bench) get(path string) string { return b.http("GET", "/api/v1"+path, "").body }

// leftOut is what a snapshot lists of new files at and past their limit, and of more ignored ones than it names.
func (b bench) leftOut() gjson.Result {
	return once(b, "left out", func() gjson.Result {
		size := b.values["A new file in a snapshot"]
		b.file("scriptBig", fmt.Sprintf(`for n in %d %d; do dd if=/dev/null of=new$n bs=1 seek=$n; done
echo '*.log' >.gitignore; touch $(seq -f %%g.log %d)`, size, size+1, b.values["Left-out paths that a snapshot lists"]))
		task := b.run(0, "run", "--detach", b.plan("Big"), "--agent", "printer", "--retries", "0").ID + ".Big"
		var ended gjson.Result
		b.until("the turn's end", func() bool {
			ended = gjson.Get(b.get("/log?type=dispatch.done"), `#(turn=="`+task+`@1").data`)
			return ended.Exists()
		})
		return ended.Get("@dig:leftOut|0")
	})
}

var runLimits = map[string]trial{
	"Uncommitted documents of a plan": edge("left out", documentsOf(func(n int) (string, []string, string) {
		return numbered("%d.md ", n-1), strings.Fields(numbered("%d.md ", n-1)), "x"
	})),
	"An uncommitted document": edge("left out", documentsOf(func(n int) (string, []string, string) { return "", []string{"a.md"}, letters(n) })),
	"Uncommitted documents beside a plan": edge("left out", documentsOf(func(n int) (string, []string, string) {
		return "", strings.Fields(numbered("%d.md ", n-1)), "x"
	})),
	"The title of a task without a plan": edge("cut", func(b bench, n int) string {
		title := padded("a ", "", n)
		return unless(gjson.Get(b.http("POST", "/api/v1/tasks/preview", domain.JSON(fields{"repo": b.repo, "title": title})).body, "title").Str == title, "cut")
	}),
	"A gate's output": outputOf("A gate's output", func(b bench, task string) string { return b.task(task).GateResults[0].Output }),
	"A task's file, as shown": outputOf("A task's file, as shown", func(b bench, task string) string {
		return b.get("/tasks/" + task + "/file?path=shown" + domain.KeyOf(task))
	}),
	"One tool's output in the log": outputOf("One tool's output in the log", func(b bench, task string) string {
		return gjson.Get(b.get("/log?type=activity.result"), `#(turn=="`+task+`@1").body`).Str
	}),

	"A reply": edge("cut", func(b bench, n int) string {
		run := b.run(0, "task", "add", fmt.Sprint("Say ", n), "--agent", "talker")
		return unless(strings.Contains(gjson.Get(b.get("/tasks/"+run.ID+".T1/transcript"), "reply").Str, letters(n)), "cut")
	}),
	"A new file in a snapshot": edge("oversized", func(b bench, n int) string {
		return b.leftOut().Get(fmt.Sprintf(`#(path=="new%d").reason`, n)).Str
	}),
	"Left-out paths that a snapshot lists": func(b bench, value int) { assert.Len(b, b.leftOut().Array(), value) },

	"A steer":                 edge("invalid-steer", func(b bench, n int) string { return b.post("/tasks/"+b.held("Q")+"/steer", fields{"text": letters(n)}) }),
	"Queued steers of a task": oneByOne("too-many-steers", func(b bench, _ int) string { return b.post("/tasks/"+b.held("M")+"/steer", fields{"text": "a"}) }),
	"A question":              edge("needs a prompt", toolOf("Q", "request_confirmation", func(_ bench, n int) fields { return fields{"prompt": letters(n)} })),
	"Options of a question": edge("options", toolOf("Q", "ask_user_questions", func(_ bench, n int) fields {
		return fields{"questions": []fields{{"prompt": "?", "options": listOf(`{"label":"%d"}`, n)}}}
	})),
	"Open questions of a conversation, or fields of a human task": edge("leave at most", toolOf("M", "ask_user_questions", func(_ bench, n int) fields {
		return fields{"questions": listOf(`{"prompt":"%d?"}`, n)}
	})),
	"An answer, as JSON": edge("invalid-answer", func(b bench, n int) string {
		task := b.held("Q")
		require.Empty(b, b.tool("Q", "request_confirmation", fields{"prompt": "?"}))
		return b.post("/decisions/"+task+"@d1/answer", padded(`{"feedback":"`, `"}`, n))
	}),
	"A document or other text in the log": edge("larger than", toolOf("Q", "write_document", func(_ bench, n int) fields { return fields{"body": letters(n)} })),
	"A document's name":                   edge("use up to", toolOf("Q", "write_document", func(_ bench, n int) fields { return fields{"key": letters(n), "body": "a"} })),
	"An attached file": edge("at most", toolOf("Q", "attach_file", func(b bench, n int) fields {
		b.write(filepath.Join(gjson.Get(b.get("/tasks/"+b.held("Q")), "worktree").Str, "attached"), letters(n))
		return fields{"path": "attached"}
	})),

	"Sources of a workspace, with its own repository": edge("at most", toolOf("S", "add_workspace_sources", func(b bench, n int) fields {
		var sources []fields
		for name := range strings.FieldsSeq(numbered("folder%d ", n-1)) {
			sources = append(sources, fields{"kind": "folder", "local_path": filepath.Dir(b.file(name+"/a", ""))})
		}
		return fields{"sources": sources}
	})),
	"A branch's name": edge("no branch name", sourceOf(func(b bench, n int) fields {
		return fields{"kind": "repository", "local_path": b.repo, "checkout_branch": letters(n)}
	})),
	"A folder's name": edge("cannot name a folder", sourceOf(func(b bench, n int) fields {
		return fields{"kind": "folder", "local_path": filepath.Dir(b.file("named/a", "")), "display_name": letters(n)}
	})),
}

// composition returns the path in the API of a new composition.
func (b bench) composition(name string) string {
	return once(b, "composition "+name, func() string { return fmt.Sprint("/compositions/", b.compose(name).id) })
}

// startStage returns a session whose turn is open, or a refusal.
func (b bench) startStage(message string) (session, complaint string) {
	got := b.http("POST", "/api/v1/compound/sessions", domain.JSON(fields{"stage": "brainstorm", "repo": b.repo, "message": message, "env": b.env}))
	if got.status >= 400 {
		return "", got.body
	}
	session = gjson.Get(got.body, "@dig:id|0").Str
	b.note("tools" + session)
	return session, ""
}

var benchLimits = map[string]trial{
	"Drafts of a composition": oneByOne("too-many-items", func(b bench, i int) string {
		if path := b.composition("full"); i > 1 { // It begins with its workflow.
			return b.post(path+"/items", fields{"type": "tool", "name": fmt.Sprint("t", i)})
		}
		return ""
	}),
	"The name of a composition or a draft": edge("invalid-name", func(b bench, n int) string { return b.post("/compositions", fields{"name": strings.Repeat("é", n)}) }),
	"A goal or a message": func(b bench, value int) {
		edge("a goal holds", func(b bench, n int) string {
			return b.post("/compositions", fields{"name": "goal", "goal": letters(n)})
		})(b, value)
		edge("invalid-message", func(b bench, n int) string {
			return b.post(b.composition("talk")+"/messages", fields{"message": letters(n)})
		})(b, value)
		b.note("tools")
	},
	"Proposals of a turn": func(b bench, value int) {
		_ = os.Remove(filepath.Join(b.notes, "tools")) // Another composition's, if any.
		require.Empty(b, b.post(b.composition("proposals")+"/messages", fields{"message": "a"}))
		oneByOne("proposes at most", func(b bench, _ int) string {
			return b.tool("", "propose_workflow_changes", fields{"summary": "a", "ops": listOf(`{"op":"metadata","patch":{}}`, 1)})
		})(b, value)
	},

	"A session's first message": edge("invalid-message", func(b bench, n int) string {
		_, complaint := b.startStage(letters(n))
		return complaint
	}),
	"A session's own `turnIntervalMs`": edge("turnIntervalMs", func(b bench, n int) string {
		return butFor("nowhere", b.post("/compound/sessions", fields{"stage": "nowhere", "repo": b.repo, "turnIntervalMs": n}))
	}),
	"An artifact": edge("the artifact must be", func(b bench, n int) string {
		session := once(b, "session", func() string {
			id, _ := b.startStage("a")
			return id
		})
		return b.tool(session, "complete_stage", fields{"artifact": padded("", "\n", n)})
	}),
}
