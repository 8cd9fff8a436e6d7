package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/promisetest"
)

type describedKey struct{ name, takes, meaning string }

func keysOf(prefix string, of reflect.Type, meaning string) (keys []describedKey) {
	switch {
	case of.Kind() == reflect.Pointer:
		return keysOf(prefix, of.Elem(), meaning)
	case of.Kind() == reflect.Map:
		return keysOf(prefix+".NAME", of.Elem(), meaning)
	case of.Kind() == reflect.Interface: // The table [compound] reads its own keys.
		return nil
	case of.Kind() == reflect.Struct && of != reflect.TypeFor[duration]():
		for field := range of.Fields() {
			keys = append(keys, keysOf(prefix+"."+keyOf(field), field.Type, field.Tag.Get("doc"))...)
		}
		return keys
	}
	takes := map[reflect.Kind]string{
		reflect.String: "text", reflect.Slice: "list of text", reflect.Bool: "true or false", reflect.Struct: "time",
		reflect.Int: "whole number", reflect.Int64: "whole number", reflect.Float64: "number",
	}
	return []describedKey{{prefix[1:], takes[of.Kind()], meaning}}
}

// compoundKeys takes a table's keys from the refusal of an unknown one.
func compoundKeys(t *testing.T, table string) []string {
	path := filepath.Join(t.TempDir(), "config.toml")
	require.NoError(t, os.WriteFile(path, []byte("["+table+"]\nunknown = 1\n"), 0o600))
	_, err := ReadCompound(path)
	require.ErrorContains(t, err, "the keys are ")
	_, keys, _ := strings.Cut(err.Error(), "the keys are ")
	return strings.Split(keys, ", ")
}

var (
	compoundTables  = []string{"compound", "compound.stages.NAME"}
	projectFileKeys = keysOf("", reflect.TypeFor[projectFile](), "")
	userFileKeys    = keysOf("", reflect.TypeFor[userFile](), "")
)

func TestTheKeysKeepTheirPromise(t *testing.T) {
	surface := promisetest.Surface{}
	for file, keys := range map[string][]describedKey{"turnlog.toml": projectFileKeys, "config.toml": userFileKeys} {
		for _, key := range keys {
			surface.Add(file+" "+key.name, key.takes)
		}
	}
	for _, table := range compoundTables {
		for _, key := range compoundKeys(t, table) {
			surface.Add("config.toml " + table + "." + key)
		}
	}
	promisetest.Hold(t, "config", surface)
}

func TestTheConfigurationReferenceIsCurrent(t *testing.T) {
	table := func(keys []describedKey) string {
		var rows [][]string
		for _, key := range keys {
			require.NotEmpty(t, key.meaning, "%s needs a doc tag", key.name)
			rows = append(rows, []string{"`" + key.name + "`", key.takes, key.meaning})
		}
		return promisetest.Table([]string{"Key", "Takes", "Meaning"}, rows)
	}
	var compound string
	for _, name := range compoundTables {
		compound += "- `[" + name + "]`: `" + strings.Join(compoundKeys(t, name), "`, `") + "`\n"
	}
	promisetest.Generate(t, "docs/configuration.md", strings.NewReplacer(
		"{generated}\n", promisetest.Generated, "{project}\n", table(projectFileKeys), "{user}\n", table(userFileKeys), "{compound}\n", compound,
	).Replace(promisetest.Read(t, "adapters/config/testdata/configuration.template")))
}
