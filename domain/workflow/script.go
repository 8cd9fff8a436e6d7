package workflow

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// InputVariable, followed by a name, is the shell variable that a script's placeholder reads. The host sets one for each
// input or parameter, and for a parameter p also p_file, to the path of a file that holds its value.
const InputVariable = "TURNLOG_INPUT_"

const (
	inputsPrefix = "inputs."
	fileSuffix   = "_file"

	maxPlaceholders = 500
)

var (
	placeholderPattern = regexp.MustCompile(`\{\{([^{}\n]*)\}\}`)
	identifierPattern  = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func placeholderName(placeholder string) string { return strings.Trim(placeholder, "{} \t") }

// Script is ScriptTemplate as Bash that reads each placeholder from its [InputVariable], so that no value becomes code.
func (a ActionType) Script() (string, error) { return bind(a.ScriptTemplate, inputsPrefix, a.Inputs) }

// Script is ScriptTemplate as Bash that reads each placeholder from its [InputVariable], so that no value becomes code.
func (t Tool) Script() (string, error) { return bind(t.ScriptTemplate, "", t.Parameters) }

// reference is a placeholder that has been turned into a variable.
type reference struct {
	name       string
	start, end int
	// path leads down to the variable, quotation or literal text that it stands in. It is empty in a comment.
	path []syntax.Node
}

func bind(template, prefix string, fields []Field) (string, error) {
	script, references := refer(strings.ReplaceAll(strings.TrimPrefix(template, "\ufeff"), "\r\n", "\n"), prefix)
	if len(references) > maxPlaceholders {
		return "", fmt.Errorf("the script has more than %d placeholders", maxPlaceholders)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return "", fmt.Errorf("the script is not valid Bash: %w", err)
	}
	computed := computedVariables(file)
	locate(file, references)
	for _, r := range slices.Backward(references) {
		isNumber := slices.ContainsFunc(fields, func(f Field) bool { return f.Name == r.name && f.Type == "number" })
		opening, closing, err := quotesFor(r.path, isNumber)
		if err == nil && !isNumber {
			err = refuseAsCode(r.path, computed)
		}
		if err != nil {
			return "", fmt.Errorf("{{%s%s}} %w", prefix, r.name, err)
		}
		script = script[:r.start] + opening + script[r.start:r.end] + closing + script[r.end:]
	}
	return script, nil
}

func refer(template, prefix string) (string, []reference) {
	var script strings.Builder
	var references []reference
	done := 0
	for _, at := range placeholderPattern.FindAllStringIndex(template, -1) {
		if name, ok := strings.CutPrefix(placeholderName(template[at[0]:at[1]]), prefix); ok && identifierPattern.MatchString(name) {
			script.WriteString(template[done:at[0]])
			start := script.Len()
			script.WriteString("${" + InputVariable + name + "}")
			references, done = append(references, reference{name: name, start: start, end: script.Len()}), at[1]
		}
	}
	return script.String() + template[done:], references
}

// locate gives each reference its path.
func locate(file *syntax.File, references []reference) {
	var path []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			path = path[:len(path)-1]
			return true
		}
		path = append(path, node)
		if is[*syntax.ParamExp](node) || is[*syntax.SglQuoted](node) || is[*syntax.Lit](node) {
			at, _ := slices.BinarySearchFunc(references, int(node.Pos().Offset()), func(r reference, offset int) int { return r.start - offset })
			for ; at < len(references) && references[at].start < int(node.End().Offset()); at++ {
				references[at].path = append(references[at].path[:0], path...)
			}
		}
		return true
	})
}

// quotesFor says what makes a variable one unchanged word where it stands.
func quotesFor(path []syntax.Node, isNumber bool) (opening, closing string, err error) {
	if len(path) == 0 {
		return "", "", nil
	}
	arithmetic := inArithmetic(path)
	if arithmetic && !isNumber {
		return "", "", errArithmetic
	}
	switch leaf := path[len(path)-1].(type) {
	case *syntax.Lit:
		return "", "", errors.New("cannot be filled in after a backslash or $, or in a here-document with a quoted delimiter")
	case *syntax.SglQuoted:
		if leaf.Dollar {
			return `'"`, `"$'`, nil
		}
		return `'"`, `"'`, nil
	}
	parent, redirect := path[len(path)-2], as[*syntax.Redirect](path[len(path)-3])
	if arithmetic || is[*syntax.DblQuoted](parent) || redirect != nil && redirect.Hdoc == parent {
		return "", "", nil
	}
	return `"`, `"`, nil
}
