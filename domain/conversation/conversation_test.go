package conversation

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/domaintest"
)

const id = "r1.A"

func given(t *testing.T, past ...domain.Event) domaintest.Story[State] {
	opened := Opened{ID: id, Agent: agent.Binding{Program: agent.Program{Name: "a", Protocol: agent.ACP}}}
	return domaintest.Given(t, Evolve, opened).And(past...)
}

func started(attempt int) TurnStarted { return TurnStarted{Task: id, Attempt: attempt, Adapter: "a"} }

func firstEnded(outcome agent.Outcome, why Interruption) TurnEnded {
	return TurnEnded{Task: id, Attempt: 1, Outcome: outcome, Interruption: why}
}

func TestSteer(t *testing.T) {
	queued, consumed := SteerRequested{ID: "s-1", Task: id, Text: "use tabs"}, SteerConsumed{"s-1", id, 1}
	texts := Texts{2: "use tabs", 3: "keep it\nshort"}

	t.Run("the next turn consumes it, and no later one", func(t *testing.T) {
		given(t).When(Steer{Text: "use tabs"}).Then(queued).
			When(StartTurn{}).Then(started(1), consumed).
			And(firstEnded(agent.Completed, "")).When(StartTurn{}).Then(started(2))
	})
	t.Run("blank or endless text is refused", func(t *testing.T) {
		given(t).When(Steer{Text: " \n"}).ThenRefused("invalid-steer")
		given(t).When(Steer{Text: strings.Repeat("x", maxSteerSize+1)}).ThenRefused("invalid-steer")
	})
	t.Run("the prompt ends in the block, word for word", func(t *testing.T) {
		prompt, _ := given(t, queued, SteerRequested{ID: "s-2"}).State.Compose(Brief{Request: "Do it."}, texts)
		assert.Equal(t, "Do it.\n\nOperator steer (read before anything else):\n- use tabs\n- keep it\nshort", prompt)
	})
	t.Run("it is said again only if the agent may not have read it", func(t *testing.T) {
		for end, again := range map[Interruption]bool{ByCrash: true, ByShutdown: true, ByKill: true, ByRestart: false, ByQuestion: false} {
			prompt, _ := given(t, queued, started(1), consumed, firstEnded(agent.Interrupted, end)).State.Compose(Brief{}, texts)
			assert.Equal(t, again, strings.Contains(prompt, "use tabs"), end)
		}
	})
}

func TestASupersededAttemptReportsNothing(t *testing.T) {
	second := given(t, started(1), firstEnded(agent.Interrupted, ByCrash), started(2))
	second.When(EndTurn{TurnEnded: TurnEnded{Attempt: 1}}).ThenRefused("turn-ended")
	second.When(During{1, UsageReported{}}).ThenRefused("turn-ended")
	second.When(Ask{Attempt: 1, Kind: Question}).ThenRefused("turn-ended")
	second.When(StartTurn{}).ThenRefused("turn-running")
}

func TestDecision(t *testing.T) {
	question := agent.Question{Kind: agent.Confirm, Prompt: "Drop the table?"}
	const decision = id + "@d1"
	asked := func(kind Kind) domaintest.Story[State] {
		return given(t, started(1)).When(Ask{Attempt: 1, Kind: kind, Call: "c", Questions: []agent.Question{question}}).
			Then(DecisionRequested{ID: decision, Task: id, Kind: kind, Call: "c", Question: question}).And(firstEnded(agent.Completed, ""))
	}
	yes := Answer{decision, question, Reply{Value: "yes"}}

	t.Run("the first answer wins", func(t *testing.T) {
		asked(Question).When(yes).Then(DecisionAnswered{decision, id, true, Reply{Value: true}}).When(yes).ThenRefused("decision-answered")
	})
	t.Run("feedback stands in place of a value", func(t *testing.T) {
		asked(Question).When(Answer{decision, question, Reply{Feedback: "why?"}}).Then(DecisionAnswered{decision, id, false, Reply{Feedback: "why?"}})
		asked(Question).When(Answer{decision, question, Reply{Value: true, Feedback: "why?"}}).ThenRefused("invalid-answer")
		asked(Budget).When(Answer{decision, question, Reply{Feedback: "why?"}}).ThenRefused("invalid-answer")
	})
	t.Run("the next turn brings the answer, and a recap keeps it", func(t *testing.T) {
		texts := Texts{3: domain.JSON(question), 5: `{"value":true,"comment":"back it up"}`}
		const words = "Question: Drop the table?\nAnswer: Yes\nComment: back it up"
		answered := asked(Question).When(yes)
		prompt, _ := answered.State.Compose(Brief{}, texts)
		assert.Equal(t, "Answers to your questions:\n"+words, prompt)

		done := TurnEnded{Attempt: 2, Outcome: agent.Completed, Session: agent.Session{ID: "s"}}
		later := answered.When(StartTurn{}).Then(started(2), DecisionDelivered{decision, true}).And(done).State
		prompt, recap := later.Compose(Brief{Background: "Plan.", Request: "Fix."}, texts)
		assert.Equal(t, [2]string{"Fix.", "Plan.\n\nEarlier answers to your questions:\n" + words}, [2]string{prompt, recap})
	})
	t.Run("a withdrawn question takes no answer, and still needs a turn", func(t *testing.T) {
		withdrawn := asked(Question).When(Withdraw{}).Then(DecisionWithdrawn{decision})
		withdrawn.When(yes).ThenRefused("decision-withdrawn")
		assert.True(t, withdrawn.State.HasNews())
	})
	t.Run("a permission given between turns allows that call once", func(t *testing.T) {
		next := asked(Permission).When(yes).When(StartTurn{})
		next.When(UsePermission{"another"}).Then()
		next.When(UsePermission{"c"}).Then(PermissionUsed{decision}).When(UsePermission{"c"}).Then()
	})
	t.Run("a permission given in the call is spent by it", func(t *testing.T) {
		asked(Permission).When(yes).When(Deliver{decision}).When(UsePermission{"c"}).Then()
	})
}

func TestLabel(t *testing.T) {
	assert.Equal(t, "Bash(go test ./... && go vet)", Label("Bash", " go test ./... &&\n\tgo vet\n"))
	assert.Equal(t, "Read("+strings.Repeat("é", 114)+")", Label("Read", strings.Repeat("é", 114)))
	assert.Equal(t, "Read("+strings.Repeat("é", 114)+"…", Label("Read", strings.Repeat("é", 115)))
	domaintest.Check(t, func(t *rapid.T) {
		label := Label(rapid.String().Draw(t, "tool"), rapid.StringN(0, 600, -1).Draw(t, "argument"))
		require.True(t, utf8.ValidString(label))
		require.LessOrEqual(t, utf8.RuneCountInString(label), 120)
		require.NotContains(t, label, "\n")
	})
}

func TestASteerIsRepeatedAfterATurnThatFailedBeforeAnyWork(t *testing.T) {
	ended := firstEnded(agent.Failed, "")
	sent := given(t, SteerRequested{ID: "s-1"}, started(1), SteerConsumed{ID: "s-1"})
	assert.Empty(t, sent.And(ended).State.Unheard)
	ended.Mute = true
	assert.Len(t, sent.And(ended).State.Unheard, 1)
}

func TestNothingCanHideAPartOfWhatIsApproved(t *testing.T) {
	assert.Equal(t, "rm x #␍ls ␛]hidden␇ <U+202E>\n\té", Visible("rm x #\rls \x1b]hidden\a \u202e\n\té"))
}
