package planfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain/plan"
	"github.com/turnlog/turnlog/domain/savedtext"
)

var (
	jsonStart  = pattern(`^\s*\{\s*"`)
	headerKeys = []string{"title", "shared"}
	taskKeys   = []string{"id", "title", "deps", "wave", "files", "gates", "done", "text", "prompt", "approval", "commit"}
)

// record is one line of a JSON Lines plan: the header or a task.
type record struct {
	ID       jsonID   `json:"id"`
	Title    string   `json:"title"`
	Deps     []jsonID `json:"deps"`
	Wave     *uint16  `json:"wave"`
	Files    []string `json:"files"`
	Gates    []string `json:"gates"`
	Done     bool     `json:"done"`
	Text     string   `json:"text"`
	Prompt   string   `json:"prompt"`
	Approval bool     `json:"approval"`
	Commit   string   `json:"commit"`
	Shared   string   `json:"shared"`
}

// jsonID is an id given as a string or as a number.
type jsonID string

func (id *jsonID) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		*id = jsonID(number)
		return nil
	}
	var text string
	err := json.Unmarshal(data, &text)
	*id = jsonID(strings.TrimSpace(text))
	return err
}

func readJSONLines(text string, notes *warnings) (plan.Plan, error) {
	p := plan.Plan{Dialect: dialectJSONL}
	var drafts []draft
	first := true
	for i, source := range strings.Split(text, "\n") {
		if strings.TrimSpace(source) == "" {
			continue
		}
		r, keys, err := decodeRecord(i+1, source)
		if err != nil {
			return p, err
		}
		known := taskKeys
		switch {
		case r.ID != "":
			drafts = append(drafts, r.draft(i+1))
		case first && !slices.ContainsFunc(keys, isTaskOnlyKey):
			p.Title, p.Shared, known = r.Title, r.Shared, headerKeys
		default:
			return p, plan.Problemf(i+1, `the task has no "id"; add one`)
		}
		for _, key := range keys {
			if !slices.Contains(known, strings.ToLower(key)) {
				notes.add(i+1, "the key %.80q is ignored; the keys of this line are %s", key, strings.Join(known, ", "))
			}
		}
		first = false
	}
	var err error
	p.Tasks, err = link(drafts)
	return p, err
}

func isTaskOnlyKey(key string) bool {
	key = strings.ToLower(key)
	return slices.Contains(taskKeys, key) && !slices.Contains(headerKeys, key)
}

func decodeRecord(line int, source string) (r record, keys []string, err error) {
	const advice = "write one whole JSON object on each line"
	if err := json.Unmarshal([]byte(source), new(json.RawMessage)); err != nil {
		return r, nil, plan.Problemf(line, "%s; %s", savedtext.JSONFault(source, err).Message, advice)
	}
	object := gjson.Parse(source)
	if !object.IsObject() {
		return r, nil, plan.Problemf(line, "the line is not an object; %s", advice)
	}
	given := map[string]bool{}
	for key := range object.ForEach {
		name := strings.ToLower(key.Str)
		if given[name] {
			return r, nil, plan.Problemf(line, "the line has the key %.80q twice; keep one", key.Str)
		}
		given[name], keys = true, append(keys, key.Str)
	}
	if err := json.Unmarshal([]byte(source), &r); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return r, nil, plan.Problemf(line, "%q cannot hold this %.80s; make it %s", wrong.Field, wrong.Value, jsonTypeOf(wrong.Field))
		}
		return r, nil, plan.Problemf(line, "%v", err)
	}
	if strings.ContainsRune(strings.Join(slices.Concat(r.Gates, r.Files), "")+r.Title+r.Commit, 0) {
		return r, nil, plan.Problemf(line, `the line holds \u0000, which no command, path or commit can; delete it`)
	}
	return r, keys, nil
}

func jsonTypeOf(key string) string {
	switch key {
	case "deps", "files", "gates":
		return "a list of strings"
	case "done", "approval":
		return "true or false"
	case "wave":
		return "a whole number up to 65535"
	default:
		return "a string"
	}
}

func (r record) draft(line int) draft {
	d := draft{wave: noWave}
	d.Task = plan.Task{
		ID: string(r.ID), Title: cmp.Or(r.Title, string(r.ID)), Files: r.Files, Gates: r.Gates,
		Done: r.Done, Approval: r.Approval, Commit: r.Commit, Line: line,
	}
	d.Text = cmp.Or(strings.TrimSpace(r.Text+"\n\n"+r.Prompt), d.Title)
	d.Explicit = r.Deps != nil
	for _, id := range r.Deps {
		d.Deps = append(d.Deps, string(id))
	}
	if r.Wave != nil {
		d.wave = int(*r.Wave)
	}
	return d
}
