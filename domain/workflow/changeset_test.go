package workflow_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/workflow"
)

const stored = `{"id":"w","name":"W","x-top":[1.50,null,"<&>"],
	"nodes":[{"id":"a","type":"start","x-node":12345678901234567890,"position":null},{"id":"b","type":"end","config":{"keep":null,"drop":1}}],
	"edges":[{"id":"ab","source":"a","target":"b","x-edge":{}}]}`

func apply(t require.TestingT, ops ...string) (json.RawMessage, error) {
	return workflow.Apply([]byte(stored), fmt.Appendf(nil, `{"baseRevision":%q,"ops":[%s]}`, revision(t, []byte(stored)), strings.Join(ops, ",")))
}

func TestARevisionIgnoresLayoutAndNothingElse(t *testing.T) {
	of := func(old, replacement string) string {
		return revision(t, []byte(strings.Replace(stored, old, replacement, 1)))
	}
	same := of("", "\ufeff")
	assert.Equal(t, "sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a", revision(t, []byte(" { } ")))
	assert.Equal(t, []string{same, same, same}, []string{of(`"position":null`, `"position":{"x":1,"y":2}`), of("1.50", "15e-1"), of(`"id":"w","name":"W"`, `"name":"\u0057","id":"w"`)})
	assert.NotContains(t, []string{of(`"keep":null,`, ""), of("1.50,null", "null,1.50"), of(`"x-edge":{}`, `"x-edge":{},"position":null`)}, same)
}

func TestAChangeSetKeepsWhatItDoesNotTouch(t *testing.T) {
	changed, err := apply(t,
		`{"op":"updateNode","id":"b","patch":{"config":{"new":null}},"unset":["drop","absent"]}`, `{"op":"updateNode","id":"a","unset":["absent"]}`,
		`{"op":"renameNode","id":"b","newId":"c"}`, `{"op":"updateEdge","id":"ab","patch":{"label":"on"}}`, `{"op":"metadata","patch":{"version":2}}`,
		`{"op":"addNode","node":{"id":"d","type":"wait","name":"D","config":{}}}`,
		`{"op":"addEdge","edge":{"id":"d","source":"a","target":"d","priority":0,"isDefault":false}}`, `{"op":"removeNode","id":"d"}`)
	require.NoError(t, err)
	assert.Equal(t, `{"edges":[{"id":"ab","label":"on","source":"a","target":"c","x-edge":{}}],"id":"w","name":"W",`+
		`"nodes":[{"id":"a","position":null,"type":"start","x-node":12345678901234567890},{"config":{"keep":null,"new":null},"id":"c","type":"end"}],`+
		`"version":2,"x-top":[1.50,null,"<&>"]}`, string(changed))
}

var faultyOps = map[string]string{
	`7`: workflow.Malformed,
	`{"op":"addNode","node":{"id":"a","type":"loop","name":"A","config":{}}}`:                    workflow.Malformed,
	`{"op":"addNode","node":{"id":"a","type":"end","name":"A","config":{}}}`:                     workflow.DuplicateID,
	`{"op":"updateNode","id":"gone","patch":{"type":"end"}}`:                                     workflow.Malformed,
	`{"op":"updateNode","id":{},"patch":{}}`:                                                     workflow.Malformed,
	`{"op":"updateNode","id":"a","patch":{"config":{"k":1}},"unset":["k"]}`:                      workflow.Malformed,
	`{"op":"renameNode","id":"a","newId":"b"}`:                                                   workflow.DuplicateID,
	`{"op":"removeNode","id":"ab"}`:                                                              workflow.TargetMissing,
	`{"op":"addEdge","edge":{"id":"x","source":"a","target":"b"}}`:                               workflow.Malformed,
	`{"op":"addEdge","edge":{"id":"x","source":"a","target":"z","priority":1,"isDefault":true}}`: workflow.EdgeEndpointMissing,
	`{"op":"updateEdge","id":"ab","unset":["source"]}`:                                           workflow.Malformed,
	`{"op":"updateEdge","id":"ab","patch":{"source":"z"}}`:                                       workflow.EdgeEndpointMissing,
	`{"op":"metadata","patch":{"nodes":[]}}`:                                                     workflow.Malformed,
}

func TestTheFirstFaultRejectsAChangeSet(t *testing.T) {
	for op, code := range faultyOps {
		changed, err := apply(t, `{"op":"metadata","patch":{"name":"N"}}`, op)
		assert.Nil(t, changed)
		assert.ErrorContains(t, err, code+", at op 1: ", op)
	}
	_, err := workflow.Apply([]byte(stored), []byte(`{"baseRevision":"old","ops":3}`))
	require.ErrorContains(t, err, "stale: ")
	_, err = workflow.Apply([]byte(stored), []byte(`[]`))
	require.ErrorContains(t, err, "malformed: ")
}

func TestNoChangeSetLeavesADanglingEdgeOrARepeatedID(t *testing.T) {
	shapes := []string{
		`{"op":"addNode","node":{"id":"$1","type":"wait","name":"N","config":{}}}`, `{"op":"renameNode","id":"$1","newId":"$2"}`, `{"op":"removeNode","id":"$1"}`,
		`{"op":"addEdge","edge":{"id":"$1$2","source":"$1","target":"$2","priority":0,"isDefault":false}}`, `{"op":"updateEdge","id":"ab","patch":{"target":"$1"}}`,
	}
	id := rapid.SampledFrom([]string{"a", "b", "c"})
	domaintest.Check(t, func(t *rapid.T) {
		var ops []string
		for range 12 {
			op := strings.NewReplacer("$1", id.Draw(t, "first"), "$2", id.Draw(t, "second")).Replace(rapid.SampledFrom(shapes).Draw(t, "op"))
			if changed, err := apply(t, append(ops, op)...); err == nil {
				ops = append(ops, op)
				assert.NotRegexp(t, `DUPLICATE_(NODE|EDGE)_ID|INVALID_EDGE`, codes(workflow.Validate(changed)))
			}
		}
	})
}

func TestUnreadableJSONIsNamed(t *testing.T) {
	for document, reason := range map[string]string{
		"": "empty", "{\n\"a\":,}": "line 2", `{"a":`: "not JSON", "{}\n{}": "line 2: more text", "{\n\"caf\xe9\":1}": "line 2: this line is not UTF-8", "{\n\u00a0}": "line 2: this line has a no-break space",
		"{\n\n“a”:1}": "line 3: this line has a typographic quote", "{\x00}\x00": "NUL", "[]": "not an object", `{"a":1e999}`: "no canonical form",
		"\n\n\n{\"a\":[{\"b\":1},\n{\"b\":1,\"a\":1,\n\"\\u0062\":2}]}": `line 6: the key "b" is given twice`,
		strings.Repeat("[", 65) + strings.Repeat("]", 65):               "deeper than 64", `"` + strings.Repeat("a", workflow.MaxSize): "larger than 512 KiB",
	} {
		_, err := workflow.Revision([]byte(document))
		assert.ErrorContains(t, err, reason)
	}
}
