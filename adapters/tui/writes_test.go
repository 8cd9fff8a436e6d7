package tui

import (
	"net/http"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/run"
)

var notRestartable = &client.Error{Status: http.StatusConflict, Code: "task-not-restartable", Message: "it is BLOCKED"}

func TestSteer(t *testing.T) {
	const route = "POST /tasks/r1.E2/steer"
	compose := func(t *testing.T, answer any, test func(*terminal)) {
		watch(t, "r1", func(term *terminal) {
			term.answer(route, answer)
			term.press("home down s")
			term.write("quit 1?")
			test(term)
		})
	}
	queued := client.SteerResult{ID: new("s-1"), Queued: true}

	t.Run("Enter queues", func(t *testing.T) {
		compose(t, queued, func(term *terminal) {
			term.send(tea.PasteMsg{Content: "\r\nagain\rand again"})
			term.press("enter")
			term.sent(route + ` {"text":"quit 1?\nagain\nand again"}`)
			term.sees("steer queued (s-1)")
			term.wait(5 * time.Second)
			term.misses("steer queued")
			term.press("s")
			term.misses("quit 1?")
		})
	})
	for _, key := range []string{"ctrl+enter", "ctrl+r"} {
		t.Run(key+" restarts too", func(t *testing.T) {
			compose(t, client.SteerResult{ID: new("s-1"), Queued: true, Restart: true}, func(term *terminal) {
				term.press(key)
				term.sent(route + ` {"text":"quit 1?","restart":true}`)
				term.sees("steer queued + restarting E2")
			})
		})
	}
	t.Run("Esc sends nothing and keeps the draft", func(t *testing.T) {
		compose(t, queued, func(term *terminal) {
			term.press("esc s")
			term.sent()
			term.sees("› quit 1?")
		})
	})
	t.Run("without an answer it stays open, and a second try is the same request", func(t *testing.T) {
		compose(t, errDown, func(term *terminal) {
			term.press("enter")
			term.sees("no answer from the server", "› quit 1?")
			term.answer(route, queued)
			term.press("enter")
			term.sees("steer queued (s-1)")
			assert.Equal(t, []string{term.keys[0], term.keys[0]}, term.keys)
			assert.NotEmpty(t, term.keys[0])
		})
	})
	t.Run("a refused restart has still queued its text", func(t *testing.T) {
		compose(t, notRestartable, func(term *terminal) {
			term.press("ctrl+r")
			term.sees("task-not-restartable: it is BLOCKED; the steer is queued", "─ Steer E2")
			term.misses("quit 1?")
		})
	})
	t.Run("one that came too late says so", func(t *testing.T) {
		compose(t, client.SteerResult{ID: new("s-1"), Queued: true, Undelivered: true}, func(term *terminal) {
			term.press("enter")
			term.sees("steer s-1 is undelivered")
		})
	})
}

func TestRetryAsksFirst(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.answer("POST /tasks/r1.E4/steer", client.SteerResult{Restart: true})
		term.answer("POST /tasks/r1.E5/steer", notRestartable)
		term.press("enter r enter")
		term.sees("Retry E4? y/n")
		term.press("n")
		term.sent()
		term.press("r y")
		term.sent(`POST /tasks/r1.E4/steer {"restart":true}`)
		term.sees("restarting E4")
		term.press("down r y")
		term.sees("task-not-restartable")
		term.writes = nil
		term.press("up A y X y")
		term.sent("POST /tasks/r1.E4/accept", "POST /tasks/r1.E4/skip")
	})
}

func TestUndoShowsItsPreviewFirst(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.press("u enter")
		term.sent(`POST /turns/r1.E4@3/undo {"dryRun":true}`)
		term.press("y")
		term.sent("POST /turns/r1.E4@3/undo {}")
		term.sees("undo of r1.E4@3: 1 restored, 1 removed, 1 kept")

		term.press("u")
		term.answer("POST /turns/r1.E4@u1/undo", client.UndoResult{Restored: []string{"gzip.go"}})
		term.answer("POST /turns/r1.E4@1/undo", &client.Error{Status: http.StatusGone, Code: "snapshot-missing"})
		term.writes = nil
		term.press("down down y")
		term.sees("snapshot-missing")
		term.sent(`POST /turns/r1.E4@u1/undo {"dryRun":true}`, `POST /turns/r1.E4@1/undo {"dryRun":true}`)
		term.press("up y")
		term.sees("redo of r1.E4@2")
	})
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct{ form, keys, sent string }{
		{"single_select", "enter", `{"value":"semi"}`},
		{"single_select", "down tab j k enter", `{"value":"comma","comment":"jk"}`},
		{"single_select", "down down enter n o enter", `{"feedback":"no"}`},
		{"confirm", "down down t r y enter", `{"feedback":"try"}`},
		{"text", "h i ctrl+n ctrl+n enter", `{"value":"hi"}`},
		{"multi_select", "space down space enter", `{"value":["semi","comma"]}`},
		{"multi_select", "down enter", `{"value":["comma"]}`},
		{"confirm", "y", `{"value":true}`},
		{"confirm", "tab y tab n", `{"value":false,"comment":"y"}`},
		{"text", "y q enter", `{"value":"yq"}`},
	} {
		watch(t, "r1", func(term *terminal) {
			decision := sampleDecision()
			decision.Type = c.form
			term.answer("GET /decisions", []client.Decision{{ID: "r1@d1", Run: "r1"}, decision})
			term.answer("POST /decisions/r1.E3@d1/answer", decision)
			term.record(time.Now(), "run/r1", run.Charged{})
			term.press("home ! ctrl+n " + c.keys)
			term.sent("POST /decisions/r1.E3@d1/answer " + c.sent)
			term.sees("answered r1.E3@d1")
		})
	}
}

func TestLifecycle(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.press("ctrl+k n ctrl+r esc M n")
		term.sent()
		term.press("ctrl+p ctrl+s ctrl+k y ctrl+r y M y")
		term.sent("POST /runs/r1/pause", "POST /runs/r1/resume {}", "POST /runs/r1/kill", "POST /runs/r1/restart {}", "POST /runs/r1/merge {}")

		paused := client.RunSummary{ID: "r7", State: client.RunPaused}
		term.answer("GET /runs", []client.RunSummary{paused})
		term.press("4 tab ctrl+p")
		term.sent("POST /runs/r7/resume {}") // The one under the cursor, not the attached one.
	})
}

func TestARedBaseIsShownAndCanBeWaived(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		red := sampleRun()
		red.State, red.PendingDecisions, red.Baseline = client.RunError, 0, &client.Baseline{State: "red", Failure: "The gate failed.\n" + gateOutput}
		term.answer("GET /runs/r1", red)
		term.record(time.Now(), "run/r1", run.Stalled{})
		term.settle()
		term.click("The base is red: The gate failed.")
		term.sees("gzip_test.go:41")
		term.press("esc ctrl+s y")
		term.sent(`POST /runs/r1/resume {"allowRedBase":true}`)
	})
}

func TestAPlanIsStartedAndAttachedTo(t *testing.T) {
	watch(t, "", func(term *terminal) {
		term.answer("POST /runs", sampleRun())
		term.press("enter a g")
		term.writes = nil
		term.press("enter")
		term.sent(`POST /runs {"plan":"docs/plans/billing.jsonl","repo":"/src/shop","agent":"pi","gates":["make test"]}`)
		term.sees("started r1 on turnlog/r1", "─ Waves ─")
	})
}
