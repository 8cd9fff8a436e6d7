package workflowrun

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain/workflow"
)

func FuzzLastObject(f *testing.F) {
	for _, seed := range []string{"", `log {"a":{"b":1}} {oops} "{`, "```json\n{\"a\": [1,\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, printed string) {
		want := workflow.Object{"done": json.Number("1")}
		require.Equal(t, want, LastObject(printed+"\nThe result:\n{\"done\": 1}\nBye."))
	})
}
