package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/turnlog/turnlog/domain"
)

// Mode is how an action type does its work.
type Mode string

// The modes of an action type.
const (
	AgentMode  Mode = "agent"  // A turn of an agent, from PromptTemplate.
	ScriptMode Mode = "script" // Bash, from ScriptTemplate.
	NodeMode   Mode = "node"   // The function run of the ES module in CodeTemplate.
)

// ActionType is a view of the document that says what an action does.
type ActionType struct {
	Name           string            `json:"name"`
	Description    string            `json:"description"`
	Mode           Mode              `json:"executionMode"`
	Inputs         []Field           `json:"inputs"`
	Outputs        []Field           `json:"outputs"`
	PromptTemplate string            `json:"promptTemplate"`
	ScriptTemplate string            `json:"scriptTemplate"`
	CodeTemplate   string            `json:"codeTemplate"`
	AllowedTools   Words             `json:"allowedTools"`
	Environment    map[string]string `json:"environment"` // A value may hold ${secret:NAME}.
	Labels         []string          `json:"labels"`
	Engine         string            `json:"engine"`
	Model          string            `json:"model"`
	MaxSteps       int               `json:"maxSteps"`
	MaxBudgetUSD   float64           `json:"maxBudgetUsd"`
	TimeoutSeconds int               `json:"timeoutSeconds"`
}

// Tool is a view of the document for a Bash script that an agent may call.
type Tool struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Parameters     []Field  `json:"parameters"`
	ScriptTemplate string   `json:"scriptTemplate"`
	Labels         []string `json:"labels"`
}

// Words is read from a list of strings, or from one string that commas or white space divide.
type Words []string

func (w *Words) UnmarshalJSON(text []byte) error {
	var joined string
	if json.Unmarshal(text, &joined) != nil {
		return json.Unmarshal(text, (*[]string)(w))
	}
	*w = strings.FieldsFunc(joined, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	return nil
}

// ParseActionType reads an action type whose values are of the right JSON types. One that states no mode is in [NodeMode].
func ParseActionType(document []byte) (ActionType, error) {
	return parseItem(document, ActionType{Mode: NodeMode})
}

// ParseTool reads a tool whose values are of the right JSON types.
func ParseTool(document []byte) (Tool, error) { return parseItem(document, Tool{}) }

func parseItem[T any](document []byte, item T) (T, error) {
	content, err := decodeObject(document)
	if err == nil {
		document, _ = domain.EncodeJSON(content)
		err = json.Unmarshal(document, &item)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "allowedTools"), wrong.Value)
	}
	return item, err
}

// ToolPrefix, followed by a tool's name, is how allowedTools refers to it.
const toolPrefix = "mcp__axiom-tools__"

// Tools names the tools that an agent action may call. The other entries of allowedTools are the agent's own.
func (a ActionType) Tools() []string {
	var names []string
	for _, entry := range a.AllowedTools {
		if name, ok := strings.CutPrefix(entry, toolPrefix); ok && a.Mode == AgentMode && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Prompt fills in the placeholders of PromptTemplate. What it puts in is not searched for more of them.
func (a ActionType) Prompt(inputs Object) string {
	return placeholderPattern.ReplaceAllStringFunc(a.PromptTemplate, func(placeholder string) string {
		return Text(inputs[strings.TrimPrefix(placeholderName(placeholder), inputsPrefix)])
	})
}

var secretPattern = regexp.MustCompile(`\$\{secret:([^}]*)\}`)

// Secrets names the secrets that Environment refers to, sorted.
func (a ActionType) Secrets() []string {
	names := seen[string]{}
	a.Variables(func(name string) string { names.again(name); return "" })
	return sortedKeys(names)
}

// Variables is Environment as NAME=value, with its secrets filled in.
func (a ActionType) Variables(secret func(name string) string) []string {
	return mapped(sortedKeys(a.Environment), func(key string) string {
		return key + "=" + secretPattern.ReplaceAllStringFunc(a.Environment[key], func(reference string) string {
			return secret(secretPattern.FindStringSubmatch(reference)[1])
		})
	})
}

// CheckValues reports the first field whose value is of another type, or is required and absent or null.
func CheckValues(fields []Field, values Object) error {
	for _, field := range fields {
		switch value := values[field.Name]; {
		case value == nil && field.Required:
			return fmt.Errorf("%q is required", field.Name)
		case value != nil && !field.Accepts(value):
			return fmt.Errorf("%q must be of type %s", field.Name, cmp.Or(field.Type, "string"))
		}
	}
	return nil
}
