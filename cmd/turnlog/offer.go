package main

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

// canAsk reports whether a person sits at the terminal.
func (a *app) canAsk() bool {
	return !a.json && console.IsTerminal(a.stderr) && term.IsTerminal(int(os.Stdin.Fd()))
}

// ask returns the line that a person types, in lower case. Ctrl-C ends the wait with ctx.
func (a *app) ask(ctx context.Context, question string) string {
	a.say("%s ", question)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- line
	}()
	select {
	case line := <-typed:
		return strings.ToLower(strings.TrimSpace(line))
	case <-ctx.Done():
		a.say("\n")
		return "no"
	}
}

func (a *app) confirm(ctx context.Context, question string) bool {
	return slices.Contains([]string{"", "y", "yes"}, a.ask(ctx, question+" [Y/n]"))
}

// announce says what a run will do, and adds the gates that a person picks from those on offer.
func (a *app) announce(ctx context.Context, preview client.RunPreview, options *client.RunOptions, dryRun bool) (stop bool, err error) {
	switch {
	case ctx.Err() != nil: // Ctrl-C at an earlier question must not look like the start of a new run.
		return true, errShown
	case dryRun:
		return true, a.print(preview, console.Preview(preview, options.Merge))
	}
	a.say("%s", console.Preview(preview, options.Merge))
	ungated := slices.ContainsFunc(preview.Tasks, func(t client.PlannedTask) bool { return len(t.Gates) == 0 })
	for ungated && len(preview.SuggestedGates) > 0 && a.canAsk() && ctx.Err() == nil {
		if picked, ok := pick(preview.SuggestedGates, a.ask(ctx, "Use which as gates? [numbers, all, or Enter for none]")); ok {
			options.Gates = append(options.Gates, picked...)
			break
		}
		a.say("Give numbers from 1 to %d.\n", len(preview.SuggestedGates))
	}
	return ctx.Err() != nil, errShown
}

func pick(offered []string, answer string) (picked []string, understood bool) {
	switch answer {
	case "all", "a", "yes", "y":
		return offered, true
	case "none", "no", "n":
		return nil, true
	}
	for _, word := range strings.Fields(strings.ReplaceAll(answer, ",", " ")) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > len(offered) {
			return nil, false
		}
		picked = append(picked, offered[n-1])
	}
	return picked, true
}

// offerToContinue asks a person. A script is only told, and gets the new run that it asked for.
func (a *app) offerToContinue(ctx context.Context, earlier client.RunSummary, dryRun bool) bool {
	a.say("This plan has an unfinished run: %s is %s, with %d of %s landed.\n", earlier.ID, earlier.State, earlier.Landed, console.Count(earlier.Total, "task"))
	if a.canAsk() && !dryRun {
		return a.confirm(ctx, "Continue it, in its own settings?")
	}
	a.say("--continue goes on with it, as does `turnlog resume %s`. What follows is a new run.\n\n", earlier.ID)
	return false
}
