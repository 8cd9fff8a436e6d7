package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/workflow"
)

// itemFile is a file that holds a workflow, an action type or a tool.
type itemFile struct {
	kind published.Kind
	path string
}

func (a *app) publishWorkflowCommand() *cobra.Command {
	var files []itemFile
	c := command("publish FILE", "Publish a workflow file with its action types and tools, all or none", func(ctx context.Context, args []string) error {
		result, err := a.publish(ctx, append([]itemFile{{published.Workflow, args[0]}}, files...))
		if refusal, ok := errors.AsType[*client.Error](err); ok {
			a.say("%s", console.PublishProblems(refusal.Problems))
		}
		if err != nil {
			return err
		}
		return a.print(result, console.Published(result))
	})
	add := func(kind published.Kind) func(string) error {
		return func(path string) error {
			files = append(files, itemFile{kind, path})
			return nil
		}
	}
	c.Flags().Func("action-type", "the `file` of an action type; may be repeated", add(published.ActionType))
	c.Flags().Func("tool", "the `file` of a tool; may be repeated", add(published.Tool))
	return c
}

// publish takes files through a composition that lasts only as long, since that is what publishes several items at once.
func (a *app) publish(ctx context.Context, files []itemFile) (result client.PublishResult, err error) {
	drafts, err := fetch(ctx, a, (*client.Client).CreateComposition, client.CreateComposition{Name: "turnlog workflow publish"})
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, a.api.DeleteComposition(context.WithoutCancel(ctx), drafts.ID)) }()
	chosen := client.PublishItems{Force: true}
	for _, file := range files {
		document, err := readDocument(file.path)
		if err != nil {
			return result, err
		}
		item, err := a.draft(ctx, drafts.ID, file.kind, document)
		if err != nil {
			return result, fmt.Errorf("%s: %w", file.path, err)
		}
		chosen.ItemIDs = append(chosen.ItemIDs, item.ID)
	}
	return a.api.Publish(ctx, drafts.ID, chosen)
}

// draft adds a file's content to a composition, under the name that it states.
func (a *app) draft(ctx context.Context, drafts int, kind published.Kind, document []byte) (item client.CompositionItem, err error) {
	value, err := workflow.Decode(document)
	if err != nil {
		return item, err
	}
	content, _ := value.(workflow.Object)
	name, _ := content["name"].(string)
	if name == "" {
		return item, errors.New(`it must be a JSON object with a "name"`)
	}
	if item, err = a.api.AddItem(ctx, drafts, client.AddItem{Type: string(kind), Name: name}); err != nil {
		return item, err
	}
	return a.api.SaveItem(ctx, drafts, item.ID, client.SaveItem{Content: []byte(domain.JSON(content)), BaseRevision: item.ContentRevision})
}
