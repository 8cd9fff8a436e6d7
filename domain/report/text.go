package report

import (
	"regexp"
	"strings"
)

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	// The word joiner keeps a name from notifying whoever has it.
	escapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "<", `\<`, "[", `\[`, "@", "@\u2060")
)

// text makes one line in which nothing is a link, an image, HTML or a mention. Code spans stay.
func text(raw string) string {
	raw = oneLine(raw)
	var out strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(raw, -1) {
		if span[0] > done || done == 0 { // Two that touch would read as one with a longer fence.
			out.WriteString(escapes.Replace(raw[done:span[0]]) + raw[span[0]:span[1]])
			done = span[1]
		}
	}
	return out.String() + escapes.Replace(raw[done:])
}

func code(raw string) string {
	fence := "`"
	for ticks := range strings.FieldsFuncSeq(raw, func(r rune) bool { return r != '`' }) {
		if len(ticks) >= len(fence) {
			fence = ticks + "`"
		}
	}
	if raw = oneLine(raw); len(fence) > 1 {
		raw = " " + raw + " "
	}
	return fence + raw + fence
}

func oneLine(raw string) string { return strings.Join(strings.Fields(raw), " ") }
