package task

import (
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/workspace"
)

// Sources returns what is attached to the task's workspace.
func (s Situation) Sources() []workspace.Source { return s.Run.SourcesOf(s.Task.ID) }

// Sessions returns the conversations that work in the task's workspace.
func (s Situation) Sessions() []string {
	if s.Task.Reviewed {
		return []string{s.Task.ID, ReviewID(s.Task.ID)}
	}
	return []string{s.Task.ID}
}

// PlainFolders names the attached folders that git does not track.
func (s Situation) PlainFolders() (names []string) {
	for _, folder := range s.Run.Spec(s.Task.ID).Folders {
		names = append(names, folder.Name)
	}
	return names
}

// Layout tells an agent where things are in a workspace with several sources. With one, it is empty.
func (s Situation) Layout() string {
	if len(s.Sources()) == 0 {
		return ""
	}
	entries := []string{s.Run.First().Folder + "/ is the worktree of the task's own repository. Paths in the task are relative to it, and its gates run there."}
	for _, source := range s.Sources() {
		entry := fmt.Sprintf("%s/ is a worktree of another repository, from its branch %s. What you leave there lands on %s.", source.Folder, source.Into, source.Branch)
		if source.Plain {
			entry = source.Folder + "/ is a link to a folder of the operator's. An edit there takes effect at once and cannot be undone, so only read it unless you are asked for more."
		} else if len(source.Gates) > 0 {
			entry += " These must pass there: `" + strings.Join(source.Gates, "`, `") + "`."
		}
		entries = append(entries, entry)
	}
	return conversation.Paragraphs("# The workspace",
		"Sources were attached, so the current folder is now a new one, which is no repository itself. Put no file directly into it. "+
			"Follow each repository's own instructions, such as its AGENTS.md.", list(entries))
}
