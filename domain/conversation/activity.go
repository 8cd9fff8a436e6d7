package conversation

import (
	"strings"
	"unicode/utf8"
)

// Activity is what an agent says and does in a turn. It has a stream of its own for each turn, which
// no decider loads. Every body here is text.

// Said holds a stretch of the agent's message.
type Said struct {
	Text string `json:"-"`
}

// Thought holds a stretch of the agent's reasoning.
type Thought struct {
	Text string `json:"-"`
}

// ToolCalled records a tool call. Its body is the Label.
type ToolCalled struct {
	Call  string `json:"call"`
	Label string `json:"-"`
}

// ToolReturned records a tool call's end. Its body is the output.
type ToolReturned struct {
	Call   string `json:"call"`
	Failed bool   `json:"failed,omitempty"`
	Output string `json:"-"`
}

// Noticed holds a warning from the agent's program, or from Turnlog about it.
type Noticed struct {
	Text string `json:"-"`
}

func (Said) Type() (string, int)         { return "activity.text", 1 }
func (Thought) Type() (string, int)      { return "activity.thought", 1 }
func (ToolCalled) Type() (string, int)   { return "activity.tool", 1 }
func (ToolReturned) Type() (string, int) { return "activity.result", 1 }
func (Noticed) Type() (string, int)      { return "activity.notice", 1 }
func (e Said) Body() string              { return e.Text }
func (e Thought) Body() string           { return e.Text }
func (e ToolCalled) Body() string        { return e.Label }
func (e ToolReturned) Body() string      { return e.Output }
func (e Noticed) Body() string           { return e.Text }

const labelLength = 120

// Label names a tool call on one line of at most 120 characters: Tool(primary argument).
func Label(tool, argument string) string {
	var label strings.Builder
	length := 0
	for word := range strings.FieldsSeq(tool + "(" + strings.TrimSpace(argument) + ")") {
		if length > 0 {
			word = " " + word
		}
		label.WriteString(word)
		if length += utf8.RuneCountInString(word); length > labelLength {
			head := label.String()[:min(label.Len(), labelLength*utf8.UTFMax)]
			return string([]rune(head)[:labelLength-1]) + "…"
		}
	}
	return label.String()
}
