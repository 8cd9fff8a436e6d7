package postgres_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/postgres"
	"github.com/turnlog/turnlog/domain"
)

func TestRead(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	add(t, log, scoped("r1", nil), scoped("r2", nil), scoped("r1", make([]byte, 5<<20)), scoped("r1", []byte("x")))

	for name, c := range map[string]struct {
		query postgres.Query
		want  []domain.Position
	}{
		"everything":                  {postgres.Query{}, []domain.Position{1, 2, 3, 4, 5}},
		"a page":                      {postgres.Query{After: 1, Limit: 2}, []domain.Position{2, 3}},
		"a scope":                     {postgres.Query{After: 2, Scope: "r1"}, []domain.Position{4, 5}},
		"a scope that cannot exist":   {postgres.Query{Scope: "\x00"}, nil},
		"beyond the head":             {postgres.Query{After: 5}, nil},
		"a page cut short by bytes":   {postgres.Query{Bodies: true}, []domain.Position{1, 2, 3, 4}},
		"an entry larger than a page": {postgres.Query{After: 3, Bodies: true}, []domain.Position{4}},
	} {
		t.Run(name, func(t *testing.T) {
			page, err := log.Read(t.Context(), c.query)
			require.NoError(t, err)
			assert.Equal(t, c.want, positions(page))
		})
	}
}

func TestReadFilters(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	typed := func(name string, actor domain.Actor) domain.Entry {
		return add(t, log, with(entry("s"), func(e *domain.Entry) { e.Type, e.Actor = name, actor }))[0]
	}
	typed("steer.requested", domain.Actor{Kind: domain.Person, ID: "ada"})
	third := typed("steer.consumed", domain.Actor{Kind: domain.Agent, ID: "claude"})
	typed("run.done", domain.Actor{Kind: domain.Agent, ID: "ada"})

	for name, c := range map[string]struct {
		query postgres.Query
		want  []domain.Position
	}{
		"types":                     {postgres.Query{Types: []string{"run.done", "steer.requested"}}, []domain.Position{2, 4}},
		"a pattern":                 {postgres.Query{Types: []string{"steer.*"}}, []domain.Position{2, 3}},
		"no pattern but the star":   {postgres.Query{Types: []string{"steer", "steer%", "run_done", `\`}}, nil},
		"a kind of actor":           {postgres.Query{Actor: "agent"}, []domain.Position{3, 4}},
		"an actor's id":             {postgres.Query{Actor: "ada"}, []domain.Position{2, 4}},
		"an actor's kind and id":    {postgres.Query{Actor: "agent:ada"}, []domain.Position{4}},
		"an impossible actor":       {postgres.Query{Actor: "\xff"}, nil},
		"since a time":              {postgres.Query{Since: third.Time}, []domain.Position{3, 4}},
		"until a time":              {postgres.Query{Until: third.Time}, []domain.Position{1, 2, 3}},
		"several filters, together": {postgres.Query{Types: []string{"steer.*"}, Actor: "ada", Until: third.Time}, []domain.Position{2}},
	} {
		t.Run(name, func(t *testing.T) {
			page, err := log.Read(t.Context(), c.query)
			require.NoError(t, err)
			assert.Equal(t, c.want, positions(page))
		})
	}
}

func TestTypesPickInMemoryAsTheyDoInAQuery(t *testing.T) {
	t.Parallel()
	for _, types := range []postgres.Types{nil, {"steer.requested"}, {"run.done", "steer.*"}, {"*.requested"}, {"*"}} {
		assert.True(t, types.Has("steer.requested"), "%q", types)
	}
	assert.False(t, postgres.Types{"steer", "steer%", "steer_requested", "steer?requested", "[s]teer.*", "[", `\`, "\xff"}.Has("steer.requested"))
}

func TestBodiesAreReadOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	stored := add(t, log, scoped("", nil), scoped("", []byte("\x00\xff")))
	bare := []domain.Entry{with(stored[1], func(e *domain.Entry) { e.Body = nil })}

	stream, err := log.ReadStream(t.Context(), "s", 1)
	require.NoError(t, err)
	assert.Equal(t, bare, stream)
	page, err := log.Read(t.Context(), postgres.Query{After: 2})
	require.NoError(t, err)
	assert.Equal(t, bare, page)

	bodies, err := log.Bodies(t.Context(), 2, 3, 99)
	require.NoError(t, err)
	assert.Equal(t, map[domain.Position][]byte{3: []byte("\x00\xff")}, bodies)
}
