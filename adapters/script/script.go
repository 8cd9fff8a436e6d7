// Package script runs the Bash and Node.js code of action types and tools. It is internal to the turnlog binary.
package script

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/workflowrun"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/workflow"
)

// Runner implements workflowrun.Scripts. Code and values travel in files, so neither is ever part of a command line.
type Runner struct {
	APIURL string // What a module gets as ctx.apiUrl.
}

// Bash reads the values into variables on the script's first line, so that errors name the author's own line numbers.
func (Runner) Bash(ctx context.Context, script workflowrun.Script) (workflowrun.Exit, error) {
	return inFolder(func(dir string) (workflowrun.Exit, error) {
		files := map[string]string{}
		var paths, values strings.Builder
		for i, field := range script.Fields {
			path, variable := filepath.Join(dir, strconv.Itoa(i)), workflow.InputVariable+field.Name
			if files[path] = workflow.Text(script.Inputs[field.Name]); strings.Contains(files[path], "\x00") {
				return workflowrun.Exit{}, domain.Invalid("invalid-arguments", "%q holds a NUL character, which Bash cannot take", field.Name)
			}
			fmt.Fprintf(&paths, "%s_file=%s; ", variable, shellquote.Join(path))
			fmt.Fprintf(&values, "IFS= read -r -d '' %s <%s || :; ", variable, shellquote.Join(path))
		}
		main := filepath.Join(dir, "script")
		files[main] = paths.String() + values.String() + script.Source
		exit, err := run(ctx, script, files, "bash", main)
		exit.Output, exit.Stderr = exit.Stdout, strings.ReplaceAll(exit.Stderr, dir+"/", "")
		return exit, err
	})
}

//go:embed run.mjs
var nodeRunner string

// Node takes the result from a file, so that the module may print what it likes.
func (r Runner) Node(ctx context.Context, script workflowrun.Script) (workflowrun.Exit, error) {
	return inFolder(func(dir string) (workflowrun.Exit, error) {
		in := func(name string) string { return filepath.Join(dir, name) }
		call := workflow.Object{"inputs": script.Inputs, "workDir": script.Place.Root(), "apiUrl": r.APIURL, "taskId": script.ID, "maxSize": workflow.MaxSize}
		files := map[string]string{in("run.mjs"): nodeRunner, in("action.mjs"): script.Source, in("call.json"): workflow.Text(call), in("output.json"): ""}
		exit, err := run(ctx, script, files, "node", in("run.mjs"))
		output, unread := os.ReadFile(in("output.json"))
		exit.Output, exit.Stderr = script.Redactor.String(string(output)), strings.ReplaceAll(exit.Stderr, "file://"+dir+"/", "")
		return exit, errors.Join(err, unread)
	})
}

func inFolder(do func(dir string) (workflowrun.Exit, error)) (workflowrun.Exit, error) {
	dir, err := os.MkdirTemp("", "turnlog-script-")
	if err != nil {
		return workflowrun.Exit{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // What is left of it is no reason to fail the script.
	return do(dir)
}

func run(ctx context.Context, script workflowrun.Script, files map[string]string, args ...string) (workflowrun.Exit, error) {
	for path, content := range files {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return workflowrun.Exit{}, err
		}
	}
	stdout, stderr := script.Redactor.Capture(), script.Redactor.Capture()
	var code int
	err := commands.Within(ctx, script.Limit, func(ctx context.Context) (err error) {
		code, err = script.Place.Run(ctx, workspace.Command{Args: args, Env: script.Env, Stdout: stdout, Stderr: stderr})
		return err
	})
	timedOut := errors.Is(err, commands.ErrTooSlow)
	if err != nil && !timedOut {
		return workflowrun.Exit{}, fmt.Errorf("run %s: %w", args[0], err)
	}
	return workflowrun.Exit{Code: code, TimedOut: timedOut, Stdout: stdout.String(), Stderr: stderr.String()}, nil
}
