package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/home"
)

var (
	crashRounds = flag.Int("crash.rounds", 10, "how many runs the crash test plays")
	crashSeed   = flag.Uint64("crash.seed", 1, "the seed of its first round")
)

func (u *user) killServer() {
	require.NoError(u, syscall.Kill(u.server().PID, syscall.SIGKILL))
	u.until("the server to die", func() bool {
		served, err := home.Home(u.home).Served()
		return err == nil && !served
	})
}

func (u *user) postmaster() string {
	files, _ := filepath.Glob(filepath.Join(u.home, "postgres", "postmaster.pid"))
	nested, _ := filepath.Glob(filepath.Join(u.home, "postgres", "*", "postmaster.pid"))
	require.Len(u, append(files, nested...), 1)
	pid, _, _ := strings.Cut(u.read(append(files, nested...)[0]), "\n")
	return pid
}

func TestARunComesBackByItself(t *testing.T) {
	t.Parallel()
	for name, crash := range map[string]func(*user){
		"after the server is killed": func(u *user) {
			u.killServer()
			pid := u.note("pid.1.1")
			u.until("the agent's child to die with it", func() bool { return !alive(pid) })
		},
		"after the server is stopped": func(u *user) {
			u.turnlog(0, "stop")
			assert.False(u, alive(u.note("pid.1.1")), "stop returns only once the agent's children are gone")
		},
		"after PostgreSQL is killed": func(u *user) {
			pid, err := strconv.Atoi(u.postmaster())
			require.NoError(u, err)
			require.NoError(u, syscall.Kill(pid, syscall.SIGKILL))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUserOf(t, "")
			u.agent("a", "text", `echo $TURNLOG_ATTEMPT >>turns; if [ $TURNLOG_ATTEMPT = 1 ]; then `+hang+`; fi`)
			u.start(u.plan("1"), "--retries", "0")
			pid := u.note("pid.1.1")
			crash(u)

			assert.Equal(t, []string{"1 COMMITTED 2"}, states(u.run(0, "wait", "r1")))
			assert.Equal(t, "1\n2", u.git("show", "turnlog/r1:turns"))
			assert.Contains(t, u.note("1.2"), "stopped before it finished")
			assert.Contains(t, string(u.events("dispatch.done")[0].Data), `"interrupted"`)
			assert.False(t, alive(pid))
		})
	}
}

// crashAgent leaves a child behind, asks in every fourth task, and writes each turn's number to its
// file before it notes that turn as one whose work must not be lost.
const crashAgent = `(set -m; sleep 600 & echo $! >>"$NOTES/pids")
echo $TURNLOG_ATTEMPT >>$TURNLOG_TASK.txt
echo "$TURNLOG_TASK $TURNLOG_ATTEMPT" >>"$NOTES/written"
sleep 0.1
if [ $((TURNLOG_TASK % 4)) = 0 ] && ! grep -q "Answer: Yes" "$NOTES/$turn"; then tool request_confirmation '{"prompt":"Go on?"}'; fi`

func TestKillingTheServerAtRandomLosesNothing(t *testing.T) {
	t.Parallel()
	for round := range uint64(*crashRounds) {
		t.Run(fmt.Sprint("seed ", *crashSeed+round), func(t *testing.T) {
			u, random := newUser(t), rand.New(rand.NewPCG(*crashSeed+round, 0))
			u.agent("a", "text", crashAgent)
			tasks := make([]string, 20)
			for i := range tasks {
				if tasks[i] = strconv.Itoa(i + 1); i > 3 && random.IntN(2) == 0 {
					tasks[i] += " " + strconv.Itoa(1+random.IntN(i))
				}
			}
			u.start(u.plan(tasks...), "--retries", "0", "--gate", hasOwnFile+" && touch by-product")

			steers, kills := u.superviseThroughCrashes(random)
			run := u.run(0, "wait", "r1")
			t.Logf("%d kills, %d steers", kills, len(steers))
			u.checkTheLog()
			u.checkTheBranch(run)
			u.checkTheSteers(steers)
			for pid := range strings.Lines(u.note("pids")) {
				assert.False(t, alive(pid), "process %s lives on", pid)
			}
		})
	}
}

// superviseThroughCrashes kills the server at random positions of the log, so that a slow machine
// is hit in the same places as a fast one, and returns the task of each steer that was accepted.
func (u *user) superviseThroughCrashes(random *rand.Rand) (steers map[string]string, kills int) {
	steers = map[string]string{}
	for seen := int64(0); !u.run(0, "status", "r1").Ended(); kills++ {
		api, countdown := u.api(), 10+random.IntN(110)
		for _, open := range asJSON[[]client.Decision](u, 0, "inbox") {
			u.turnlog(0, "answer", open.ID, "yes")
		}
		for event, err := range api.Events(u.Context(), seen, "r1") {
			require.NoError(u, err)
			seen = event.Position
			var data struct{ ID, Task string }
			require.NoError(u, json.Unmarshal(event.Data, &data))
			switch {
			case event.Type == "decision.requested":
				_, _ = api.Answer(u.Context(), data.ID, client.Answer{Value: true}) // It may have its answer from above.
			case event.Type == "dispatch.start" && random.IntN(5) == 0:
				text := fmt.Sprintf("steer <%d>", seen)
				u.try("steer", data.Task, text, "--restart="+strconv.FormatBool(random.IntN(2) == 0))
				steers[text] = data.Task
			}
			if countdown--; countdown == 0 || event.Type == "run.done" || event.Type == "run.error" {
				break
			}
		}
		time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
		u.killServer()
	}
	return steers, kills
}

func (u *user) checkTheLog() {
	open, landed := map[string]bool{}, map[string]int{}
	for i, event := range u.events() {
		require.EqualValues(u, i+1, event.Position)
		switch event.Type {
		case "dispatch.start":
			require.False(u, open[event.Stream], "%s has two turns at once", event.Stream)
			open[event.Stream] = true
		case "dispatch.done":
			delete(open, event.Stream)
		case "landing.done":
			landed[event.Stream]++
			assert.Equal(u, 1, landed[event.Stream], event.Stream)
		}
	}
	assert.Empty(u, open)
	assert.Len(u, landed, 20)
}

func (u *user) checkTheBranch(run client.Run) {
	var want []string
	for _, task := range run.Tasks {
		want = append(want, task.Commit+" "+task.ID)
	}
	assert.ElementsMatch(u, want, strings.Split(u.git("log", "--format=%H %(trailers:key=Turnlog-Task,valueonly,separator=)", "trunk.."+run.Branch), "\n"))
	assert.Len(u, u.files(run.Branch), 21)
	for line := range strings.Lines(u.note("written")) {
		key, attempt, _ := strings.Cut(strings.TrimSpace(line), " ")
		assert.Contains(u, strings.Fields(u.git("show", run.Branch+":"+key+".txt")), attempt, "task %s lost a turn's work", key)
	}
	assert.Zero(u, run.PendingDecisions)
	assert.NotContains(u, u.git("worktree", "list"), "\n")
	assert.Empty(u, u.git("status", "--porcelain"))
	u.git("fsck", "--no-dangling")
}

// checkTheSteers wants each steer in a prompt that an agent has read, unless its task was already landing.
func (u *user) checkTheSteers(steers map[string]string) {
	events := u.events("steer.requested", "landing.start")
	for text, id := range steers {
		task := u.task(id)
		at := slices.IndexFunc(task.Steers, func(steer client.Steer) bool { return steer.Text == text })
		require.GreaterOrEqual(u, at, 0, "%s is gone", text)
		if task.Steers[at].State == "undelivered" {
			requested := slices.IndexFunc(events, func(event client.Event) bool { return event.Body == text })
			assert.True(u, slices.ContainsFunc(events[:requested], func(event client.Event) bool { return event.Stream == "task/"+id }), "%s slipped past a landing", text)
			continue
		}
		var prompts string
		for attempt := range task.Attempt {
			prompts += u.read(filepath.Join(u.notes, fmt.Sprint(task.Key, ".", attempt+1)))
		}
		assert.Contains(u, prompts, text)
	}
}
