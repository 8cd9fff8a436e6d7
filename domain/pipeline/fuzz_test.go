package pipeline_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/pipeline"
)

func FuzzClosing(f *testing.F) {
	f.Add(`Let me ask. {"type":"question","data":{"type":"single_select","question":"Who?","options":[{"id":"a"},{"label":"B"}]}}`)
	f.Add("```json\n" + `{"type":"complete","data":{"artifact":"# A","tasks":[{"description":1}]}}` + "\n```")
	var session pipeline.Session
	session.Talk.Last.Outcome, session.Submission.Turn = agent.Completed, "none"
	f.Fuzz(func(t *testing.T, reply string) {
		closing, err := session.Closing(reply)
		switch {
		case err != nil:
			require.ErrorAs(t, err, new(*domain.Refusal))
			require.NotContains(t, err.Error(), "Go ")
		case closing.Question != nil:
			require.NoError(t, closing.Question.Check())
		case closing.Outcome == nil:
			require.Empty(t, strings.TrimSpace(reply), "no message is lost")
		}
	})
}

func FuzzArtifactID(f *testing.F) {
	for _, seed := range []string{"plan:docs/plans/a.md", "plan:docs/plans/../../.env.md", "concepts:CONCEPTS-f2.md"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		if place, name, err := pipeline.BuiltIn.Locate(id); err == nil {
			require.True(t, filepath.IsLocal(name) && strings.HasPrefix(filepath.Dir(name), place.Location.Folder()), name)
			require.Equal(t, id, place.ArtifactID(name))
		}
	})
}
