// Package agenttest runs the real agent programs against a scripted model on loopback.
// It is internal to the turnlog binary.
package agenttest

import (
	"fmt"
	"strings"
	"time"
)

// Script plays the model. Agents repeat requests and run side by side, so it should answer from
// the request alone, and must be safe for concurrent use.
type Script func(Request) Reply

// Request is what an agent sends its model, whichever API it speaks.
type Request struct {
	Model   string
	Prompt  string   // The newest user prompt.
	History string   // The prompts, answers and tool results before it.
	Results []string // The tool results since that prompt.
	Raw     string   // The whole request, with the system prompt and the tools.
}

// Reply is the model's answer: a text, a tool call or an HTTP error. All but errors count as
// 100 input and 20 output tokens.
type Reply struct {
	text       string
	call       func(toolset) call
	status     int
	retryAfter time.Duration
}

// Steps returns a script that gives one reply after each tool result, and then says "Done."
func Steps(replies ...Reply) Script {
	return func(request Request) Reply {
		if step := len(request.Results); step < len(replies) {
			return replies[step]
		}
		return Say("Done.")
	}
}

// Say ends the turn with a text.
func Say(text string) Reply { return Reply{text: text} }

// Status answers with an HTTP error, with a Retry-After header unless retryAfter is zero.
func Status(code int, retryAfter time.Duration) Reply {
	return Reply{status: code, retryAfter: retryAfter}
}

// Shell runs a command in the workspace.
func Shell(command string) Reply {
	return Reply{call: func(tools toolset) call {
		switch tools {
		case claudeTools:
			return call{name: "Bash", input: object{"command": command, "description": "Run a command"}}
		case codexTools:
			return call{name: "exec_command", input: object{"cmd": command, "login": false, "yield_time_ms": 30000}}
		case opencodeTools:
			return call{name: "bash", input: object{"command": command, "description": "Run a command"}}
		default:
			return call{name: "bash", input: object{"command": command}}
		}
	}}
}

// Write creates a file with the agent's editing tool. Codex ends the content with a newline, and
// Claude and opencode refuse to replace a file that they have not read: use Shell for that.
func Write(path, content string) Reply {
	return Reply{call: func(tools toolset) call {
		switch tools {
		case claudeTools:
			return call{name: "Write", input: object{"file_path": path, "content": content}}
		case codexTools:
			added := strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
			patch := fmt.Sprintf("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\nEOF\n", path, added)
			return call{name: "exec_command", input: object{"cmd": patch}}
		case opencodeTools:
			return call{name: "write", input: object{"filePath": path, "content": content}}
		default:
			return call{name: "write", input: object{"path": path, "content": content}}
		}
	}}
}

// CallTool calls one of Turnlog's MCP tools. pi has no MCP.
func CallTool(name string, arguments map[string]any) Reply {
	return Reply{call: func(tools toolset) call {
		switch tools {
		case claudeTools:
			return call{name: "mcp__turnlog_agent__" + name, input: arguments}
		case codexTools:
			return call{namespace: "mcp__turnlog_agent", name: name, input: arguments}
		default:
			return call{name: "turnlog_agent_" + name, input: arguments}
		}
	}}
}

// AskNatively uses the agent's own question tool, which only Claude and Codex over ACP have.
// It takes two or three options.
func AskNatively(question string, options ...string) Reply {
	var choices []object
	for _, option := range options {
		choices = append(choices, object{"label": option, "description": "Answer " + option})
	}
	return Reply{call: func(tools toolset) call {
		if tools == codexTools {
			asked := object{"id": "choice", "header": "Question", "question": question, "options": choices}
			return call{name: "request_user_input", input: object{"questions": []object{asked}}}
		}
		asked := object{"header": "Question", "question": question, "options": choices, "multiSelect": false}
		return call{name: "AskUserQuestion", input: object{"questions": []object{asked}}}
	}}
}

// toolset says whose tools a request offers.
type toolset int

const (
	noTools toolset = iota // An agent's own errand, such as naming the session.
	claudeTools
	codexTools
	opencodeTools
	piTools
)

type call struct {
	namespace, name string
	input           object
}

type object = map[string]any
