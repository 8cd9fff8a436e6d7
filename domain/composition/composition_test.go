package composition

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/workflow"
)

// bench is a composition with a blank workflow, and the bodies that a log would keep.
type bench struct {
	require.TestingT
	State
	texts Texts
}

func newBench(t require.TestingT) *bench {
	b, key := &bench{TestingT: t, texts: Texts{}}, published.Key{Kind: published.Workflow, Name: "w"}
	blank, err := Blank(key, "id", "")
	require.NoError(t, err)
	b.do(Create{ID: 1, Name: "c"})
	b.do(Add{Key: key, Content: blank})
	return b
}

func (b *bench) try(command domain.Command[State]) ([]domain.Event, error) {
	events, err := command.Decide(b.State)
	for _, event := range events {
		at := domain.Position(len(b.texts) + 1)
		if b.texts[at] = ""; err == nil {
			b.State = Evolve(b.State, domain.Recorded{Entry: domain.Entry{Position: at}, Event: event})
		}
		if bodied, ok := event.(domain.Bodied); ok {
			b.texts[at] = bodied.Body()
		}
	}
	return events, err
}

func (b *bench) do(command domain.Command[State]) []domain.Event {
	events, err := b.try(command)
	require.NoError(b, err)
	return events
}

func (b *bench) next() string { return fmt.Sprint("t", len(b.Turns)+1) }

func (b *bench) begin() string {
	id := b.next()
	b.do(Send{Turn: id, Message: "Go."})
	return id
}

func (b *bench) finish() { b.do(Finish{Status: Completed, Next: b.next(), Texts: b.texts}) }

func setOf(ops ...string) (set workflow.ChangeSet) {
	for _, op := range ops {
		set.Ops = append(set.Ops, json.RawMessage(op))
	}
	return set
}

func (b *bench) turn(ops ...string) string {
	id := b.begin()
	b.do(Propose{Turn: id, Set: setOf(ops...), Texts: b.texts})
	b.finish()
	return id
}

func (b *bench) text() string { return b.texts[b.Items[0].Head().ContentAt] }
func (b *bench) hash() string { return b.Items[0].Head().Hash }

func (b *bench) content(text string) Content {
	content, err := Read([]byte(text))
	require.NoError(b, err)
	return content
}

// edit is a person's. It does nothing if the ops do not apply.
func (b *bench) edit(ops ...string) {
	set := setOf(ops...)
	set.BaseRevision = b.hash()
	if edited, err := set.Apply([]byte(b.text())); err == nil {
		b.do(Save{Item: 1, Base: b.hash(), Content: b.content(string(edited))})
	}
}

func (b *bench) undo(target string) Undone {
	return b.do(Undo{Target: target, Texts: b.texts})[0].(Undone)
}

func (b *bench) graph() *workflow.Workflow {
	parsed, err := workflow.Parse([]byte(b.text()))
	require.NoError(b, err)
	return parsed
}

func (b *bench) outline() string {
	var parts []string
	for _, node := range b.graph().Nodes {
		parts = append(parts, node.Name)
	}
	for _, edge := range b.graph().Edges {
		parts = append(parts, edge.Source+">"+edge.Target)
	}
	return strings.Join(parts, " ")
}

func addNode(id string) string {
	return fmt.Sprintf(`{"op":"addNode","node":{"id":%q,"type":"wait","name":%[1]q,"config":{}}}`, id)
}

func addEdge(source, target string) string {
	return fmt.Sprintf(`{"op":"addEdge","edge":{"id":"%s-%s","source":%[1]q,"target":%[2]q,"priority":0,"isDefault":false}}`, source, target)
}

func name(id, name string) string {
	return fmt.Sprintf(`{"op":"updateNode","id":%q,"patch":{"name":%q}}`, id, name)
}

func removeNode(id string) string { return fmt.Sprintf(`{"op":"removeNode","id":%q}`, id) }

func TestUndoKeepsLaterEditsNodeByNode(t *testing.T) {
	for title, c := range map[string]struct {
		turn, edit []string
		want       string
		kept       []string
	}{
		"an edit elsewhere": {
			[]string{addNode("a"), addEdge("a", "end-1")}, []string{name("start-1", "Mine")}, "Mine End start-1>end-1", nil,
		},
		"an edit of the same node": {
			[]string{name("start-1", "AI"), name("end-1", "AI")}, []string{name("start-1", "Mine")}, "Mine End start-1>end-1", []string{"node/start-1"},
		},
		"an edge to a node that the turn added": {
			[]string{addNode("a")}, []string{addEdge("a", "end-1")}, "Start End a start-1>end-1 a>end-1", []string{"node/a"},
		},
		"a removed node comes back with its edge": {
			[]string{removeNode("start-1")}, []string{addNode("mine")}, "Start End mine start-1>end-1", nil,
		},
		"but not an edge whose other end is gone": {
			[]string{removeNode("start-1")}, []string{removeNode("end-1")}, "Start", []string{"edge/edge-1"},
		},
		"an edit of the same setting": {
			[]string{`{"op":"metadata","patch":{"name":"AI"}}`}, []string{`{"op":"metadata","patch":{"name":"Mine"}}`}, "Start End start-1>end-1", []string{"workflow/name"},
		},
	} {
		t.Run(title, func(t *testing.T) {
			b := newBench(t)
			turn := b.turn(c.turn...)
			b.edit(c.edit...)
			undone := b.undo(turn)
			assert.Equal(t, c.want, b.outline())
			assert.Equal(t, c.kept, undone.Kept)
			assert.False(t, undone.WorkflowRestored)
		})
	}
}

func TestUndoSkipsAnItemThatWasEditedOrWhoseNameIsTaken(t *testing.T) {
	b := newBench(t)
	tool := func(name string) published.Key { return published.Key{Kind: published.Tool, Name: name} }
	b.do(Add{Key: tool("gone"), Content: b.content(`{"name":"gone"}`)})
	turn := b.begin()
	b.do(Discard{Turn: turn, Key: tool("gone")})
	b.do(Upsert{Turn: turn, Kind: published.Tool, Content: b.content(`{"name":"new"}`)})
	b.finish()
	b.do(Save{Item: 3, Base: b.Items[2].Head().Hash, Content: b.content(`{"name":"gone","description":"Mine."}`)})

	assert.Equal(t, Undone{ID: "c1@u1", Target: turn, Skipped: []string{"tool/gone"}}, b.undo(turn))
	assert.Empty(t, b.UndoneBy(turn))
}

func TestPurgedContentIsNeverBroughtBack(t *testing.T) {
	b := newBench(t)
	first := b.Items[0].Head().ContentAt
	turn := b.turn(addNode("a"))
	b.texts[first] = domain.PurgedText

	assert.Equal(t, []string{"workflow/w"}, b.undo(turn).Skipped)
	_, err := b.try(Restore{Item: 1, Revision: 1, Texts: b.texts})
	assert.ErrorContains(t, err, "purged")
}

func TestAnAgentWritesNothingAfterItsTurn(t *testing.T) {
	b := newBench(t)
	over := b.turn(addNode("a"))
	b.begin()
	for _, late := range []domain.Command[State]{Propose{Turn: over}, Upsert{Turn: over}, Discard{Turn: over}} {
		_, err := b.try(late)
		assert.ErrorIs(t, err, conversation.ErrTurnEnded)
	}
}

func TestASetThatAClientHasSavedItselfIsNotAppliedTwice(t *testing.T) {
	b := newBench(t)
	b.do(Update{Mode: new(Review)})
	turn := b.turn(addNode("a"))
	b.edit(addNode("a"))
	assert.Equal(t, []domain.Event{ChangeSetResolved{Turn: turn, Outcome: Applied}}, b.do(Resolve{Turn: turn, Outcome: Applied, Texts: b.texts}))
}

var anyOp = rapid.Custom(func(t *rapid.T) string {
	ids := rapid.SampledFrom([]string{"start-1", "end-1", "a", "b"})
	one, other := ids.Draw(t, "one"), ids.Draw(t, "other")
	return rapid.SampledFrom([]string{addNode(one), addEdge(one, other), name(one, other), removeNode(one)}).Draw(t, "op")
})

func TestUndoingEveryTurnAndRedoingItGivesEachRevisionBack(t *testing.T) {
	domaintest.Check(t, func(t *rapid.T) {
		b := newBench(t)
		var hashes, turns, undos []string
		for _, ops := range rapid.SliceOfN(rapid.SliceOfN(anyOp, 1, 4), 1, 4).Draw(t, "turns") {
			before, turn := b.hash(), b.begin()
			for _, op := range ops {
				_, _ = b.try(Propose{Turn: turn, Set: setOf(op), Texts: b.texts})
			}
			if b.finish(); b.hash() != before {
				hashes, turns = append(hashes, before), append(turns, turn)
			}
		}
		hashes = append(hashes, b.hash())
		for i := len(turns) - 1; i >= 0; i-- {
			undos = append([]string{b.undo(turns[i]).ID}, undos...)
			require.Equal(t, []string{hashes[i], undos[0]}, []string{b.hash(), b.UndoneBy(turns[i])})
		}
		for i, undo := range undos {
			b.undo(undo)
			require.Equal(t, []string{hashes[i+1], ""}, []string{b.hash(), b.UndoneBy(turns[i])})
		}
	})
}

func TestNoInterleavingLosesAPersonsNodeOrResolvesASetTwice(t *testing.T) {
	domaintest.Check(t, func(t *rapid.T) {
		b, mine, resolved := newBench(t), []string{}, map[string]bool{}
		someTurn := func(t *rapid.T) string { return fmt.Sprint("t", rapid.IntRange(1, len(b.Turns)+1).Draw(t, "turn")) }
		try := func(command domain.Command[State]) {
			events, _ := b.try(command)
			for _, event := range events {
				if e, ok := event.(ChangeSetResolved); ok {
					require.False(t, resolved[e.Turn])
					resolved[e.Turn] = true
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"mode": func(t *rapid.T) { try(Update{Mode: new(rapid.SampledFrom([]ApplyMode{Live, Review}).Draw(t, "mode"))}) },
			"work": func(t *rapid.T) {
				try(Send{Turn: b.next(), Message: "Go."})
				turn, _ := b.Working()
				try(Propose{Turn: turn.ID, Set: setOf(anyOp.Draw(t, "op")), Texts: b.texts})
			},
			"finish": func(*rapid.T) { try(Finish{Status: Completed, Next: b.next(), Texts: b.texts}) },
			"resolve": func(t *rapid.T) {
				outcome := rapid.SampledFrom([]Outcome{Applied, Rejected, WasStale}).Draw(t, "outcome")
				try(Resolve{Turn: someTurn(t), Outcome: outcome, Next: b.next(), Texts: b.texts})
			},
			"undo": func(t *rapid.T) { try(Undo{Target: someTurn(t), Texts: b.texts}) },
			"edit": func(t *rapid.T) {
				mine = append(mine, fmt.Sprint("mine", len(mine)))
				b.edit(addNode(mine[len(mine)-1]))
				b.edit(anyOp.Draw(t, "op"))
			},
			"": func(t *rapid.T) {
				graph := b.graph()
				needed := mine[:len(mine):len(mine)]
				for _, edge := range graph.Edges {
					needed = append(needed, edge.Source, edge.Target)
				}
				for _, id := range needed {
					_, found := graph.Node(id)
					require.True(t, found, id)
				}
				for _, turn := range b.Turns {
					first, _ := b.Turn(turn.RetryOf)
					require.Empty(t, first.RetryOf, "a retry is never retried")
				}
			},
		})
	})
}

func TestATurnCanBeRedoneAfterEachOfItsUndos(t *testing.T) {
	b := newBench(t)
	turn := b.begin()
	b.do(Upsert{Turn: turn, Kind: published.Tool, Content: b.content(`{"name":"new"}`)})
	b.finish()
	for range 2 {
		undo := b.undo(turn).ID
		assert.Equal(t, undo, b.UndoneBy(turn))
		b.undo(undo)
		assert.Empty(t, b.UndoneBy(turn))
	}
}

func TestADraftFollowsItsWorkflowsNewNameAndItsUndo(t *testing.T) {
	b := newBench(t)
	turn := b.turn(`{"op":"metadata","patch":{"name":"better"}}`)
	assert.Equal(t, "better", b.Items[0].Name)
	b.undo(turn)
	assert.Equal(t, "w", b.Items[0].Name)
}

func TestAnAgentDoesNotBringBackWhatAPersonRemovedDuringItsTurn(t *testing.T) {
	b := newBench(t)
	tool := b.content(`{"name":"gone"}`)
	b.do(Add{Key: published.Key{Kind: published.Tool, Name: "gone"}, Content: tool})
	turn := b.begin()
	b.do(Remove{Item: 2})
	_, err := b.try(Upsert{Turn: turn, Kind: published.Tool, Content: tool})
	require.ErrorContains(t, err, "has removed tool/gone")

	b.finish()
	assert.Len(t, b.do(Upsert{Turn: b.begin(), Kind: published.Tool, Content: tool}), 1)
}
