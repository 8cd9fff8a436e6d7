package workflow

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	errArithmetic = errors.New("stands in arithmetic, where Bash would run text as code: give it the type number")
	errProgram    = errors.New("is part of a program's text, where its value would run as code: pass it as an argument, or in a variable of the environment")

	interpreter = regexp.MustCompile(`(?:^|/)(?:(?:ba|z|da|k)?sh|python[\d.]*|node|perl|ruby|php)$`)
	programFlag = regexp.MustCompile(`^(?:-[a-zA-Z]*[ceEpr]|--eval|--print)$`)
)

// refuseAsCode refuses text where quoting does not keep it data. path leads down to its placeholder.
func refuseAsCode(path []syntax.Node, computed map[string]bool) error {
	for i := 1; i < len(path); i++ {
		switch node := path[i-1].(type) {
		case *syntax.Assign:
			if node.Name != nil && computed[node.Name.Value] {
				return errArithmetic
			}
		case *syntax.CallExpr:
			if at := slices.Index(node.Args, as[*syntax.Word](path[i])); isProgramText(node.Args, at) {
				return errProgram
			}
		case *syntax.Stmt:
			redirect := as[*syntax.Redirect](path[i])
			if redirect != nil && (redirect.Hdoc != nil || redirect.Op == syntax.WordHdoc) && readsProgram(as[*syntax.CallExpr](node.Cmd)) {
				return errProgram
			}
		}
	}
	return nil
}

func isProgramText(args []*syntax.Word, at int) bool {
	if at > 0 && args[0].Lit() == "eval" {
		return true
	}
	return at > 1 && programFlag.MatchString(args[at-1].Lit()) && slices.ContainsFunc(args[:at-1], isInterpreter)
}

// readsProgram reports whether a call is an interpreter that takes its program from standard input.
func readsProgram(call *syntax.CallExpr) bool {
	if call == nil || len(call.Args) == 0 || !isInterpreter(call.Args[0]) {
		return false
	}
	for _, arg := range call.Args[1:] {
		if flag := arg.Lit(); flag == "-" || flag == "-s" || !strings.HasPrefix(flag, "-") {
			return flag == "-" || flag == "-s"
		}
	}
	return true
}

func isInterpreter(word *syntax.Word) bool { return interpreter.MatchString(word.Lit()) }

// computedVariables returns the names whose values Bash evaluates: in arithmetic, or as declared integers.
func computedVariables(file *syntax.File) map[string]bool {
	names := map[string]bool{}
	path, computing := []syntax.Node{nil}, []bool{false}
	syntax.Walk(file, func(node syntax.Node) bool {
		last := len(path) - 1
		if node == nil {
			path, computing = path[:last], computing[:last]
			return true
		}
		path, computing = append(path, node), append(computing, computing[last] || computes(path[last], node))
		if name := as[*syntax.Lit](node); name != nil && computing[last+1] {
			if parameter := as[*syntax.ParamExp](path[len(path)-2]); parameter == nil || !parameter.Length {
				names[name.Value] = true
			}
		}
		if declaration := as[*syntax.DeclClause](node); declaration != nil && slices.ContainsFunc(declaration.Args, isIntegerFlag) {
			for _, arg := range declaration.Args {
				if arg.Name != nil {
					names[arg.Name.Value] = true
				}
			}
		}
		return true
	})
	return names
}

func isIntegerFlag(arg *syntax.Assign) bool {
	return arg.Name == nil && arg.Value != nil && strings.HasPrefix(arg.Value.Lit(), "-") && strings.Contains(arg.Value.Lit(), "i")
}

func inArithmetic(path []syntax.Node) bool {
	for i := 1; i < len(path); i++ {
		if computes(path[i-1], path[i]) {
			return true
		}
	}
	return false
}

// computes reports whether Bash evaluates a node's child as arithmetic.
func computes(node, child syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		return true
	case *syntax.BinaryTest:
		return syntax.TsEql <= n.Op && n.Op <= syntax.TsGtr
	case *syntax.UnaryTest:
		return n.Op == syntax.TsVarSet
	case *syntax.Assign:
		return n.Index == child
	case *syntax.ArrayElem:
		return n.Index == child
	case *syntax.ParamExp:
		return n.Index == child || n.Slice != nil && (n.Slice.Offset == child || n.Slice.Length == child)
	}
	return false
}
