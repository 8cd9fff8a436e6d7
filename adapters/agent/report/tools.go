package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/domain"
)

// ServerName is what agents call Turnlog's MCP server. Plain "turnlog" is what users call `turnlog mcp`, and of two
// servers with one name Codex takes the user's, or fails.
const ServerName = "turnlog_agent"

// commonNames gives the tools that every agent has one name each.
var commonNames = map[string]string{
	"bash": "Bash", "shell": "Bash", "execute": "Bash",
	"read": "Read", "write": "Write", "delete": "Delete", "move": "Move",
	"edit": "Edit", "multiedit": "Edit", "notebookedit": "Edit", "patch": "Edit", "apply_patch": "Edit",
	"grep": "Grep", "glob": "Glob", "find": "Glob", "ls": "List", "list": "List", "search": "Search",
	"fetch": "WebFetch", "webfetch": "WebFetch", "websearch": "WebSearch", "web_search": "WebSearch",
	"task": "Task", "agent": "Task", "todowrite": "TodoWrite", "updatetodos": "TodoWrite",
}

// CommonName returns the name that a tool has for all agents, such as Bash or server.tool, or "".
func CommonName(name string) string {
	if qualified, ok := strings.CutPrefix(name, "mcp__"); ok {
		return strings.Replace(qualified, "__", ".", 1)
	}
	return commonNames[strings.ToLower(name)]
}

// Describe makes a call from an agent's name for a tool, the tool's input and any further paths.
func (r *Reporter) Describe(id, name string, input gjson.Result, paths ...string) conversation.ToolCall {
	call := conversation.ToolCall{ID: domain.ValidText(id), Tool: domain.ValidText(cmp.Or(CommonName(name), name, "Tool"))}
	if path := first(input, "file_path", "filePath", "filepath", "notebook_path", "path"); path != "" {
		paths = append([]string{path}, paths...)
	}
	call.Edits = len(paths) > 0 && slices.Contains([]string{"Write", "Edit", "Delete", "Move"}, call.Tool)
	var shown []string
	for _, path := range paths {
		relative, inside := r.locate(path)
		call.Edits = call.Edits && inside
		if !slices.Contains(shown, relative) {
			shown = append(shown, relative)
		}
	}
	if call.Tool == "Bash" {
		call.Argument = domain.ValidText(withoutShell(first(input, "command", "cmd")))
		return call
	}
	call.Argument = domain.ValidText(cmp.Or(
		first(input, "pattern", "globPattern", "query", "url"),
		strings.Join(shown, ", "),
		first(input, "command", "description", "skill", "question", "questions.0.question", "questions.0.prompt", "title", "name", "prompt"),
	))
	return call
}

func first(input gjson.Result, keys ...string) string {
	for _, key := range keys {
		if text := input.Get(key).Str; text != "" {
			return text
		}
	}
	return ""
}

// withoutShell unwraps a command such as /bin/bash -lc 'go test ./...'.
func withoutShell(command string) string {
	words, err := shellquote.Split(command)
	if err == nil && len(words) == 3 && filepath.IsAbs(words[0]) && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return command
}

// hookFolders hold settings that run commands, so a change there is more than an edit.
var hookFolders = []string{".git", ".claude", ".codex", ".opencode"}

// locate returns a path as it is shown, and whether it is one of the workspace's ordinary files.
// What a link leads out to is not.
func (r *Reporter) locate(path string) (shown string, inside bool) {
	absolute := path
	if !filepath.IsAbs(path) {
		absolute = r.root + "/" + path // Not Join, which would take ".." before it follows a link.
	}
	relative, err := filepath.Rel(followLinks(r.root), followLinks(absolute))
	if err != nil || !filepath.IsLocal(relative) || strings.HasPrefix(path, "~") {
		return path, false
	}
	return relative, !slices.ContainsFunc(strings.Split(strings.ToLower(relative), "/"), func(name string) bool {
		return slices.Contains(hookFolders, name)
	})
}

// followLinks resolves as much of a path as exists.
func followLinks(path string) string {
	const longestPath = 4096
	for end := len(path); end > 0 && len(path) <= longestPath; end = strings.LastIndexByte(path[:end], '/') {
		if resolved, err := filepath.EvalSymlinks(path[:end]); err == nil {
			return filepath.Join(resolved, path[end:])
		}
	}
	return filepath.Clean(path)
}

// BlockText returns a string as it is, and of a list of content blocks the texts.
func BlockText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if text := first(block, "text", "content.text"); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}
