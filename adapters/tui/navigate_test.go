package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/assert"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
)

func TestViewsCycle(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		for _, title := range []string{"─ DAG ─", "─ Events ▸", "─ Plans and runs ─", "─ Waves ─"} {
			term.press("]")
			term.sees(title)
		}
		term.press("[")
		term.sees("─ Plans and runs ─")
		term.press("f2")
		term.sees("─ DAG ─")
	})
}

func TestEscGoesBackOneStepAtATimeAndThenQuits(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.press("2 enter p i")
		for _, text := range []string{"─ Inspector ─", "E4 ▸ prompt  line", "─ E4 · Compress", "─ DAG ─", "─ Waves ─", "No run attached"} {
			term.sees(text)
			assert.False(t, term.quit)
			term.press("esc")
		}
		assert.True(t, term.quit)
		term.sent()
	})
}

func TestOverlaysToggle(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.resize(100, 30)
		term.press("?")
		term.sees("○ PENDING ◌ BLOCKED ⠋ WORKING ◐ WRITTEN ◑ REVIEWED ✓ COMMITTED ✗ ERROR ⚠ QUARANTINED")
		term.press("? i")
		term.sees("─ Inspector ─")
		term.misses("north")
		term.press("i")
		term.misses("─ Inspector ─")
	})
}

func TestTheCursorIsSharedAndFollowsTheWorkUntilItIsMoved(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		current := sampleRun()
		current.Tasks[3].State = client.TaskCommitted
		term.answer("GET /runs/r1", current)
		term.record(time.Now(), "run/r1", moved("E4", run.Committed))
		term.settle()
		term.sees("▸ ◌ E3")

		term.press("enter down down esc 2")
		term.sees("◌ E5 · BLOCKED", "deps E1 E2 E3")
		term.press("left down enter")
		term.sees("─ E3 · CSV")
	})
}

func TestAnItemOfAPhaseShowsTheConversationThatDoesIt(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		phased := sampleRun()
		phased.Tasks[1].Items, phased.Tasks[5].Lead = []string{"E6"}, "E2"
		term.answer("GET /runs/r1", phased)
		term.record(time.Now(), "run/r1", run.Charged{})
		term.press("end enter")
		term.sees("─ E6 · Export nightly", "E2…E6 are done in one conversation", "Bash(make test)")
		term.press("t")
		term.sees("I will read the writer first.")
	})
}

func TestMouse(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.click("Wave 3  0/1")
		term.sees("▸ ◌ E5")
		term.click("E6 Export")
		term.click("E6 Export")
		term.sees("─ E6 · Export nightly")
		term.send(tea.MouseWheelMsg{Button: tea.MouseWheelUp})
		term.sees("─ E5 · Add the command")
		term.click("E2 Write")
		term.click("a all")
		term.sees("E2 ▸ activity  line 4/4")
		term.click("2 DAG")
		term.click("E1 Define")
		term.sees("✓ E1 · COMMITTED")
		term.click("z zoom")
		term.misses("╭───────────────────╮")
		term.click("DECISION")
		term.click("Comma")
		term.click("Enter answer")
		term.sent(`POST /decisions/r1.E3@d1/answer {"value":"comma"}`)
	})
}

func TestADecisionFromElsewhereShowsAsItIsAskedAndCanBeAnswered(t *testing.T) {
	question := client.Decision{ID: "f1@d1", Run: "f1", Kind: "question", Type: "confirm", Prompt: "Is CSV enough?"}
	for _, attached := range []string{"", "r1"} {
		watch(t, attached, func(term *terminal) {
			term.answer("GET /decisions", []client.Decision{question, sampleDecision()})
			term.answer("POST /decisions/f1@d1/answer", question)
			term.record(time.Now(), "conversation/f1", conversation.DecisionRequested{ID: question.ID})
			term.settle()
			term.sees("+1 more · ! answer")
			if term.press("!"); attached != "" {
				term.sees("DECISION REQUIRED E3: Which delimiter?")
				term.press("ctrl+n")
			}
			term.sees("Is CSV enough?")
			term.press("y")
			term.sent(`POST /decisions/f1@d1/answer {"value":true}`)

			term.answer("GET /decisions", []client.Decision{})
			term.record(time.Now(), "conversation/f1", conversation.DecisionAnswered{ID: question.ID})
			term.settle()
			term.misses("DECISION")
		})
	}
}

func TestADecisionComesBeforeARateLimit(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.sees("⚠ DECISION REQUIRED E3: Which delimiter?")
		term.misses("ratelimit")
		current := sampleRun()
		update := func() {
			term.answer("GET /runs/r1", current)
			term.record(time.Now(), "run/r1", run.Charged{})
			term.settle()
		}
		current.PendingDecisions = 0
		update()
		term.sees("ratelimit claude · goes on by itself at 09:40:00")
		current.RateLimit = nil
		update()
		assert.Contains(t, strings.Split(term.screen(), "\n")[2], "Waves")
	})
}

func TestEventFilters(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.record(time.Now(), "run/r1", run.Held{Provider: "claude"})
		term.record(time.Now(), "activity/r1.E2@1", conversation.Noticed{Text: "slow"})
		term.press("3")
		for _, filter := range []string{"task 5", "gate 2", "dispatch 1", "ratelimit 1", "health 1", "decision 1", "all 12"} {
			name, count, _ := strings.Cut(filter, " ")
			term.press("f")
			term.sees(fmt.Sprintf("Events ▸ %s  line %s/%[2]s · follow ✓", name, count))
		}
		term.press("f f up")
		term.sees("▸ 09:28:00  gate0.start          E4  make test", "line 1/2 · follow —")
		term.press("enter")
		term.sees("─ E4 · Compress")
		term.press("esc end")
		term.sees("line 2/2 · follow ✓")
	})
}

func TestALongTranscriptIsFollowedAndSearched(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		say := func(text string) {
			term.record(time.Now(), "activity/r1.E2@1", conversation.Said{Text: text})
			term.settle()
		}
		term.press("home down t")
		say(strings.Repeat("filler\n", 50_000) + "a Needle\n" + strings.Repeat("filler\n", 49_988))
		term.sees("line 100000/100000 · follow ✓")
		say("the last word\n")
		term.sees("the last word")

		term.press("/ n e e")
		term.sees("a Needle", "line 50012/100001 · follow —")
		term.press("q")
		term.sees("no match", "the last word")
		term.press("backspace enter")
		say("another needle\n")
		term.sees("a Needle")
		term.press("n")
		term.sees("another needle", "line 100002/100002")
		term.press("N")
		term.sees("line 50012/")
	})
}

func TestATranscriptIsNotRepeatedAfterAnotherTextWasOverIt(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.answer("GET /decisions", []client.Decision{{ID: "r1.E1@d1", Run: "r1", Task: "r1.E1", Kind: "approval", Type: "confirm"}})
		term.record(time.Now(), "run/r1", run.Charged{})
		term.press("home down t ! d")
		term.sees("E1 ▸ diff", "+type Row struct{}")
		term.press("esc")
		term.sees("approval · E1 · r1.E1@d1", "y yes") // The decision comes back after its diff.
		term.press("esc")
		term.sees("E2 ▸ transcript  line 11/11")
	})
}

func TestHistory(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		past := sampleRun()
		past.PendingDecisions, past.RateLimit, past.Tasks[3].State = 0, nil, client.TaskWritten
		term.answer("GET /runs/r1@9", past)
		term.answer("GET /runs/r1@2", past)
		term.press(",")
		term.sees("HISTORY 6/7 · 09:28:00 · gate0.done E4: failed (1)", "WRITTEN")
		term.misses("QUARANTINED")
		term.press("s")
		term.sees("This is the run's past.")
		term.press("<")
		term.sees("HISTORY 1/7")
		assert.EqualValues(t, 2, term.app.asOf, "the end of the append that started the run")
		term.press("3")
		term.sees("line 2/2")
		term.press(">")
		term.misses("HISTORY")
		term.press("up up @")
		term.sees("HISTORY 6/7", "─ Waves ─")
		term.press("esc")
		term.sees("QUARANTINED")
		term.sent()
	})
}

func TestItReconnectsAndMissesNothing(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		term.press("3")
		term.change(func() { term.down = true })
		term.wait(time.Minute)
		term.sees("Lost the server", "line 10/10")

		ended := sampleRun()
		ended.State = client.RunKilled
		term.answer("GET /runs/r1", ended)
		term.record(time.Now(), "run/r1", run.WasKilled{})
		term.change(func() { term.down = false })
		term.wait(3 * time.Second)
		term.misses("Lost the server")
		term.sees("line 11/11", "r1 KILLED")
	})
}

func TestItIsIdleWhenNothingChanges(t *testing.T) {
	watch(t, "r1", func(term *terminal) {
		reads := term.reads
		term.wait(10 * time.Second)
		term.sees("idle 14s")
		assert.Equal(t, reads, term.reads, "a clock that runs needs no request")

		waiting := sampleRun()
		waiting.Tasks[1].State = client.TaskPending
		term.answer("GET /runs/r1", waiting)
		term.record(time.Now(), "run/r1", moved("E2", run.Pending))
		term.press("enter")
		term.wait(time.Second)
		reads, updates := term.reads, term.updates
		term.wait(24 * time.Hour)
		assert.Equal(t, []int{reads, updates}, []int{term.reads, term.updates})
	})
}
