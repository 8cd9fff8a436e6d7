package commands

import (
	"context"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
)

// Stream is a stream within one Work. Its State includes what has been decided so far.
type Stream[State any] struct {
	State State

	work        *Work
	kind        Kind[State]
	name, scope string
	loaded      folded
}

// Open loads a stream. The append will succeed only if the stream has not changed meanwhile,
// whether or not anything is decided on it.
func (k Kind[State]) Open(w *Work, id string) *Stream[State] {
	return k.open(w, id, func(name string) (folded, error) {
		if known, cached := w.store.states.Get(name); cached && w.hopeful {
			w.assumed[name] = known.version
			return known, nil
		}
		return k.read(w.ctx, w.store, name)
	})
}

// OpenNew is Open for a stream that cannot exist yet, and reads nothing.
func (k Kind[State]) OpenNew(w *Work, id string) *Stream[State] {
	return k.open(w, id, func(string) (folded, error) { return folded{}, nil })
}

func (k Kind[State]) open(w *Work, id string, load func(name string) (folded, error)) *Stream[State] {
	name := k.name + "/" + id
	if stream, ok := w.opened[name]; ok {
		return stream.(*Stream[State])
	}
	stream := &Stream[State]{work: w, kind: k, name: name}
	if k.scoped {
		stream.scope = domain.ScopeOf(id)
	}
	if !w.Failed() {
		loaded, err := load(name)
		w.Fail(err)
		stream.loaded = loaded
		stream.State, _ = loaded.state.(State)
		w.opened[name], w.expected[name], w.cause = stream, loaded.version, max(w.cause, loaded.last)
	}
	return stream
}

// Decide adds what a command decides to the append, and returns it.
func (s *Stream[State]) Decide(command domain.Command[State]) []domain.Event {
	if s.work.Failed() {
		return nil
	}
	events, err := command.Decide(s.State)
	s.work.Fail(err)
	s.work.Record(s.name, s.scope, events...)
	for _, event := range events {
		s.State = s.kind.evolve(s.State, domain.Recorded{Event: event})
	}
	return events
}

// remember folds the events as they were stored, since State has only seen them without their positions.
func (s *Stream[State]) remember(appended []domain.Entry) {
	_, _ = s.kind.fold(s.work.store, s.name, s.loaded, appended) // The next read meets any error again.
}

// Execute decides one command on one stream.
func (k Kind[State]) Execute(ctx context.Context, store *Store, id string, command domain.Command[State]) ([]domain.Recorded, error) {
	return store.Execute(ctx, func(w *Work) { k.Open(w, id).Decide(command) })
}

// State returns a stream's present state.
func (k Kind[State]) State(ctx context.Context, store *Store, id string) (State, error) {
	loaded, err := k.read(ctx, store, k.name+"/"+id)
	state, _ := loaded.state.(State)
	return state, err
}

// read reads only what came after the cached state.
func (k Kind[State]) read(ctx context.Context, store *Store, name string) (folded, error) {
	known, _ := store.states.Get(name)
	entries, err := store.log.ReadStream(ctx, name, known.version)
	if err != nil || len(entries) == 0 {
		return known, logFailed(err)
	}
	return k.fold(store, name, known, entries)
}

// fold takes a state through the entries that follow it, and caches the result.
func (k Kind[State]) fold(store *Store, name string, known folded, entries []domain.Entry) (folded, error) {
	state, _ := known.state.(State)
	for _, entry := range entries {
		recorded, err := catalog.Decode(entry)
		if err != nil {
			return folded{}, err
		}
		state = k.evolve(state, recorded)
		known.version, known.last = entry.Version, entry.Position
	}
	known.state = state
	store.states.Add(name, known)
	return known, nil
}
