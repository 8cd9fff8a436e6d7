package demo

import (
	"context"
	_ "embed"
	"errors"
	"os/exec"
	"path"
	"strings"

	"github.com/coder/acp-go-sdk"

	"github.com/turnlog/turnlog/adapters/client"
)

// SkillName is the demo's skill.
const SkillName = "demo-release-notes"

const scriptPath = "scripts/notes.sh"

var (
	//go:embed skill/SKILL.md
	instructions string
	//go:embed skill/scripts/notes.sh
	firstScript string
)

// The skill's first version forgets fixes, which one input's check shows, and the second lists them.
var (
	FirstVersion = client.ImportSkill{Files: []client.PutSkillFile{{Path: "SKILL.md", Content: instructions}, {Path: scriptPath, Content: firstScript}}}
	Improvement  = client.SaveSkill{BaseVersion: 1, Label: "List fixes too", Path: scriptPath, Content: firstScript + "section fix Fixed\n"}
	Inputs       = []client.AddSkillInput{
		{
			Name: "releases/features only", Content: "feat: count words\nfeat: find the longest word\nchore: tidy the tests\n",
			Checks: []client.Check{{Kind: "contains", Value: "- count words"}, {Kind: "command", Value: "! grep tidy"}},
		},
		{
			Name: "releases/with a fix", Content: "feat: count lines\nfix: leave blank lines out\n",
			Checks: []client.Check{{Kind: "regex", Value: `(?m)^## Fixed$`}, {Kind: "contains", Value: "- leave blank lines out"}},
		},
	}
)

// useSkill runs the script of whichever version it was given, on the whole prompt.
func (a *agent) useSkill(ctx context.Context, folder, prompt string) error {
	script := exec.CommandContext(ctx, "bash", path.Join(folder, scriptPath))
	script.Stdin = strings.NewReader(prompt)
	notes, err := a.useTool(ctx, "Bash", acp.ToolKindExecute, object{"command": strings.Join(script.Args, " ")}, func() ([]byte, error) {
		notes, err := script.CombinedOutput()
		if err != nil {
			err = errors.New("the scripted agent can only run a skill's " + scriptPath + ", and that failed: " + string(notes))
		}
		return notes, err
	})
	if err != nil {
		return err
	}
	return a.tell(ctx, acp.UpdateAgentMessageText(string(notes)))
}
