//go:build limits

package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
)

// inTask keeps a gate or a set-up command from running on the base.
const inTask = `[ -n "$TURNLOG_TASK" ] || exit 0; `

// dropLink has a program on the executor `far` cut its own connection.
const dropLink = `kill -KILL "$(cat "$NOTES/link")"; exec sleep 3600`

func (b bench) timesOut(limit time.Duration, run, step string) time.Duration {
	done, waited := b.between(limit, run, step+".start", step+".done")
	assert.True(b, gjson.GetBytes(done.Data, "timedOut").Bool(), "%s", done.Data)
	assert.Contains(b, b.failure(0, run), "stopped at its time limit")
	b.ended()
	return waited
}

// act starts a workflow of one action, and returns the run's id.
func (b bench) act(name string, action fields) string {
	action["name"] = name
	b.publish(oneStep(name, ""), domain.JSON(action))
	return b.workflow(0, "run", name, "--detach").ID
}

func (b bench) outOfTime(limit time.Duration, run, start string) time.Duration {
	end, waited := b.between(limit, run, start, "workflow.ended")
	assert.JSONEq(b, `{"status":"failed"}`, string(end.Data))
	assert.Contains(b, end.Body, fmt.Sprint("stopped at its time limit of ", limit))
	return waited
}

// longWaits take five minutes or more.
var longWaits = map[string]trial{
	"A gate, a set-up command or a commit's hooks": each(map[string]trial{
		"gate": lasting(func(b bench, limit time.Duration) time.Duration {
			return b.timesOut(limit, b.startTask(writeOwnFile, "--gate", inTask+b.hang()), "gate0")
		}),
		"set-up": lasting(func(b bench, limit time.Duration) time.Duration {
			b.commit("turnlog.toml", fmt.Sprintf("setup = %q", inTask+b.hang()))
			return b.timesOut(limit, b.startTask(writeOwnFile), "setup")
		}),
		"hook": lasting(func(b bench, limit time.Duration) time.Duration {
			b.write(".git/hooks/pre-commit", "#!/bin/sh\n"+b.hang())
			run := b.startTask(writeOwnFile)
			_, waited := b.between(limit, run, "task.checked", "task.stopped")
			assert.Contains(b, b.failure(0, run), fmt.Sprint("took longer than ", limit))
			assert.Empty(b, b.logged(run, "landing.start"))
			b.ended()
			return waited
		}),
	}),
	"A turn without a sign of life": lasting(func(b bench, limit time.Duration) time.Duration {
		run := b.startTask(b.hang())
		_, waited := b.between(limit, run, "dispatch.start", "dispatch.done")
		assert.Contains(b, b.failure(0, run), fmt.Sprint("no sign of life for ", limit))
		b.ended()
		return waited
	}),
	"A `post-merge` hook": lasting(func(b bench, limit time.Duration) time.Duration {
		run := b.startTask(writeOwnFile)
		b.run(0, "wait", run)
		b.write(".git/hooks/post-merge", "#!/bin/sh\n"+b.hang())
		b.timed(limit, 0, "merge", run)
		_, waited := b.between(0, run, "merge.start", "merge.done")
		assert.Contains(b, b.files("trunk"), "A.txt")
		b.ended()
		return waited
	}),
	"A machine's first word": lasting(func(b bench, limit time.Duration) time.Duration {
		b.file("shell", b.hang())
		printed, waited := b.timed(limit, 1, "run", b.plan("A"), "--executor", "far")
		assert.Contains(b, printed, fmt.Sprint("executor far cannot be used: it gave no answer within ", limit))
		b.ended()
		return waited
	}),
	"The set-up of a copy that replaces a lost one": lasting(func(b bench, limit time.Duration) time.Duration {
		b.commit("turnlog.toml", fmt.Sprintf("setup = %q", `[ -e "$NOTES/lost" ] || exit 0; `+b.hang()))
		run := b.startTask(`touch "$NOTES/lost"; rm -rf "$HOME/.cache/turnlog-executor/runs"; `+dropLink, "--executor", "far", "--retries", "1")
		_, waited := b.between(limit, run, "dispatch.done", "task.stopped")
		assert.Contains(b, b.failure(0, run), fmt.Sprint("set-up command again on executor far: it took longer than ", limit))
		b.ended()
		return waited
	}),
	"A script or a module": each(map[string]trial{
		"script": lasting(func(b bench, limit time.Duration) time.Duration {
			defer b.ended()
			return b.outOfTime(limit, b.act("script", fields{"executionMode": "script", "scriptTemplate": b.hang()}), "workflow.launched")
		}),
		"module": lasting(func(b bench, limit time.Duration) time.Duration {
			need(b.T, "node")
			defer b.ended()
			code := fmt.Sprintf(`export const run = (_, ctx) => ctx.exec("sh", ["-c", %q])`, b.hang())
			return b.outOfTime(limit, b.act("module", fields{"executionMode": "node", "codeTemplate": code}), "workflow.launched")
		}),
	}),
	"An agent action's turn": lasting(func(b bench, limit time.Duration) time.Duration {
		return b.outOfTime(limit, b.act("agent", fields{"executionMode": "agent", "promptTemplate": "Wait."}), "workflow.entered")
	}),
	"A workbench turn without a sign of life": lasting(func(b bench, limit time.Duration) time.Duration {
		d := b.compose("silent")
		d.send("Wait.")
		end, waited := b.between(limit, fmt.Sprint("c", d.id), "dispatch.start", "composition.turn-finished")
		assert.Contains(b, end.Body, fmt.Sprint("no sign of life for ", limit))
		assert.Equal(b, "interrupted", gjson.GetBytes(end.Data, "status").Str)
		return waited
	}),
	"A check's command": lasting(func(b bench, limit time.Duration) time.Duration {
		b.greeter("hello")
		b.file("script", "echo hello")
		options := client.TestOptions{Agent: "scripted", Env: b.env}
		run := b.startTest(client.StartTestRun{Content: "Greet.", Checks: []client.Check{{Kind: "command", Value: b.hang()}}, TestOptions: options}).ID
		done, waited := b.between(limit, run, "check.start", "check.done")
		assert.JSONEq(b, `{"index":0,"passed":false}`, string(done.Data))
		assert.Contains(b, done.Body, "time limit")
		b.ended()
		return waited
	}),
	// A link works once, so there is one for each look.
	"A sign-in link": lasting(func(b bench, limit time.Duration) time.Duration {
		pause, began := limit/100, time.Now()
		links := make([]string, (limit+patience)/pause)
		for i := range links {
			links[i] = decoded[client.SignInLink](b, b.http("POST", "/api/v1/sign-in-links", `{"page":"/"}`)).URL
		}
		for _, link := range links {
			if status, _, cookies := b.visit(link); len(cookies) == 0 {
				assert.Equal(b, http.StatusUnauthorized, status)
				return time.Since(began)
			}
			time.Sleep(pause)
		}
		require.Fail(b, "every link has signed in")
		return 0
	}),
}
