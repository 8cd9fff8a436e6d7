package skill

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/turnlog/turnlog/domain/savedtext"
)

// These limits bound the work of the validator, which counts in exact fractions and cannot be cancelled.
const (
	maxJSONDepth    = 200
	maxExponentSize = 4 // Digits.
	maxSchemaSteps  = 500_000
)

// fence matches a text that is one fenced block, as agents like to wrap their JSON.
var fence = regexp.MustCompile("(?s)^\\s*```+[^\n`]*\n(.*)\n\\s*```+\\s*$")

func misfit(text, output string) string {
	schema, err := compileSchema(text)
	if err != nil {
		return "The schema cannot be used: " + err.Error()
	}
	value, err := readJSON(fence.ReplaceAllString(output, "$1"))
	if err != nil {
		return "The output is not JSON: " + err.Error()
	}
	switch err := validate(schema, value); {
	case errors.Is(err, errTooManySteps):
		return "The schema cannot be used: " + err.Error()
	case err != nil:
		_, reasons, _ := strings.Cut(err.Error(), "\n") // Its first line only names schemaURL.
		return "The output does not fit the schema:\n" + reasons
	}
	return ""
}

const schemaURL = "check:///schema.json"

// compileSchema returns a schema for one validation.
func compileSchema(text string) (*jsonschema.Schema, error) {
	document, err := readJSON(text)
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // A $ref reaches no file and no host.
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) { return compilePattern(pattern) })
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(metered())
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	return compiler.Compile(schemaURL)
}

var errTooManySteps = fmt.Errorf("it takes more than %d steps on this output", maxSchemaSteps)

// meter counts each use of one part of a schema: thirty definitions that each refer twice to the next make a billion.
type meter struct {
	steps *int
	cost  int
}

// Validate panics, since the validator has no other way out.
func (m meter) Validate(_ *jsonschema.ValidatorContext, value any) {
	if *m.steps += m.cost + members(value); *m.steps > maxSchemaSteps {
		panic(errTooManySteps)
	}
}

func metered() *jsonschema.Vocabulary {
	steps := new(int)
	return &jsonschema.Vocabulary{URL: "check:///meter", Compile: func(_ *jsonschema.CompilerContext, part map[string]any) (jsonschema.SchemaExt, error) {
		return meter{steps, 1 + members(part["allOf"]) + members(part["anyOf"]) + members(part["oneOf"])}, nil
	}}
}

func members(value any) int {
	list, _ := value.([]any)
	object, _ := value.(map[string]any)
	return len(list) + len(object)
}

func validate(schema *jsonschema.Schema, value any) (err error) {
	defer func() {
		if cause := recover(); cause == any(errTooManySteps) {
			err = errTooManySteps
		} else if cause != nil {
			panic(cause)
		}
	}()
	return schema.Validate(value)
}

func readJSON(text string) (any, error) {
	text = savedtext.Decode(text)
	tokens, depth := json.NewDecoder(strings.NewReader(text)), 0
	tokens.UseNumber()
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		switch token := token.(type) {
		case json.Delim:
			if token == ']' || token == '}' {
				depth--
			} else if depth++; depth > maxJSONDepth {
				return nil, fmt.Errorf("it is nested more than %d deep", maxJSONDepth)
			}
		case json.Number:
			if _, exponent, _ := strings.Cut(strings.ToLower(token.String()), "e"); len(strings.TrimLeft(exponent, "+-0")) > maxExponentSize {
				return nil, fmt.Errorf("the exponent of %.20s is too large", token)
			}
		}
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return nil, savedtext.JSONFault(text, err)
	}
	return jsonschema.UnmarshalJSON(strings.NewReader(text))
}
