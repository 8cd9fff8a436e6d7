// Package console shows runs, tasks and events on a terminal or in a pipe. Whatever a user or an
// agent wrote goes through Safe first. It is internal to the turnlog binary.
package console

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/agent"
)

// Safe removes whatever a terminal would act on, and keeps lines and tabs.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, ansi.Strip(text))
}

// Line makes text safe, and one line of at most width cells.
func Line(text string, width int) string {
	head := text[:min(len(text), 16*width)]
	return ansi.Truncate(strings.Join(strings.Fields(Safe(strings.ToValidUTF8(head, ""))), " "), width, "…")
}

// indented makes text safe, and keeps its first line and its last ones, up to most.
func indented(text string, most int) string {
	lines := strings.Split(strings.TrimSpace(Safe(text)), "\n")
	if len(lines) > most {
		lines = append([]string{lines[0], "…"}, lines[len(lines)-most+2:]...)
	}
	for i, text := range lines {
		lines[i] = strings.TrimRight("  "+ansi.Truncate(text, 1000, "…"), " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

// IsTerminal reports whether w is a terminal that can move its cursor.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Table lines rows of cells up.
func Table(rows [][]string) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // A Builder takes everything.
	return padding.ReplaceAllString(out.String(), "\n")
}

// padding is what empty cells leave at a line's end. To drop those cells instead would end their columns there.
var padding = regexp.MustCompile(` +\n`)

// Spent never shows an unknown cost as zero.
func Spent(usage *client.Usage) string {
	switch {
	case usage == nil:
		return "not reported by the agent"
	case usage.Cost == nil:
		return humanize.Comma(usage.TotalTokens) + " tokens; the agent reports no cost"
	}
	return agent.Dollars(*usage.Cost) + " for " + humanize.Comma(usage.TotalTokens) + " tokens"
}

// Count puts a number before a noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Short abbreviates a commit.
func Short(commit string) string { return commit[:min(len(commit), 8)] }
