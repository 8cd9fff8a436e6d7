package plan_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/plan"
)

// FuzzIDs holds what a plan takes as an id against how ids nest.
func FuzzIDs(f *testing.F) {
	for _, seed := range []string{"E1", "2.1", "a@b", "a+review", "x.lock"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, key string) {
		if plan.CheckIDs([]plan.Entry{{Task: plan.Task{ID: key}}}) != nil {
			return
		}
		task := "r12." + key
		require.Equal(t, key, domain.KeyOf(task))
		require.Equal(t, key, url.PathEscape(key))
		for _, id := range []string{task, task + "@2", task + "+review@d1"} {
			require.Equal(t, []string{"r12", task}, []string{domain.ScopeOf(id), domain.TaskOf(id)})
		}
		require.Equal(t, task+"+review", domain.ConversationOf(task+"+review@2"))
	})
}
