package api

import (
	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain/workflow"
)

// only takes the one item of a view of one row.
func only[T any](items []T, err error) (item T, _ error) {
	if err != nil {
		return item, err
	}
	return items[0], nil
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// orEmpty makes a list [] in JSON, never null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// orNull makes a zero value null in JSON.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func orEmptyObject(object workflow.Object) workflow.Object {
	if object == nil {
		return workflow.Object{}
	}
	return object
}

func viewDiff(task string, diff workspace.Diff) client.Diff {
	files := each(diff.Files, func(file workspace.FileChange) client.FileChange { return client.FileChange(file) })
	return client.Diff{TaskID: task, Files: files, Patch: diff.Patch, Truncated: diff.Truncated}
}

// download is never rendered by a browser, whatever an agent put into it.
type download struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}
