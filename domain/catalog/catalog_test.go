package catalog_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
)

// fixture stands for what users have stored, so its type, schema and data never change.
type fixture struct {
	domain.Entry
	// Reads is the data as today's schema has it, once that is another.
	Reads json.RawMessage
}

func (f fixture) version() string { return fmt.Sprintf("%s/%d", f.Type, f.Schema) }

func fixtures(t *testing.T) (all []fixture) {
	files, err := filepath.Glob("testdata/*.jsonl")
	require.NoError(t, err)
	for _, file := range files {
		lines, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range bytes.Lines(lines) {
			var f fixture
			require.NoError(t, json.Unmarshal(line, &f))
			if f.Reads == nil {
				f.Reads = f.Data
			}
			all = append(all, f)
		}
	}
	return all
}

func TestEveryFrozenFixtureStillReadsWhole(t *testing.T) {
	for _, f := range fixtures(t) {
		recorded, err := catalog.Decode(f.Entry)
		require.NoError(t, err, "a schema that was left behind needs an upcaster")
		again, err := json.Marshal(recorded.Event)
		require.NoError(t, err)
		assert.JSONEq(t, string(f.Reads), string(again), f.version())
	}
}

func TestEverySchemaOfEveryTypeHasAFixture(t *testing.T) {
	frozen := fixtures(t)
	for _, version := range catalog.Versions() {
		found := slices.ContainsFunc(frozen, func(f fixture) bool { return f.version() == version })
		assert.True(t, found, "%s needs a line in a file of testdata", version)
	}
}

func TestNoTwoEventsShareAName(t *testing.T) {
	named := map[string]domain.Event{}
	for _, event := range catalog.Events {
		name, _ := event.Type()
		assert.Nil(t, named[name], "%T has the name %s too", event, name)
		named[name] = event
	}
}

func TestAnEventOfANewerTurnlogIsRefusedByName(t *testing.T) {
	_, err := catalog.Decode(domain.Entry{Position: 7, Type: "run.start", Schema: 99})
	assert.EqualError(t, err, "event 7 is run.start with schema 99, which a newer Turnlog wrote: upgrade this one")
}

func TestEveryFieldOfEveryEventIsFrozen(t *testing.T) {
	frozen := map[string]bool{}
	for _, f := range fixtures(t) {
		for field := range gjson.ParseBytes(f.Reads).Map() {
			frozen[f.Type+" "+field] = true
		}
	}
	for _, event := range catalog.Events {
		name, _ := event.Type()
		for _, field := range reflect.VisibleFields(reflect.TypeOf(event)) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				assert.True(t, frozen[name+" "+key], "%s needs a line in a file of testdata that has its field %q", name, key)
			}
		}
	}
}

func TestEveryDeclaredEventIsListed(t *testing.T) {
	unlisted := map[string]string{}
	sources, err := filepath.Glob("../*/*.go")
	require.NoError(t, err)
	declaration := regexp.MustCompile(`\) Type\(\) \(.*string, .*int\)\s+\{\s+return "([^"]+)"`)
	for _, source := range slices.DeleteFunc(append(sources, "../event.go"), func(s string) bool { return strings.HasSuffix(s, "_test.go") }) {
		code, err := os.ReadFile(source)
		require.NoError(t, err)
		for _, found := range declaration.FindAllSubmatch(code, -1) {
			unlisted[string(found[1])] = source
		}
	}
	for _, event := range catalog.Events {
		name, _ := event.Type()
		assert.Contains(t, unlisted, name, "this test does not find its declaration")
		delete(unlisted, name)
	}
	assert.Empty(t, unlisted, "list these in this package, or a log that has them cannot be read")
}
