package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/domain/workflow"
)

func (a *app) workflowCommand() *cobra.Command {
	return family("workflow", "Check, edit, publish and run workflows",
		command("validate FILE", "List a workflow file's problems, offline", a.validateWorkflow),
		command("revision FILE", "Print the hash of a workflow file's content, offline", a.printRevision),
		command("apply FILE CHANGESET", "Print the workflow as a change set leaves it, offline; no file is changed", a.applyChangeSet),
		a.evalCommand(), a.publishWorkflowCommand(), a.runWorkflowCommand(),
		command("runs [NAME]", "List the runs of a published workflow, or of all", a.listWorkflowRuns),
		command("status RUN", "Show a workflow run's path", a.showWorkflowRun),
		command("wait RUN", "Follow a workflow run to its end", a.waitForWorkflowRun),
		command("send RUN EVENT", "Give a workflow run an event: a JSON object with a type", a.sendWorkflowEvent),
		command("cancel RUN", "End a workflow run, and stop its scripts and agents", a.cancelWorkflowRun),
	)
}

// readDocument reads a file, or standard input for "-", but not far past the size limit.
func readDocument(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	return io.ReadAll(io.LimitReader(file, 4*workflow.MaxSize+8)) // UTF-16 and CRLF can each double a text.
}

func (a *app) validateWorkflow(_ context.Context, args []string) error {
	document, err := readDocument(args[0])
	if err != nil {
		return err
	}
	problems := append(workflow.Problems{}, workflow.Validate(document)...)
	err = a.print(struct {
		Valid    bool              `json:"valid"`
		Problems workflow.Problems `json:"problems"`
	}{problems.Valid(), problems}, console.WorkflowProblems(args[0], problems))
	if err == nil && !problems.Valid() {
		return errShown
	}
	return err
}

func (a *app) printRevision(_ context.Context, args []string) error {
	document, err := readDocument(args[0])
	if err != nil {
		return err
	}
	revision, err := workflow.Revision(document)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	return a.print(revision, revision+"\n")
}

func (a *app) applyChangeSet(_ context.Context, args []string) error {
	document, first := readDocument(args[0])
	changeSet, second := readDocument(args[1])
	if err := cmp.Or(first, second); err != nil {
		return err
	}
	changed, err := workflow.Apply(document, changeSet)
	if rejection, ok := errors.AsType[*workflow.Rejection](err); ok {
		return errors.Join(rejection, a.print(map[string]any{"error": rejection}, ""))
	} else if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	var text bytes.Buffer
	return cmp.Or(json.Indent(&text, changed, "", "  "), a.printVerbatim(changed, text.String()+"\n"))
}

func (a *app) evalCommand() *cobra.Command {
	var data, event objectFlag
	c := command("eval EXPR", "Compute an expression, offline", func(_ context.Context, args []string) error {
		if event == nil {
			event = objectFlag{}
		}
		value, err := workflow.Evaluate(args[0], data, event)
		if err != nil {
			return err
		}
		a.json = true // A value is shown as JSON either way, so that "1" differs from 1.
		return a.print(value, "")
	})
	c.Flags().Var(&data, "context", "the value of context")
	c.Flags().Var(&event, "event", "the value of event")
	return c
}

// objectFlag is a JSON object on the command line.
type objectFlag workflow.Object

func (*objectFlag) String() string { return "" }
func (*objectFlag) Type() string   { return "JSON" }

func (o *objectFlag) Set(text string) error {
	value, err := workflow.Decode([]byte(text))
	object, ok := value.(workflow.Object)
	if *o = object; err == nil && !ok {
		return errors.New("the JSON is not an object")
	}
	return err
}
