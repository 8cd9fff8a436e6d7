package main

import (
	"bufio"
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
)

func (a *app) logCommand() *cobra.Command {
	return family("log", "Read, export, verify and import the event log", a.logShowCommand(), a.logExportCommand(), a.logVerifyCommand(), a.logImportCommand())
}

func (a *app) logShowCommand() *cobra.Command {
	var filter client.EventFilter
	var after int64
	c := command("show", "Print the log's events in order", func(ctx context.Context, _ []string) error {
		// A log can be far larger than memory, so even the JSON array is written as it comes.
		out, separator, start := bufio.NewWriter(a.stdout), "[", after
		for {
			events, err := request(ctx, a, func(ctx context.Context, api *client.Client) ([]client.Event, error) {
				return api.Log(ctx, after, filter)
			})
			if err != nil {
				return err
			}
			for _, event := range events {
				text := console.LogLine(event)
				if a.json {
					encoded, err := json.Marshal(event)
					if err != nil {
						return err
					}
					text, separator = separator+"\n"+string(encoded), ","
				}
				_, _ = out.WriteString(text) // Flush reports a failure.
				after = event.Position
			}
			if len(events) == 0 && a.json {
				_, _ = out.WriteString(map[string]string{"[": "[]\n", ",": "\n]\n"}[separator])
			}
			if after == start && !a.json {
				a.say("No event matches.\n")
			}
			if err := out.Flush(); err != nil || len(events) == 0 {
				return err
			}
		}
	})
	c.Example = examples("turnlog log show --scope r1 --type 'decision.*' --since 2h")
	c.Flags().StringVar(&filter.Scope, "scope", "", "only the events of this `scope`: a run, or an id such as w1, c1, s1 or f1")
	c.Flags().StringSliceVar(&filter.Types, "type", nil, "only these `types`, in which * stands for any text, as in steer.*")
	c.Flags().StringVar(&filter.Actor, "actor", "", "only the events of this `actor`: person, agent, system, an id, or kind:id")
	c.Flags().Func("since", "only the events from this `time` on: a date, a time, or an age such as 2h", pointInTime(&filter.Since))
	c.Flags().Func("until", "only the events up to this `time`", pointInTime(&filter.Until))
	c.Flags().Int64Var(&after, "after", 0, "only the events after this `position`")
	return c
}
