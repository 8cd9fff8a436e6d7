package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/console"
	"github.com/turnlog/turnlog/adapters/launcher"
	"github.com/turnlog/turnlog/domain/conversation"
)

// app is what every command shares.
type app struct {
	stdout, stderr io.Writer
	json           bool
	api            *client.Client
}

// jobFailed tells a command's own error from a wrong call, which is any error of cobra's.
type jobFailed struct{ error }

// errShown fails a command whose output has already said why.
var errShown = errors.New("failed")

// command makes a command from its usage, in which [WORD] is an argument that may be left out.
func command(usage, short string, run func(ctx context.Context, args []string) error) *cobra.Command {
	most := len(strings.Fields(usage)) - 1
	return &cobra.Command{
		Use: usage, Short: short, Args: checkArguments,
		RunE: func(c *cobra.Command, args []string) error {
			// Arguments that were left out are empty.
			if err := run(c.Context(), append(args, make([]string, most-len(args))...)); err != nil {
				return jobFailed{err}
			}
			return nil
		},
	}
}

// examples lays calls out for a command's help.
func examples(calls ...string) string { return "  " + strings.Join(calls, "\n  ") }

// say writes progress or advice to standard error.
func (a *app) say(format string, args ...any) { _, _ = fmt.Fprintf(a.stderr, format, args...) }

// print writes a result to standard output: value with --json, and otherwise text.
func (a *app) print(value any, text string) error {
	if a.json {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	_, err := io.WriteString(a.stdout, text)
	return err
}

// printVerbatim writes text as it is to a file or a pipe, and with nothing hidden to a terminal.
func (a *app) printVerbatim(value any, text string) error {
	if console.IsTerminal(a.stdout) {
		text = conversation.Visible(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	return a.print(value, text)
}

// retryFor rides out a restart of the server or its database.
const retryFor = 20 * time.Second

// request calls the server, which it starts if need be. If no answer comes it tries again, under one
// idempotency key, so that a write is neither lost nor made twice.
func request[T any](ctx context.Context, a *app, call func(context.Context, *client.Client) (T, error)) (result T, err error) {
	ctx = client.WithIdempotencyKey(ctx, rand.Text())
	deadline := time.Now().Add(retryFor)
	if os.Getenv("TURNLOG_URL") != "" {
		deadline = time.Now().Add(2 * time.Second) // Most likely the address is wrong.
	}
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		if a.api == nil {
			if a.api, err = launcher.Connect(ctx); err != nil {
				return result, err
			}
		}
		if result, err = call(ctx, a.api); err == nil || ctx.Err() != nil || !console.IsTransient(err) || time.Now().After(deadline) {
			return result, err
		}
		a.api = nil
		time.Sleep(pause)
	}
}

// fetch is request for a call that takes one argument, such as an id.
func fetch[In, T any](ctx context.Context, a *app, call func(*client.Client, context.Context, In) (T, error), in In) (T, error) {
	return request(ctx, a, func(ctx context.Context, api *client.Client) (T, error) { return call(api, ctx, in) })
}

// submit is request for a call that takes an id and a body.
func submit[Body, T any](ctx context.Context, a *app, call func(*client.Client, context.Context, string, Body) (T, error), id string, body Body) (T, error) {
	return request(ctx, a, func(ctx context.Context, api *client.Client) (T, error) { return call(api, ctx, id, body) })
}

// shell is the environment that agents, gates and git get.
func shell() client.Environment { return client.Environment{Env: os.Environ()} }

// textOrStdin reads standard input in place of "-".
func textOrStdin(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	read, err := io.ReadAll(io.LimitReader(os.Stdin, 16<<20)) // More than the server takes.
	return strings.TrimSpace(string(read)), err
}
