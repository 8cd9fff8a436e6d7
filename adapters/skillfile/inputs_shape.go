package skillfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/turnlog/turnlog/domain/savedtext"
)

// shape is what a node of a file of inputs must be.
type shape struct {
	name string
	kind yaml.Kind
	item *shape
	keys map[string]*shape
}

var (
	textShape   = &shape{name: "a text", kind: yaml.ScalarNode}
	checkShape  = &shape{name: "a check, with kind and value", kind: yaml.MappingNode, keys: map[string]*shape{"kind": textShape, "value": textShape}}
	checksShape = &shape{name: "a list of checks", kind: yaml.SequenceNode, item: checkShape}
	inputShape  = &shape{name: "an input, with name, content and checks", kind: yaml.MappingNode, keys: map[string]*shape{"name": textShape, "content": textShape, "checks": checksShape}}
	inputsShape = &shape{name: "a list of inputs, each beginning with `- name:`", kind: yaml.SequenceNode, item: inputShape}
)

const (
	mergeKey      = "<<"
	maxMergeDepth = 8
)

// shapeCheck comes before YAML's decoder, which speaks of Go's types, takes time by the square of a
// mapping's keys, and lets aliases multiply a text.
type shapeCheck struct {
	size int // With every alias written out.
}

// check also puts the keys in lower case.
func (c *shapeCheck) check(node *yaml.Node, want *shape, merges int) error {
	line := node.Line
	if node.Alias != nil {
		node = node.Alias
	}
	switch c.size += len(node.Value) + 1; {
	case c.size > maxInputsFile || merges > maxMergeDepth:
		return faultAt(line, "with its aliases written out, the file is larger than %d MiB or merges more than %d deep", maxInputsFile>>20, maxMergeDepth)
	case node.ShortTag() == "!!null" && want.kind != yaml.MappingNode:
		return nil
	case node.Kind != want.kind:
		return faultAt(line, "this must be %s", want.name)
	case node.Kind == yaml.MappingNode:
		return c.checkKeys(node, want, merges)
	}
	for _, item := range node.Content {
		if err := c.check(item, want.item, merges); err != nil {
			return err
		}
	}
	return nil
}

func (c *shapeCheck) checkKeys(node *yaml.Node, want *shape, merges int) error {
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		name := strings.ToLower(key.Value)
		member, depth := want.keys[name], merges
		if key.ShortTag() == "!!merge" && name == mergeKey {
			member, depth = want, merges+1
		}
		switch {
		case member == nil || key.Kind != yaml.ScalarNode: // A misspelt `checks` would let every output pass.
			return faultAt(key.Line, "unknown key %.60q; the keys are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(want.keys)), ", "))
		case lines[name] > 0:
			return faultAt(key.Line, "%s is already set on line %d", name, lines[name])
		}
		key.Value, lines[name] = name, key.Line
		if err := c.check(value, member, depth); err != nil {
			return err
		}
	}
	return nil
}

func faultAt(line int, format string, args ...any) error {
	return &savedtext.Fault{Line: line, Message: fmt.Sprintf(format, args...)}
}
