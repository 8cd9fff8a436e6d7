package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// checkArguments holds arguments against the names in a command's usage.
func checkArguments(c *cobra.Command, args []string) error {
	wrong := func(fault string) error { return fmt.Errorf("%s; usage: %s", fault, c.UseLine()) }
	names := strings.Fields(c.Use)[1:]
	for i, name := range names {
		switch {
		case strings.HasPrefix(name, "["):
		case i >= len(args):
			return wrong(name + " is missing")
		case args[i] == "": // Most likely a shell variable that is not set.
			return wrong(name + " is empty")
		}
	}
	switch {
	case len(args) <= len(names):
		return nil
	case strings.Contains(c.Use, "TEXT"), strings.Contains(c.Use, "VALUE"), strings.Contains(c.Use, "MESSAGE"):
		return wrong("too many arguments, so put a text of several words in quotes")
	}
	return wrong("too many arguments")
}

// needsMember refuses a call of a family alone.
func needsMember(family *cobra.Command, _ []string) error {
	return fmt.Errorf("`%s` needs a command: %s", family.CommandPath(), memberNames(family))
}

// checkMember refuses any argument of a family, since it names none of its commands.
func checkMember(family *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return fmt.Errorf("`%s` has no command %q, only: %s", family.CommandPath(), args[0], memberNames(family))
}

func memberNames(family *cobra.Command) string {
	var names []string
	for _, member := range family.Commands() {
		names = append(names, member.Name())
	}
	return strings.Join(names, ", ")
}

// suggestFlag adds the flags that an unknown one is close to. Cobra does that only for commands.
func suggestFlag(c *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	flags := &cobra.Command{SuggestionsMinimumDistance: 2}
	c.Flags().VisitAll(func(flag *pflag.Flag) { flags.AddCommand(&cobra.Command{Use: flag.Name, RunE: c.RunE}) })
	if near := flags.SuggestionsFor(unknown.GetSpecifiedName()); len(near) > 0 {
		return fmt.Errorf("%w; did you mean --%s?", err, strings.Join(near, " or --"))
	}
	return err
}
