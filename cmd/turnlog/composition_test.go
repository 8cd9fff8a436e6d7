package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

// desk is a user at one composition, whose workflow is item 1.
type desk struct {
	*user
	id int
}

func (u *user) compose(name string) desk {
	u.turnlog(0, "runs")
	made, err := u.api().CreateComposition(u.Context(), client.CreateComposition{Name: name, Goal: "Greet people."})
	require.NoError(u, err)
	d := desk{u, made.ID}
	d.add("workflow", name)
	return d
}

func (d desk) call(method, path, body string, headers ...string) answer {
	return d.http(method, fmt.Sprint("/api/v1/compositions/", d.id, path), body, headers...)
}

func decoded[T any](t require.TestingT, a answer) (value T) {
	require.NoError(t, json.Unmarshal([]byte(a.body), &value), a.body)
	return value
}

func (d desk) add(kind, name string) client.CompositionItem {
	item, err := d.api().AddItem(d.Context(), d.id, client.AddItem{Type: kind, Name: name})
	require.NoError(d, err)
	return item
}

func (d desk) item(id int) client.CompositionItem {
	item, err := d.api().Item(d.Context(), d.id, id)
	require.NoError(d, err)
	return item
}

func (d desk) save(id int, content, base string) answer {
	return d.call("PUT", fmt.Sprint("/items/", id), fmt.Sprintf(`{"content":%s,"baseRevision":%q}`, content, base))
}

// edit replaces a text in a draft, as a person would.
func (d desk) edit(id int, old, replacement string) answer {
	item := d.item(id)
	require.Contains(d, string(item.Content), old)
	return d.save(id, strings.Replace(string(item.Content), old, replacement, 1), item.ContentRevision)
}

// drafts sums the items up as "type/name author", with a * for an unpublished change.
func (d desk) drafts() (all []string) {
	items, err := d.api().Items(d.Context(), d.id)
	require.NoError(d, err)
	for _, item := range items {
		all = append(all, item.Type+"/"+item.Name+" "+item.LastAuthor+map[bool]string{true: "*"}[item.Changed])
	}
	return all
}

const (
	greetingFlow = `{"id":"w","name":"hello","x-own":[1.50,null],"nodes":[{"id":"s","type":"start","name":"Start"},` +
		`{"id":"g","type":"action","name":"Greet","config":{"actionType":"greet"}},{"id":"e","type":"end","name":"End"}],` +
		`"edges":[{"id":"a","source":"s","target":"g"},{"id":"b","source":"g","target":"e"}]}`
	greetingAction = `{"name":"greet","executionMode":"agent","promptTemplate":"Say hi.","allowedTools":"Read, mcp__axiom-tools__wave"}`
)

// draftGreeting gives the workflow the action type 2, which uses the tool 3.
func (d desk) draftGreeting() desk {
	require.Equal(d, 200, d.save(1, greetingFlow, d.item(1).ContentRevision).status)
	require.Equal(d, 200, d.save(2, greetingAction, d.add("action-type", "greet").ContentRevision).status)
	d.add("tool", "wave")
	return d
}

func (d desk) publishAll() answer { return d.call("POST", "/publish", `{"itemIds":[1,2,3]}`) }

func TestDraftsAreSavedAgainstTheirRevision(t *testing.T) {
	u := newUser(t)
	d := u.compose("hello")
	blank := d.item(1)
	assert.Contains(t, d.call("POST", "/validate", "").body, `"name":"hello","valid":true`)

	saved := d.save(1, greetingFlow, blank.ContentRevision)
	current := decoded[client.CompositionItem](t, saved).ContentRevision
	assert.Equal(t, greetingFlow, string(d.item(1).Content), "unknown fields, order and numbers are kept")

	stale := d.save(1, string(blank.Content), blank.ContentRevision)
	assert.Equal(t, []string{"409 stale-revision", current}, []string{stale.refusal(), decoded[client.Error](t, stale).CurrentRevision})

	moved := strings.Replace(greetingFlow, `"name":"Start"`, `"name":"Start","position":{"x":1,"y":2}`, 1)
	assert.Equal(t, 200, d.save(1, moved, "any").status)
	assert.Equal(t, moved, string(d.item(1).Content))

	restored, err := d.api().RestoreRevision(t.Context(), d.id, 1, 1)
	require.NoError(t, err)
	assert.Equal(t, blank.Content, restored.Content)
	d.add("tool", "other")
	assert.Regexp(t, `^\[{"id":3,.*{"id":2,.*{"id":1,[^{]*$`, d.call("GET", "/items/1/revisions", "").body, "a move is no revision")
	assert.Contains(t, d.call("GET", "/items/1/revisions?limit=2", "").header.Get("Link"), "after=")
	assert.Contains(t, d.call("GET", "/items/1/revisions/2", "").body, moved)

	then := "?asOf=" + saved.header.Get("Turnlog-Position")
	assert.Equal(t, greetingFlow, string(decoded[client.CompositionItem](t, d.call("GET", "/items/1"+then, "")).Content))
	assert.Len(t, decoded[[]client.CompositionItem](t, d.call("GET", "/items"+then, "")), 1)
	assert.Len(t, decoded[[]client.CompositionRevision](t, d.call("GET", "/items/1/revisions"+then, "")), 2)
	assert.Len(t, decoded[[]client.Step](t, d.call("GET", "/milestones", "")), 5)

	assert.Contains(t, d.call("POST", "/items/1/validate", `{"content":`+greetingFlow+`}`).body, `"code":"UNKNOWN_ACTION_TYPE"`)
	for _, c := range [][4]string{
		{"POST", "/items", `{"type":"workflow","name":"second"}`, "409 item-exists"},
		{"POST", "/items", `{"type":"tool","name":"other"}`, "409 item-exists"},
		{"POST", "/items", `{"type":"tool"}`, "400 invalid-name"},
		{"POST", "/items", `{"type":"skill","name":"a"}`, "400 invalid-request"},
		{"POST", "/items", `{"type":"tool","existingItemId":7}`, "404 catalog-item-not-found"},
		{"PUT", "/items/2", `{"content":[],"baseRevision":""}`, "400 invalid-content"},
		{"PUT", "/items/2", `{"content":{},"baseRevision":""}`, "400 invalid-name"},
		{"PUT", "/items/2", `{"content":{"name":"other","scriptTemplate":"ghp_` + strings.Repeat("a", 30) + `"},"baseRevision":""}`, "400 secret-in-content"},
		{"PUT", "/items/2", `{"content":{"name":"other","scriptTemplate":"psql postgres://app:s3\u0026cret@db"},"baseRevision":""}`, "400 secret-in-content"},
		{"GET", "/items/9", "", "404 item-not-found"},
		{"POST", "/items/1/revisions/9/restore", "", "404 revision-not-found"},
		{"PATCH", "", `{"applyMode":"never"}`, "400 invalid-request"},
		{"POST", "/publish", `{"itemIds":[]}`, "400 invalid-request"},
		{"POST", "/turns/c1@9/undo", "", "404 turn-not-found"},
		{"DELETE", "/items/2", "", "204 "},
		{"GET", "/items/2/revisions", "", "404 item-not-found"},
		{"DELETE", "", "", "204 "},
		{"GET", "", "", "404 composition-not-found"},
		{"GET", then, "", "200 "},
	} {
		assert.Equal(t, c[3], d.call(c[0], c[1], c[2]).refusal(), c)
	}
	assert.Equal(t, "[]\n[]\n", u.http("GET", "/api/v1/compositions", "").body+u.http("GET", "/api/v1/runs", "").body)
}

func TestPublishingIsAllOrNothingAndReplacesNothingUnseen(t *testing.T) {
	u := newUser(t)
	d := u.compose("hello").draftGreeting()

	blocked := d.call("POST", "/publish", `{"itemIds":[1,3]}`)
	assert.Equal(t, "422 publish-blocked", blocked.refusal())
	problems := decoded[client.Error](t, blocked).Problems["workflow/hello"]
	assert.Equal(t, "missing-dependency", problems[len(problems)-1].Code)
	assert.Empty(t, u.events("catalog.released"))

	for range 2 {
		assert.Contains(t, d.call("POST", "/publish", `{"itemIds":[1,2,3]}`, "Idempotency-Key", "once").body, `"created":3,"updated":0`)
	}
	assert.Equal(t, []string{"workflow/hello user", "action-type/greet user", "tool/wave user"}, d.drafts())

	workflows, err := u.api().Catalog(t.Context(), "workflow")
	require.NoError(t, err)
	require.Len(t, workflows, 1)
	seeded, err := u.api().CreateComposition(t.Context(), client.CreateComposition{Name: "again", SeedWorkflowID: workflows[0].ID})
	require.NoError(t, err)
	other := desk{u, seeded.ID}
	assert.Equal(t, d.drafts(), other.drafts())

	other.edit(2, "Say hi.", "Say hello.")
	assert.Contains(t, other.drafts(), "action-type/greet user*")
	assert.Contains(t, other.call("POST", "/publish", `{"itemIds":[2]}`).body, `"created":0,"updated":1`)
	assert.Contains(t, d.publishAll().body, "Changed outside the workbench since loaded: action-type/greet")
	assert.Contains(t, d.call("POST", "/publish", `{"itemIds":[2],"force":true}`).body, `"updated":1`)

	stranger := u.compose("third")
	stranger.add("tool", "wave")
	assert.Equal(t, "409 publish-conflict", stranger.call("POST", "/publish", `{"itemIds":[2]}`).refusal())

	amend := func(content, base string) answer {
		return u.http("PUT", "/api/v1/catalog/action-type/greet", fmt.Sprintf(`{"content":%s,"baseRevision":%q}`, content, base))
	}
	base, louder := d.item(2).ContentRevision, strings.Replace(greetingAction, "hi.", "HI!", 1)
	assert.Equal(t, "409 stale-revision", amend(louder, "old").refusal())
	assert.Equal(t, "422 publish-blocked", amend(`{"name":"greet"}`, base).refusal())
	assert.Contains(t, amend(louder, base).body, `"version":4`)

	require.NoError(t, u.api().DeleteComposition(t.Context(), d.id))
	versions, err := u.api().CatalogVersions(t.Context(), "action-type", "greet")
	require.NoError(t, err)
	require.Len(t, versions, 4)
	assert.Equal(t, []string{louder, greetingAction}, []string{string(versions[0].Content), string(versions[3].Content)})
}

func TestAMissingAgentNeverBlocksEditing(t *testing.T) {
	u := newUser(t)
	u.write(filepath.Join(u.home, "config.toml"), "default_agent = 'a'\n[agents.a]\ncommand = ['no-such-program']\n")
	d := u.compose("hello")

	assert.Equal(t, "503 agent-unavailable", d.call("POST", "/session", "").refusal())
	assert.Equal(t, "503 agent-unavailable", d.call("POST", "/messages", `{"message":"Hi"}`).refusal())
	assert.Equal(t, 200, d.edit(1, `"Start"`, `"Begin"`).status)

	u.write(filepath.Join(u.home, "config.toml"), "")
	u.agent("b", "text", "true")
	assert.Contains(t, d.call("POST", "/session", "").body, `"engine":"b","assistantSessionId":"c1","turnState":"idle"`)
}
