package acp

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain/agent"
)

type elicitationResponse struct {
	Action  string         `json:"action"`
	Content map[string]any `json:"content,omitempty"`
}

// field is one question of a form.
type field struct {
	agent.Question
	numeric bool
	note    string // The property that takes an answer which is none of the options.
}

// elicit puts a form to a person as questions.
func (c *client) elicit(ctx context.Context, request gjson.Result) elicitationResponse {
	fields := readForm(request)
	if len(fields) == 0 {
		confirmation := agent.Question{ID: "confirm", Kind: agent.Confirm, Prompt: request.Get("message").Str}
		if c.Ask(ctx, []agent.Question{confirmation})[confirmation.ID] != true {
			return c.unanswered()
		}
		return elicitationResponse{Action: "accept"}
	}

	var questions []agent.Question
	for _, f := range fields {
		questions = append(questions, f.Question)
	}
	answers, content := c.Ask(ctx, questions), map[string]any{}
	for _, f := range fields {
		if answer, ok := answers[f.ID]; ok {
			f.fill(content, answer)
		}
	}
	if len(content) == 0 {
		return c.unanswered()
	}
	return elicitationResponse{Action: "accept", Content: content}
}

// unanswered does not let the end of a turn pass for a person's no: the answer may come with the next prompt.
func (c *client) unanswered() elicitationResponse {
	if c.Stopped() {
		return elicitationResponse{Action: "cancel"}
	}
	return elicitationResponse{Action: "decline"}
}

func readForm(request gjson.Result) []field {
	var fields []field
	for name, property := range request.Get("requestedSchema.properties").ForEach {
		// Claude and Codex follow each choice with a text field for "something else".
		owner := cmp.Or(property.Get("_meta.codex.questionId").Str, strings.TrimSuffix(name.Str, "_custom"))
		if at := slices.IndexFunc(fields, func(f field) bool { return f.ID == owner }); at >= 0 {
			fields[at].note = name.Str
			continue
		}
		fields = append(fields, readField(name.Str, property))
	}
	// A lone question is in the message, except from Codex, whose message is always the same.
	if message := request.Get("message").Str; len(fields) == 1 && message != "" && !request.Get("_meta.codex").Exists() {
		fields[0].Prompt = message
	}
	return fields
}

func readField(name string, property gjson.Result) field {
	title, description := property.Get("title").Str, property.Get("description").Str
	f := field{Question: agent.Question{ID: name, Kind: agent.FreeText, Prompt: cmp.Or(description, title, name)}}
	if property.Get("_meta.codex").Exists() {
		f.Prompt = cmp.Or(title, f.Prompt)
	}
	switch property.Get("type").Str {
	case "boolean":
		f.Kind = agent.Confirm
	case "number", "integer":
		f.numeric = true
	case "array":
		f.Kind, f.Options = agent.MultiChoice, readOptions(property.Get("items"))
	default:
		if f.Options = readOptions(property); len(f.Options) > 0 {
			f.Kind = agent.SingleChoice
		}
	}
	return f
}

func readOptions(schema gjson.Result) []agent.Option {
	var options []agent.Option
	for _, value := range texts(schema.Get("enum")) {
		options = append(options, agent.Option{ID: value, Label: value})
	}
	for _, option := range append(schema.Get("oneOf").Array(), schema.Get("anyOf").Array()...) {
		id := option.Get("const").String()
		options = append(options, agent.Option{ID: id, Label: cmp.Or(option.Get("title").Str, id), Description: option.Get("description").Str})
	}
	return options
}

func (f field) fill(content map[string]any, answer any) {
	text, isText := answer.(string)
	number, notNumber := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case f.numeric && notNumber == nil && !math.IsNaN(number) && !math.IsInf(number, 0): // JSON has neither.
		content[f.ID] = number
	case isText && f.note != "" && !slices.ContainsFunc(f.Options, func(o agent.Option) bool { return o.ID == text }):
		content[f.note] = text
	default:
		content[f.ID] = answer
	}
}
