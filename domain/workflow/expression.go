package workflow

import (
	"errors"
	"fmt"
	"strings"
)

// Why an expression is refused before it is evaluated.
var (
	ErrSyntax = errors.New("invalid expression")
	// ErrUnsupported is for the parts of Jakarta Expression Language that are left out: calls, lambdas, sets, assignment and ";".
	ErrUnsupported = errors.New("unsupported expression")
)

// Evaluate computes an expression, written without "${}". It can read context, and event unless that is nil.
// A blank expression is null. The value may share parts with its inputs.
func Evaluate(expression string, context, event Object) (any, error) {
	parsed, err := parse(expression)
	if err != nil {
		return nil, err
	}
	variables := Object{"context": context}
	if context == nil {
		variables["context"] = Object{}
	}
	if event != nil {
		variables["event"] = event
	}
	value, err := parsed.term(variables)
	if err == nil {
		err = storable(value)
	}
	if err != nil {
		return nil, err
	}
	return value, nil
}

// holds tests a condition: a blank one holds, and any other only if its value is true itself.
func holds(condition string, context, event Object) (bool, error) {
	value, err := Evaluate(condition, context, event)
	return blank(condition) || value == true, err
}

// render fills in the "${expression}" parts of a template. One that is null or fails is left out.
func render(template string, context Object) (string, error) {
	var out strings.Builder
	for out.Len() <= MaxSize {
		before, rest, found := strings.Cut(template, "${")
		if !found {
			return out.String() + before, nil
		}
		if literal, escaped := strings.CutSuffix(before, `\`); escaped {
			out.WriteString(literal + "${")
			template = rest
			continue
		}
		end := closingBrace(rest)
		if end < 0 {
			return "", fmt.Errorf("%w: a ${ is not closed", ErrSyntax)
		}
		if _, err := parse(rest[:end]); err != nil {
			return "", err
		}
		value, _ := Evaluate(rest[:end], context, nil)
		out.WriteString(before + Text(value))
		template = rest[end+1:]
	}
	return "", errTooLarge
}

func closingBrace(source string) int {
	open := 0
	for at := 0; at < len(source); at++ {
		switch source[at] {
		case '\'', '"':
			quoted := quotedPattern.FindString(source[at:])
			if quoted == "" {
				return -1
			}
			at += len(quoted) - 1
		case '{':
			open++
		case '}':
			if open--; open < 0 {
				return at
			}
		}
	}
	return -1
}
