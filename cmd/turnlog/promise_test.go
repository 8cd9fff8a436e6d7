package main

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/turnlog/turnlog/adapters/promisetest"
)

// commandsUnder yields a command and all below it, in the order of the help.
func commandsUnder(parent *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		if !yield(parent) {
			return
		}
		for _, child := range parent.Commands() {
			for c := range commandsUnder(child) {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// Hidden commands count too: logs and other hosts hold calls of them.
func TestTheCommandLineKeepsItsPromise(t *testing.T) {
	surface := promisetest.Surface{}
	for c := range commandsUnder(new(app).root()) {
		surface.Add(c.CommandPath(), c.Aliases...)
		for count := range 4 {
			if c.Runnable() && c.ValidateArgs(slices.Repeat([]string{"word"}, count)) == nil {
				surface.Add(c.CommandPath(), fmt.Sprint("arguments: ", count))
			}
		}
		c.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			subject := c.CommandPath() + " --" + flag.Name
			surface.Add(subject, flag.Value.Type())
			if flag.Shorthand != "" {
				surface.Add(subject, "-"+flag.Shorthand)
			}
			if hasDefault(flag) {
				surface.Add(subject, "defaults to "+flag.DefValue)
			}
			if flag.Annotations[cobra.BashCompOneRequiredFlag] != nil {
				surface.Add(c.CommandPath(), "needs --"+flag.Name)
			}
		})
	}
	promisetest.Hold(t, "cli", surface)
}

func hasDefault(flag *pflag.Flag) bool {
	return !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue)
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	page := "# Commands\n\n" +
		"Results go to standard output, and progress and errors to standard error. With `--json`, which every command takes, the\n" +
		"result is one JSON value. Exit 0 is success, 1 a failed job or refused input, and 2 a wrong call. A command that needs the\n" +
		"server starts it. `turnlog completion --help` sets up your shell.\n\n" + idHelp + "\n\n" + promisetest.Generated
	root := new(app).root()
	for _, group := range root.Groups() {
		page += "\n## " + group.ID + "\n"
		for _, top := range root.Commands() {
			for c := range commandsUnder(top) {
				if top.GroupID == group.ID && !c.HasSubCommands() {
					page += describeCommand(c)
				}
			}
		}
	}
	promisetest.Generate(t, "docs/cli.md", page)
}

func describeCommand(c *cobra.Command) string {
	text := fmt.Sprintf("\n### `%s %s`\n\n%s\n", c.Parent().CommandPath(), c.Use, cmp.Or(c.Long, c.Short+"."))
	if c.Example != "" {
		text += "\n```sh\n" + strings.ReplaceAll(strings.TrimSpace(c.Example), "\n  ", "\n") + "\n```\n"
	}
	var rows [][]string
	c.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if hasDefault(flag) {
			usage += " (default " + flag.DefValue + ")"
		}
		rows = append(rows, []string{"`" + name + "`", usage})
	})
	return text + promisetest.Table([]string{"Flag", "Meaning"}, rows)
}
