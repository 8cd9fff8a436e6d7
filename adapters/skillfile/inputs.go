package skillfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/savedtext"
	"github.com/turnlog/turnlog/domain/skill"
)

const maxInputsFile = 2 << 20

// ReadInputs reads a list of inputs in YAML or JSON, and refuses it unless each of them could be saved.
func ReadInputs(r io.Reader) ([]client.AddSkillInput, error) {
	text, err := savedtext.Read(r, maxInputsFile)
	if err != nil {
		return nil, err
	}
	inputs, err := parseInputs(text)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, skill.Misplaced(text))
	}
	return inputs, nil
}

var prelude = regexp.MustCompile(`\A(?:\s|[#%].*)*`)

func parseInputs(text string) (inputs []client.AddSkillInput, _ error) {
	roots, fault := skill.ParseYAML(text)
	switch start := len(prelude.FindString(text)); {
	case fault != nil && start < len(text) && !strings.ContainsAny(text[start:start+1], "-["): // Such as a title, which YAML would go on reading.
		return nil, savedtext.FaultAt(text, start, "this must be %s", inputsShape.name)
	case fault != nil:
		return nil, faultAt(fault.Line, "this is not YAML: %s", fault.Message)
	case len(roots) == 0:
		return nil, nil
	case len(roots) > 1:
		return nil, faultAt(roots[1].Line, "the file must be one list, without a line of --- inside it")
	case len(roots[0].Content) > skill.MaxInputs && roots[0].Kind == yaml.SequenceNode:
		return nil, faultAt(roots[0].Content[skill.MaxInputs].Line, "a skill has at most %d inputs", skill.MaxInputs)
	}
	if err := new(shapeCheck).check(roots[0], inputsShape, 0); err != nil {
		return nil, err
	}
	if err := roots[0].Decode(&inputs); err != nil {
		return nil, faultAt(roots[0].Line, "the list cannot be read: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	for i, input := range inputs {
		add := skill.AddInput{Name: input.Name, Content: input.Content}
		for j := range input.Checks {
			check := &input.Checks[j]
			check.Kind = strings.ToLower(check.Kind)
			add.Checks = append(add.Checks, skill.Check{Kind: skill.CheckKind(check.Kind), Value: check.Value})
		}
		if _, err := add.Decide(skill.State{}); err != nil {
			return nil, faultAt(roots[0].Content[i].Line, "input %d, %.60q: %v", i+1, input.Name, err)
		}
		inputs[i].Name = skill.TidyName(input.Name)
	}
	return inputs, nil
}

// FormatInputs returns YAML from which ReadInputs gets the same inputs.
func FormatInputs(inputs []client.AddSkillInput) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(inputs), encoder.Close())
	return text.String(), err
}
