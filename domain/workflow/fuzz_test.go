package workflow_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/workflow"
)

func FuzzDocument(f *testing.F) {
	f.Add(stored)
	f.Add(string(draw("start>a", "start>b", "a>j", "b>j", "j>w if context.n > 1", "j>end default", "w>end").
		with("w", workflow.Wait, `{"duration":"PT1S"}`).with("b", workflow.HumanTask, `{"title":"'${context.n}'","outputs":[{"name":"n","type":"number"}]}`).document()))
	f.Add(string(draw("start>r", "r>end", "r>a timeout", "a>r").
		with("r", workflow.ReceiveEvent, `{"eventType":"e","timeout":"P1D","match":["event.n == 1"],"outputs":[{"contextKey":"k","expression":"event.n"}]}`).
		with("a", workflow.Action, `{"actionType":"t","inputs":{"x":"context.k"},"retry":{"maxAttempts":2,"delay":"PT1S"}}`).document()))
	f.Fuzz(func(t *testing.T, document string) {
		problems := workflow.Library{}.ValidateWorkflow([]byte(document))
		hash, err := workflow.Revision([]byte(document))
		for form, saved := range domaintest.SavedForms(document) {
			same, _ := workflow.Revision([]byte(saved))
			require.Equal(t, hash, same, form)
			require.Equal(t, problems, workflow.Library{}.ValidateWorkflow([]byte(saved)), form)
		}
		if err != nil {
			return
		}
		kept, err := workflow.ChangeSet{BaseRevision: hash}.Apply([]byte(document))
		require.NoError(t, err)
		require.Equal(t, hash, revision(t, kept))

		if w, err := workflow.Parse(kept); err == nil && w.Validate().Valid() {
			var mocks []workflow.Mock
			for _, node := range w.Nodes {
				mocks = append(mocks, workflow.Mock{NodeID: node.ID, Output: object{"n": 1, "type": "e"}})
			}
			if instance, err := w.Simulate(object{"n": 2}, mocks, noon); err == nil {
				require.NotContains(t, []any{workflow.Running, workflow.Waiting}, instance.Status)
				_, err = json.Marshal(instance)
				require.NoError(t, err)
			}
		}
	})
}

func FuzzChangeSet(f *testing.F) {
	f.Add(`{"op":"renameNode","id":"b","newId":"c"},{"op":"updateNode","id":"c","patch":{"config":{"k":[]}},"unset":["drop"]},{"op":"removeEdge","id":"ab"}`)
	f.Add(`{"op":"addNode","node":{"id":"d","type":"wait","name":"D","config":{}}},{"op":"metadata","patch":{"version":2}},{"op":"removeNode","id":"a"}`)
	f.Add(`{"op":"addEdge","edge":{"id":"e","source":"a","target":"b","priority":0,"isDefault":false}},{"op":"updateEdge","id":"e","patch":{"target":"a"}}`)
	f.Fuzz(func(t *testing.T, ops string) {
		changed, err := apply(t, ops)
		if err != nil {
			require.ErrorAs(t, err, new(*workflow.Rejection))
			return
		}
		nodes := gjson.GetBytes(changed, "nodes.#.id").Value()
		for _, edge := range gjson.GetBytes(changed, "edges").Array() {
			require.Subset(t, nodes, []any{edge.Get("source").Value(), edge.Get("target").Value()}, "no edge dangles")
		}
		require.NotContains(t, strings.Join(codes(workflow.Validate(changed)), " "), "_ID:error", "ids stay unique")
	})
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{`context.list[1] + '2' >= 3 ? {'a': [null]} : -event.n mod 2`, `not empty context['s'] and "a\"" += 1.5e3 ne .5 || 1 div 0`, `x -> f(x); y = {1}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		inputs := func() object { return object{"n": json.Number("7"), "s": "é", "list": []any{1, 2.5, object{}}} }
		data := inputs()
		value, err := workflow.Evaluate(expression, data, data)
		require.Equal(t, inputs(), data)
		if err != nil || strings.TrimSpace(expression) == "" {
			return
		}
		_, err = json.Marshal(value)
		require.NoError(t, err)
		if bracketed, err := workflow.Evaluate(" ( "+expression+" ) ", data, data); err != nil {
			require.Regexp(t, "deeper|longer", err.Error())
		} else {
			require.Equal(t, value, bracketed)
		}
	})
}

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"PT1S", "P1DT2H3M4.5S", "-pt-1,5s", "P99999999999D", "PT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, duration string) {
		document := draw("start>w", "w>end").with("w", workflow.Wait, object{"duration": duration}).document()
		if !workflow.Validate(document).Valid() {
			return
		}
		instance, err := parse(t, document).Start("run", nil, host)
		require.NoError(t, err)
		var kept workflow.Instance
		require.NoError(t, json.Unmarshal(text(instance), &kept), "a wait's end can be stored")
		require.Equal(t, instance.Status, kept.Status)
	})
}

// FuzzScript holds the bound script against Bash's grammar: each value is read in quotes, so none is split or globbed.
func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		`echo {{a}} "x{{ a }}" '{{a}}' $'\n{{a}}' # {{a}}`, "cat <<E\n{{a}} $(ls {{a}})\nE", "x=${y:-{{a}}}; [[ {{a}} == b ]] && echo $(( {{n}} )) `ls {{a}}`",
		"for i in {{a}}; do case {{a}} in {{a}}) f >{{a_file}};; esac; done",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		script, err := workflow.Tool{ScriptTemplate: template, Parameters: []workflow.Field{{Name: "a"}, {Name: "n", Type: "number"}}}.Script()
		if err != nil || strings.Contains(template, workflow.InputVariable) {
			return
		}
		file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
		require.NoError(t, err, script)
		for node := range syntax.Preorder(file) {
			call, _ := node.(*syntax.CallExpr)
			for _, word := range cmp.Or(call, new(syntax.CallExpr)).Args {
				for _, part := range word.Parts {
					if bare, ok := part.(*syntax.ParamExp); ok && bare.Param != nil {
						require.NotEqual(t, workflow.InputVariable+"a", bare.Param.Value, script)
					}
				}
			}
		}
	})
}

func FuzzActionTypeAndTool(f *testing.F) {
	f.Add(`{"name":"a","executionMode":"script","scriptTemplate":"echo {{inputs.x}}","inputs":[{"name":"x","type":"string"}],"environment":{"K":"${secret:k}"}}`)
	f.Add(`{"name":"a","executionMode":"agent","promptTemplate":"{{inputs.x}}","allowedTools":"Read, mcp__axiom-tools__t","parameters":[{"name":"p"}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		if action, err := workflow.ParseActionType([]byte(document)); (workflow.Library{}).ValidateActionType([]byte(document)).Valid() {
			require.NoError(t, err)
			if action.Mode == workflow.ScriptMode {
				_, err = action.Script()
				require.NoError(t, err, "what is valid can run")
			}
		}
		if tool, err := workflow.ParseTool([]byte(document)); (workflow.Library{}).ValidateTool([]byte(document)).Valid() {
			require.NoError(t, err)
			_, err = tool.Script()
			require.NoError(t, err, "what is valid can run")
		}
	})
}
