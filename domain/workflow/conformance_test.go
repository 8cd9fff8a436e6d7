package workflow_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/workflow"
)

// vectors reads a file of Apitomy Flow's conformance data, which is kept outside the repository.
func vectors[T any](t *testing.T, name string) (content T) {
	t.Helper()
	root, set := os.LookupEnv("TURNLOG_TESTDATA")
	if root == "" {
		require.True(t, set || os.Getenv("CI") != "true", "CI must set TURNLOG_TESTDATA, if only to nothing")
		t.Skip("TURNLOG_TESTDATA names no folder")
	}
	file, err := os.ReadFile(filepath.Join(root, "flow-conformance", name+".json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(file, &content))
	require.NotEmpty(t, content)
	return content
}

func eachVector[T any](t *testing.T, name string, check func(*testing.T, T)) {
	for i, vector := range vectors[[]T](t, name) {
		t.Run(fmt.Sprint(name, "/", i), func(t *testing.T) { check(t, vector) })
	}
}

type raw = json.RawMessage

func TestConformanceOfRevisionsAndChangeSets(t *testing.T) {
	eachVector(t, "content-revision", func(t *testing.T, v struct {
		Revision string
		Workflow raw
	},
	) {
		assert.Equal(t, v.Revision, revision(t, v.Workflow))
	})
	file := vectors[struct {
		Workflows map[string]raw
		Cases     []struct {
			Name, Workflow      string
			ChangeSet, Expected raw
			Error               *workflow.Rejection
		}
	}](t, "changesets")
	for _, v := range file.Cases {
		before := file.Workflows[v.Workflow]
		after, err := workflow.Apply(before, bytes.ReplaceAll(v.ChangeSet, []byte("@current"), []byte(revision(t, before))))
		if v.Error == nil {
			require.NoError(t, err, v.Name)
			assert.JSONEq(t, string(v.Expected), string(after), v.Name)
			continue
		}
		var rejection *workflow.Rejection
		require.ErrorAs(t, err, &rejection, v.Name)
		rejection.Reason = ""
		assert.Equal(t, v.Error, rejection, v.Name)
	}
}

func TestConformanceOfExpressions(t *testing.T) {
	eachVector(t, "expressions", func(t *testing.T, v struct {
		Name, Expression string
		Context, Event   object
		Value            any
		Invalid          bool
	},
	) {
		value, err := workflow.Evaluate(v.Expression, v.Context, v.Event)
		switch {
		case v.Invalid:
			require.ErrorIs(t, err, workflow.ErrSyntax)
		case slices.Contains([]string{"method invocation", "static invocation", "lambda"}, v.Name):
			require.ErrorIs(t, err, workflow.ErrUnsupported)
		default:
			require.NoError(t, err)
			sameJSON(t, v.Value, value)
			receiver := workflow.Node{Type: workflow.ReceiveEvent, Config: object{"eventType": "", "match": []any{v.Expression}}}
			event := object{"type": ""}
			for key, member := range v.Event {
				event[key] = member
			}
			assert.Equal(t, v.Value == true, receiver.Matches(v.Context, event), "as a condition")
		}
	})
}

func TestConformanceOfValidation(t *testing.T) {
	eachVector(t, "validation", func(t *testing.T, v struct {
		Duration any
		Problems []string
	},
	) {
		assert.Equal(t, v.Problems, codes(workflow.Validate(draw("start>wait", "wait>end").with("wait", workflow.Wait, object{"duration": v.Duration}).document())))
	})
	eachVector(t, "retry-validation", func(t *testing.T, v struct {
		NodeType             workflow.NodeType
		Retry, DefaultsRetry any
		Problems             []string
	},
	) {
		s := draw("start>act", "act>end")
		s.node("act")["config"].(object)["retry"], s.defaults = v.Retry, object{"retry": v.DefaultsRetry}
		if v.NodeType != "" {
			s.with("act", v.NodeType, object{"duration": "PT1S", "retry": v.Retry})
		}
		assert.Equal(t, v.Problems, codes(workflow.Validate(s.document())))
	})
	eachVector(t, "config-invalid-v1", func(t *testing.T, v struct {
		Type   workflow.NodeType
		Config raw
		Code   string
	},
	) {
		assert.Equal(t, []string{v.Code + ":error:n"}, codes(workflow.Validate(draw().with("n", v.Type, v.Config).document())))
	})
	for _, document := range []raw{
		vectors[struct{ Workflow raw }](t, "config-v1").Workflow, vectors[struct{ Content raw }](t, "examples/issue-triage").Content,
		vectors[raw](t, "examples/cve-triage"), vectors[raw](t, "examples/cve-analyze-and-notify"),
	} {
		assert.Empty(t, workflow.Validate(document).Error())
		written, err := workflow.ChangeSet{BaseRevision: revision(t, document)}.Apply(document)
		require.NoError(t, err)
		assert.JSONEq(t, string(document), string(written))
	}
}

func TestConformanceOfRouting(t *testing.T) {
	eachVector(t, "routing", func(t *testing.T, v struct {
		Workflow raw
		Problems []string
		Context  object
		Inputs   map[string]object
		Steps    []struct {
			Resume                string
			Output                object
			ActiveBranches        []workflow.Branch
			JoinArrivals, Context raw
			Visited               []string
			Completed             bool
		}
	},
	) {
		assert.Equal(t, v.Problems, codes(workflow.Validate(v.Workflow)))
		received := map[string]object{}
		host := workflow.Host{Now: noon, Execute: func(action workflow.Node, input object) (object, error) {
			received[action.ID] = input
			return nil, workflow.ErrPending
		}}
		w := parse(t, v.Workflow)
		i, err := w.Start("run", v.Context, host)
		require.NoError(t, err)
		for _, step := range v.Steps {
			if step.Resume != "" {
				i = complete(t, w, i, step.Resume, step.Output, host)
			}
			sameJSON(t, []any{step.ActiveBranches, step.JoinArrivals, step.Context, step.Visited}, []any{i.ActiveBranches, i.JoinArrivals, i.Context, visited(i)})
			assert.Equal(t, map[bool]workflow.Status{true: workflow.Completed, false: workflow.Waiting}[step.Completed], i.Status)
		}
		for node, input := range v.Inputs {
			sameJSON(t, input, received[node])
		}
	})
}

type topology struct {
	Nodes    []string
	Edges    [][]string
	Problem  *workflow.Problem
	Outputs  map[string]object
	RepeatAt string
	Visits   map[string]int
	Cases    []struct {
		Choose  bool
		Visits  map[string]int
		Context object
	}
}

func TestConformanceOfParallelBranches(t *testing.T) {
	eachVector(t, "parallel-topology", func(t *testing.T, v topology) {
		var edges []string
		for _, e := range v.Edges {
			edges = append(edges, strings.Replace(e[0]+">"+strings.Join(e[1:], " if "), "if default", "default", 1))
		}
		w := parse(t, draw(edges...).document())
		if v.Problem != nil {
			assert.Contains(t, codes(w.Validate()), v.Problem.Code+":error:"+v.Problem.NodeID)
			_, err := w.Start("run", nil, host)
			require.Error(t, err)
			return
		}
		for variant := range 4 {
			v.play(t, w, variant%2 == 0, variant/2)
		}
	})
}

// play completes the first parked branch each time or, with last at 1, the last.
func (v topology) play(t *testing.T, w *workflow.Workflow, choose bool, last int) {
	i, err := w.Start("run", object{"choose": choose}, host)
	require.NoError(t, err)
	for repeated := false; i.Status == workflow.Waiting; {
		node := i.ActiveBranches[last*(len(i.ActiveBranches)-1)].NodeID
		output := v.Outputs[node]
		if node == v.RepeatAt {
			output, repeated = object{"repeat": !repeated}, true
		}
		i = complete(t, w, i, node, output, host)
	}
	assert.Equal(t, workflow.Completed, i.Status)
	assert.Empty(t, i.JoinArrivals)
	for _, c := range v.Cases {
		if c.Choose == choose {
			v.Visits = c.Visits
			sameJSON(t, c.Context, i.Context)
		}
	}
	for node, want := range v.Visits {
		assert.Len(t, slices.DeleteFunc(visited(i), func(id string) bool { return id != node }), want, node)
	}
}

// chain is the edges from a node through so many actions, and the last node.
func chain(from string, actions int) (edges []string, last string) {
	for n := range actions {
		edges, from = append(edges, fmt.Sprintf("%s>a%d", from, n)), fmt.Sprint("a", n)
	}
	return edges, from
}

func TestConformanceOfBudgets(t *testing.T) {
	eachVector(t, "budgets", func(t *testing.T, v struct {
		Resumes, TransitionsPerResume int
		Status                        workflow.Status
	},
	) {
		edges, last := chain("task", v.TransitionsPerResume-1)
		w, i := draw(append(edges, "start>task", last+">task if context.repeat", last+">end default")...).with("task", workflow.HumanTask, "{}").start(t, nil, atOnce)
		for n := range v.Resumes {
			i = complete(t, w, i, "task", object{"repeat": n < v.Resumes-1}, atOnce)
		}
		assert.Equal(t, v.Status, i.Status)
	})
	eachVector(t, "fork-budgets", func(t *testing.T, v struct {
		PrefixMoves, Children, Arrived, Transitions int
		Status                                      workflow.Status
	},
	) {
		edges, fork := chain("start", v.PrefixMoves)
		var branches []workflow.Branch
		for n := range v.Children {
			branches = append(branches, workflow.Branch{BranchID: fmt.Sprint("root.", n), NodeID: fmt.Sprint("task", n)})
			edges = append(edges, fork+">"+branches[n].NodeID, branches[n].NodeID+">end")
		}
		s := draw(edges...)
		for _, branch := range branches {
			s.with(branch.NodeID, workflow.HumanTask, "{}")
		}
		slices.Reverse(s.edges)
		_, i := s.start(t, nil, atOnce)
		assert.Equal(t, strings.Replace(string(v.Status), "blocked", "waiting", 1), string(i.Status))
		assert.Equal(t, v.Status == workflow.Failed, strings.Contains(i.FailureReason, "transition limit"))
		assert.Equal(t, branches[:v.Arrived], i.ActiveBranches)
		assert.Len(t, i.EdgeIDs, v.Transitions)
	})
}
